#include "ui/panel.h"

#include <stdarg.h>
#include <stdio.h>

#include "cell/text_width.h"

/* Returns whether the click is on it. */
static bool take_columns(Panel *panel, int width) {
    const Mouse *click = panel->click;
    const bool is_hit =
        click && click->row == panel->row && click->column >= panel->column && click->column < panel->column + width;
    panel->is_hit |= is_hit;
    panel->column += width;
    return is_hit;
}

static bool put(Panel *panel, bool is_accented, const char *text) {
    const Hud *hud = panel->hud;
    if (!hud)
        return take_columns(panel, text_columns(span_of(text)));
    const int end = grid_print(&hud->grid, panel->column, panel->row, is_accented ? hud->accent : hud->text, text);
    return take_columns(panel, end - panel->column);
}

static void start_row(Panel *panel, int row) {
    panel->row = row;
    panel->column = 0;
    put(panel, false, " ");
}

void panel_top_row(Panel *panel) {
    start_row(panel, panel->top_rows++);
}

void panel_bottom_row(Panel *panel) {
    start_row(panel, panel->screen.rows - 2 - panel->bottom_rows++);
}

static void __attribute__((format(printf, 3, 0)))
print(Panel *panel, bool is_accented, const char *format, va_list arguments) {
    char text[2 * sizeof(Error)];
    vsnprintf(text, sizeof text, format, arguments);
    put(panel, is_accented, text);
    put(panel, false, " ");
}

void panel_text(Panel *panel, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(panel, false, format, arguments);
    va_end(arguments);
}

void panel_title(Panel *panel, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(panel, true, format, arguments);
    va_end(arguments);
}

void panel_button(Panel *panel, KeyCode key, const char *text) {
    const char letter[] = {(char)key, 0};
    const char *name = key == PRESS_ESCAPE ? "Esc" : key_is_enter(key) ? "Enter" : key == ' ' ? "Space" : letter;
    bool is_hit = put(panel, false, " ");
    is_hit |= put(panel, true, name);
    is_hit |= put(panel, false, " ");
    is_hit |= put(panel, false, text);
    put(panel, false, " ");
    panel->pressed = is_hit ? key : panel->pressed;
}

void panel_slider(Panel *panel, int width, float share) {
    const int knob = floor_to_int(saturate(share) * (float)(width - 1) + 0.5F);
    if (panel->click)
        panel->slider_share = saturate((float)(panel->click->column - panel->column) / (float)(width - 1));
    for (int i = 0; i < width; i++)
        panel->is_slider_hit |= put(panel, i == knob, i == knob ? "#" : "-");
    put(panel, false, " ");
}

/* The cell is left to the picture, which turns a colour into whatever the terminal has, as it does the model's. */
static void put_color(Panel *panel, Rgb color) {
    if (panel->marks)
        annotations_add(panel->marks, panel_place(panel->screen, (float)panel->column, (float)panel->row),
                        panel_place(panel->screen, (float)panel->column + 1, (float)panel->row + 1), 0,
                        tone_map(color));
    take_columns(panel, 1);
}

void panel_swatch(Panel *panel, Rgb color) {
    put_color(panel, color);
    put_color(panel, color);
    put(panel, false, " ");
}

void panel_ramp(Panel *panel, int width, const ColorMap *map) {
    for (int i = 0; i < width; i++)
        put_color(panel, color_map_at(map, (float)i / (float)(width - 1)));
    put(panel, false, " ");
}

bool panel_has_room(const Panel *panel, int width) {
    return panel->column + width <= panel->screen.columns;
}

void panel_label(const Panel *panel, Vec2 place, const char *text) {
    if (panel->hud)
        grid_print(&panel->hud->grid, floor_to_int(place.x * (float)panel->screen.columns) - (int)strlen(text) / 2,
                   floor_to_int(place.y * (float)panel->screen.rows), panel->hud->accent, text);
}

void panel_line(const Panel *panel, Vec2 from, Vec2 to, float radius, Rgb color) {
    if (!panel->marks)
        return;
    annotations_add(panel->marks, from, to, radius + 0.8F, rgb_grey(0.005F));
    annotations_add(panel->marks, from, to, radius, color);
}
