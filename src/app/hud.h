/* The text over the live picture: the status line, messages and the list of keys. */
#pragma once

#include "app/options.h"

/* Means over the last half second. */
typedef struct Readings {
    double fps, rays, bytes_per_s;
    double lag_s; /* 0 if it is not known */
    SampleReport sampled;
} Readings;

enum { PANEL_TOP = 1, PANEL_WIDTH = 27, PANEL_ROWS = 20 };

/* The optics lab's buttons, along the top row, and the list under them. */
typedef struct Panel {
    char buttons[80];
    char title[PANEL_WIDTH + 1];
    char rows[PANEL_ROWS][PANEL_WIDTH + 1];
    int left, count, focus;
    int first; /* of a list that is longer than the screen */
} Panel;

enum { MENU_WIDTH = 80, MENU_ROWS = 16 };

/* The scene picker: a title, and under it some rows of a list. */
typedef struct Menu {
    char rows[MENU_ROWS][MENU_WIDTH - 2];
    int left, top, count, focus, first;
} Menu;

typedef struct HudState {
    HudMode mode;
    const char *scene;
    const char *activity; /* in place of the readings, such as "still"; or NULL */
    int baked_percent;    /* negative unless a bake is under way */
    int paths;            /* that each point has of the path tracer's */
    Readings readings;
    Sampling sampling;
    bool recording, shows_help;
    bool in_lab, has_edits;
    const char *message; /* shown whatever the mode; may be empty */
    bool is_error;
} HudState;

/* What is to be drawn. Two that are equal, byte for byte, look the same. */
typedef struct HudText {
    char status[320];
    char message[sizeof(Error)];
    bool shows_status, shows_help, is_error, in_lab;
    Panel panel;
    Menu menu;
} HudText;

void hud_compose(const HudState *state, HudText *text_out);
void hud_draw(const HudText *text, const Palette *palette, const CellGrid *grid);
