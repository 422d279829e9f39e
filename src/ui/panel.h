/* Rows of text, buttons and colours along the top and the bottom of the picture. The same calls draw them, mark the
 * picture, and find what a click lands on, so the three cannot disagree. */
#pragma once

#include "base/color_map.h"
#include "render/annotations.h"
#include "ui/hud.h"

/* Set `screen`, and one of the next three for what it is to do. */
typedef struct Panel {
    Size screen;
    const Hud *hud;
    Annotations *marks;
    const Mouse *click;

    bool is_hit, is_slider_hit; /* by the click */
    KeyCode pressed;            /* the key of the button that it is on */
    float slider_share;         /* how far along the slider its column is, whatever its row */

    int top_rows, bottom_rows; /* taken so far; the status line is the first at the bottom */
    int column, row;
} Panel;

/* These start a row. */
void panel_top_row(Panel *panel);
void panel_bottom_row(Panel *panel);

void panel_text(Panel *panel, const char *format, ...) PRINTF_LIKE(2);
void panel_title(Panel *panel, const char *format, ...) PRINTF_LIKE(2);

/* It says what a key does, and a click on it presses that key. */
void panel_button(Panel *panel, KeyCode key, const char *text);

void panel_slider(Panel *panel, int width, float share);
void panel_swatch(Panel *panel, Rgb color);
void panel_ramp(Panel *panel, int width, const ColorMap *map);

/* Whether that many more columns fit in the row. */
bool panel_has_room(const Panel *panel, int width);

/* Anywhere in the picture, in its places from 0 to 1. A line has a dark rim, so that it shows on any colour. */
void panel_label(const Panel *panel, Vec2 place, const char *text);
void panel_line(const Panel *panel, Vec2 from, Vec2 to, float radius, Rgb color);

static inline Vec2 panel_place(Size screen, float column, float row) {
    return (Vec2){column / (float)max_i(screen.columns, 1), row / (float)max_i(screen.rows, 1)};
}
