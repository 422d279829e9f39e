/* The text over the live picture. It is drawn afresh for each frame, into a grid of its own. */
#pragma once

#include "base/error.h"
#include "cell/palette.h"
#include "term/input.h"

typedef struct Hud {
    CellGrid grid;            /* CELL_UNKNOWN where the picture shows */
    Cell text, accent, error; /* the styles to draw in */
    ColorMode color;
    char state[64], detail[160]; /* a mode's parts of the status line: before the frame rate, and after it */
} Hud;

/* Clears the grid. */
Hud hud_begin(CellGrid grid, ColorMode color);

void hud_fill(const Hud *hud, int left, int top, int width, int height, Cell style);

/* Along the bottom. A long one takes more rows, since the end of an error is often the part that helps. */
void hud_message(const Hud *hud, const char *text, bool is_error);

/* A title, and under it as much of a list as there is room for. */
typedef struct ListBox {
    int left, top, width;
    int first, count, focus; /* the items that are shown, and the one in focus */
} ListBox;

enum { LIST_TITLE = -1, LIST_OUTSIDE = -2 };

/* Scrolled so that the focus is in view. The caller places it. */
ListBox list_box_create(int total, int focus, int width, int most_rows);

/* `index` is an item's, or LIST_TITLE. */
void list_box_print(const ListBox *box, const Hud *hud, int index, const char *format, ...) PRINTF_LIKE(4);

/* Where the arrows, the page keys or the wheel move the focus in a list of which `page` items are shown. */
int list_focus_after(int focus, int total, int page, const Event *event);

/* The index of the item under the pointer, or one of the two values above. */
int list_box_item_at(const ListBox *box, Mouse mouse);
