/* The mode for a folder: a grid of thumbnails. browser.c is its ModeType, input.c takes keys and the mouse, and grid.c
 * lays the tiles out and labels them. */
#pragma once

#include "ui/browser/catalog.h"
#include "ui/mode.h"
#include "ui/search_field.h"

enum { BROWSER_MOST_COLUMNS = 12, BROWSER_MOST_ROWS = 12 };

/* In cells. A tile is a picture with a row for its name under it, and a column between it and the next. */
typedef struct ThumbnailGrid {
    int columns, rows;
    int left, top, width, height;
} ThumbnailGrid;

typedef struct Browser {
    Mode mode;
    Catalog catalog;
    SearchField filter;
    bool is_typing;
    CatalogFiles matches; /* of the filter */
    int focus, first_row;
    ThumbnailGrid grid;
    SheetTile tiles[BROWSER_MOST_COLUMNS * BROWSER_MOST_ROWS];
} Browser;

static inline int browser_first_seen(const Browser *browser) {
    return browser->first_row * browser->grid.columns;
}

static inline int browser_seen_count(const Browser *browser) {
    return clamp_i((int)browser->matches.count - browser_first_seen(browser), 0,
                   browser->grid.columns * browser->grid.rows);
}

/* browser.c. Filters the files again, with the focus on that one if it is among them. */
void browser_filter(Browser *browser, const char *focused_path);
const CatalogFile *browser_focused(const Browser *browser);

/* input.c */
extern const ModeBinding BROWSER_BINDINGS[];
bool browser_take_event(Mode *mode, const Event *event);

/* grid.c */
ThumbnailGrid tile_grid_for(Size screen, float cell_shape);
void browser_move_focus(Browser *browser, int focus);     /* and scrolls to it */
int browser_tile_at(const Browser *browser, Mouse mouse); /* among the matches, or -1 */
SheetView browser_sheet(Browser *browser);
void browser_draw(const Mode *mode, Hud *hud);
