#include "ui/browser/browser.h"

#include <stdlib.h>

static bool suits(const Document *document) {
    return document->kind == DOCUMENT_FOLDER;
}

const CatalogFile *browser_focused(const Browser *browser) {
    return browser->matches.count > 0 ? browser->matches.items[browser->focus] : NULL;
}

void browser_filter(Browser *browser, const char *focused_path) {
    const CatalogFiles *present = &browser->catalog.present;
    int focus = browser->focus;
    browser->matches.count = 0;
    for (size_t i = 0; i < present->count; i++)
        if (search_field_matches(&browser->filter, present->items[i]->label) &&
            catalog_files_add(&browser->matches, present->items[i]) && present->items[i]->path == focused_path)
            focus = (int)browser->matches.count - 1;
    browser_move_focus(browser, focus);
    pipeline_require(&browser->mode.workspace->pipeline, NEED_RESTART);
}

/* The focus is on the file that was last looked at. */
static void enter(Mode *mode, LoadReason reason, const Document *previous) {
    (void)reason, (void)previous;
    Browser *browser = (Browser *)mode;
    browser->catalog.folder = mode->document->name;
    browser->catalog.next_listing_s = 0;
    browser_filter(browser, mode->workspace->loader.last_left);
}

static void leave(Mode *mode) {
    catalog_pause(&((Browser *)mode)->catalog);
}

static void release(Mode *mode) {
    catalog_free(&((Browser *)mode)->catalog);
    free(((Browser *)mode)->matches.items);
}

/* The next screenful is made ready too. Nothing is, while a file that the user has chosen is loading. */
static ModeActivity update(Mode *mode, double now_s) {
    Browser *browser = (Browser *)mode;
    Workspace *workspace = mode->workspace;
    const CatalogFile *focused = browser_focused(browser);
    browser->grid = tile_grid_for(workspace->cells, workspace->settings->output.cell_shape);
    browser_move_focus(browser, browser->focus);
    if (catalog_follow_folder(&browser->catalog, now_s))
        browser_filter(browser, focused ? focused->path : NULL);
    const size_t first = (size_t)browser_first_seen(browser);
    const size_t seen = workspace->loader.job ? 0 : (size_t)browser_seen_count(browser);
    if (catalog_make_thumbnails(&browser->catalog, seen ? browser->matches.items + first : NULL, seen,
                                seen ? min_size(2 * seen, browser->matches.count - first) : 0, &workspace->loader,
                                now_s))
        pipeline_require(&workspace->pipeline, NEED_RESTART);
    return (ModeActivity){.awaits_job = catalog_is_busy(&browser->catalog)};
}

static FrameView advance(Mode *mode, FrameTime time) {
    (void)time;
    return (FrameView){&CONTACT_SHEET, .sheet = browser_sheet((Browser *)mode)};
}

const ModeType BROWSER_MODE = {
    .size = sizeof(Browser),
    .suits = suits,
    .enter = enter,
    .leave = leave,
    .release = release,
    .take_event = browser_take_event,
    .bindings = BROWSER_BINDINGS,
    .update = update,
    .advance = advance,
    .draw = browser_draw,
    .hints = {"arrows choose  Enter opens  / filter  ? keys  q quit", "Enter opens  / filter  q quit"},
    .mouse_help = "click: open a file; wheel: scroll",
};
