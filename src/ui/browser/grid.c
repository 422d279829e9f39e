/* Where the browser's tiles are, and the text on them. */
#include <stdio.h>

#include "base/file.h"
#include "cell/text_width.h"
#include "ui/browser/browser.h"
#include "ui/panel.h"

enum { NARROWEST_TILE = 20, WIDEST_TILE = 40, TILES_ACROSS = 5 };

/* A row at the top has the filter, the last but one tells of the file in focus, and the last is the status line. */
ThumbnailGrid tile_grid_for(Size screen, float cell_shape) {
    const int wanted_width = clamp_i(screen.columns / TILES_ACROSS, NARROWEST_TILE, WIDEST_TILE);
    const int columns = clamp_i(screen.columns / wanted_width, 1, BROWSER_MOST_COLUMNS);
    const int width = max_i(screen.columns / columns, 2);
    const float wanted_height = 1 + (float)(width - 1) * THUMBNAIL_HEIGHT / THUMBNAIL_WIDTH / cell_shape;
    const int rows = clamp_i(floor_to_int((float)(screen.rows - 3) / wanted_height + 0.5F), 1, BROWSER_MOST_ROWS);
    return (ThumbnailGrid){columns, rows,  (screen.columns - columns * width + 1) / 2,
                           1,       width, max_i((screen.rows - 3) / rows, 2)};
}

void browser_move_focus(Browser *browser, int focus) {
    const int columns = max_i(browser->grid.columns, 1);
    const int rows = max_i(browser->grid.rows, 1);
    const int last = max_i((int)browser->matches.count - 1, 0);
    browser->focus = clamp_i(focus, 0, last);
    const int first_row = clamp_i(min_i(browser->first_row, last / columns - rows + 1),
                                  max_i(browser->focus / columns - rows + 1, 0), browser->focus / columns);
    if (first_row != browser->first_row)
        pipeline_require(&browser->mode.workspace->pipeline, NEED_RESTART);
    browser->first_row = first_row;
}

int browser_tile_at(const Browser *browser, Mouse mouse) {
    const ThumbnailGrid *grid = &browser->grid;
    const int column = (mouse.column - grid->left) / max_i(grid->width, 1);
    const int tile = (mouse.row - grid->top) / max_i(grid->height, 1) * grid->columns + column;
    const bool is_on_one = mouse.row >= grid->top && column < grid->columns && tile < browser_seen_count(browser);
    return is_on_one ? browser_first_seen(browser) + tile : -1;
}

static Size corner_of(const ThumbnailGrid *grid, int tile) {
    return (Size){grid->left + tile % grid->columns * grid->width, grid->top + tile / grid->columns * grid->height};
}

SheetView browser_sheet(Browser *browser) {
    const ThumbnailGrid *grid = &browser->grid;
    const Size screen = browser->mode.workspace->cells;
    for (int i = 0; i < browser_seen_count(browser); i++) {
        const Size corner = corner_of(grid, i);
        const Thumbnail *thumbnail = browser->matches.items[browser_first_seen(browser) + i]->thumbnail;
        browser->tiles[i] = (SheetTile){
            panel_place(screen, (float)corner.columns, (float)corner.rows),
            panel_place(screen, (float)(corner.columns + grid->width - 1), (float)(corner.rows + grid->height - 1)),
            thumbnail ? &thumbnail->pixels : NULL};
    }
    return (SheetView){browser->tiles, (size_t)browser_seen_count(browser)};
}

static void draw_failure(const Hud *hud, const ThumbnailGrid *grid, Size corner, const char *reason) {
    hud_fill(hud, corner.columns, corner.rows, grid->width - 1, grid->height - 1, hud->error);
    for (int row = 0; *reason && grid->width > 3 && row < grid->height - 1; row++) {
        const Span line = text_first_line(reason, grid->width - 3);
        grid_print_span(&hud->grid, corner.columns + 1, corner.rows + row, hud->error, line);
        reason += line.length + (reason[line.length] == ' ');
    }
}

static bool fits(const char *text, int columns) {
    return text_columns(span_of(text)) <= columns;
}

/* A name that is too long loses its folder, then its extension, and then its middle. The focus has a mark too, for
 * mono. */
static void draw_label(const Hud *hud, const ThumbnailGrid *grid, Size corner, const CatalogFile *file,
                       bool has_focus) {
    const int row = corner.rows + grid->height - 1;
    const int room = grid->width - 2;
    const Cell style = has_focus ? (Cell){' ', hud->accent.bg, hud->accent.fg} : hud->text;
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s", fits(file->label, room) ? file->label : path_name(file->label));
    if (!fits(name, room) && strrchr(name, '.'))
        *strrchr(name, '.') = 0;
    hud_fill(hud, corner.columns, row, grid->width - 1, 1, style);
    int column = grid_print(&hud->grid, corner.columns, row, style, has_focus ? ">" : " ");
    const int end = column + room;
    if (!fits(name, room)) {
        column = grid_print_span(&hud->grid, column, row, style, text_start_within(name, room / 2 - 1));
        column = grid_print_span(&hud->grid, column, row, style, text_start_within("..", end - column));
    }
    grid_print_span(&hud->grid, column, row, style, text_end_within(name, end - column));
}

static void draw_heading(const Browser *browser, const Hud *hud) {
    const Catalog *catalog = &browser->catalog;
    Panel panel = {{hud->grid.columns, hud->grid.rows}, .hud = hud};
    hud_fill(hud, 0, 0, hud->grid.columns, 1, hud->text);
    panel_top_row(&panel);
    if (browser->is_typing || *browser->filter.text) {
        panel_title(&panel, "filter: %s%s", browser->filter.text, browser->is_typing ? "_" : "");
        panel_text(&panel, " %zu of", browser->matches.count);
    }
    if (*catalog->trouble.message)
        panel_text(&panel, "%s", catalog->trouble.message);
    else if (catalog->is_listed)
        panel_text(&panel, "%s%zu %s in %s", catalog->is_cut_short ? "the first " : "", catalog->present.count,
                   singular_or_plural(catalog->present.count, "file", "files"), catalog->folder);
    if (catalog->is_listed && catalog->present.count == 0)
        panel_text(&panel, "; models show here as they are written");
    const CatalogFile *file = browser_focused(browser);
    if (!file)
        return;
    hud_fill(hud, 0, hud->grid.rows - 2, hud->grid.columns, 1, hud->text);
    panel_bottom_row(&panel);
    panel_text(&panel, "%d:", browser->focus + 1);
    panel_title(&panel, "%s", file->label);
    panel_text(&panel, " %s", file->thumbnail ? file->thumbnail->summary : file->failure ? file->failure : "");
}

void browser_draw(const Mode *mode, Hud *hud) {
    const Browser *browser = (const Browser *)mode;
    for (int i = 0; i < browser_seen_count(browser); i++) {
        const int index = browser_first_seen(browser) + i;
        const CatalogFile *file = browser->matches.items[index];
        if (file->failure)
            draw_failure(hud, &browser->grid, corner_of(&browser->grid, i), file->failure);
        draw_label(hud, &browser->grid, corner_of(&browser->grid, i), file, index == browser->focus);
    }
    draw_heading(browser, hud);
}
