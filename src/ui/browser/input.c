/* What keys and the mouse do in the browser. */
#include "ui/browser/browser.h"

typedef enum FocusStep { STEP_FILE, STEP_ROW, STEP_SCREEN, STEP_TO_FIRST } FocusStep;

/* It gives up a file that is loading, and the reason why the last one did not. */
static void change_mind(Browser *browser) {
    loader_cancel(&browser->mode.workspace->loader);
    browser->mode.workspace->messages.standing = (Error){""};
}

static void step_focus(Mode *mode, KeyPress press) {
    Browser *browser = (Browser *)mode;
    const ThumbnailGrid *grid = &browser->grid;
    const int steps[] = {1, grid->columns, grid->columns * grid->rows, -browser->focus};
    const int wanted = browser->focus + press.direction * steps[press.argument];
    change_mind(browser);
    if (press.argument == STEP_SCREEN) {
        browser->first_row += press.direction * grid->rows;
        pipeline_require(&mode->workspace->pipeline, NEED_RESTART);
    }
    browser_move_focus(browser, wanted < 0 && press.argument == STEP_ROW ? browser->focus : wanted);
}

/* The files that match become those that n and Backspace step through. */
static void open_focused(Mode *mode, KeyPress press) {
    (void)press;
    Browser *browser = (Browser *)mode;
    Loader *loader = &mode->workspace->loader;
    change_mind(browser);
    browser->is_typing = false;
    if (browser->matches.count == 0 || !ARRAY_RESIZE(loader->playlist.names, browser->matches.count + 1))
        return;
    for (size_t i = 0; i < browser->matches.count; i++)
        loader->playlist.names.items[i + 1] = browser->matches.items[i]->path;
    loader_open(loader, (size_t)browser->focus + 1, &mode->workspace->messages.standing);
}

static void start_typing(Mode *mode, KeyPress press) {
    (void)press;
    ((Browser *)mode)->is_typing = true;
}

static void clear_filter(Mode *mode, KeyPress press) {
    (void)press;
    Browser *browser = (Browser *)mode;
    const CatalogFile *focused = browser_focused(browser);
    change_mind(browser);
    browser->filter = (SearchField){""};
    browser->is_typing = false;
    browser_filter(browser, focused ? focused->path : NULL);
}

const ModeBinding BROWSER_BINDINGS[] = {
    {{{PRESS_RIGHT, PRESS_LEFT}, {'n', PRESS_BACKSPACE}, "Left Right", "previous, next file"}, step_focus, STEP_FILE},
    {{{PRESS_DOWN, PRESS_UP}, {0}, "Up Down", "previous, next row"}, step_focus, STEP_ROW},
    {{{PRESS_PAGE_DOWN, PRESS_PAGE_UP}, {0}, "PgUp PgDn", "previous, next screen"}, step_focus, STEP_SCREEN},
    {{{PRESS_HOME}, {0}, "Home", "the first file"}, step_focus, STEP_TO_FIRST},
    {{{'\r', ' '}, {'\n', '\t'}, "Enter", "open it; Esc comes back"}, open_focused, 0},
    {{{'/'}, {0}, "/", "filter by name"}, start_typing, 0},
    {{{PRESS_ESCAPE}, {0}, "Esc", "clear the filter"}, clear_filter, 0},
    {{{0}, {0}, NULL, NULL}, NULL, 0},
};

static void take_mouse(Browser *browser, Mouse mouse) {
    const int turned = (mouse.action == MOUSE_WHEEL_DOWN) - (mouse.action == MOUSE_WHEEL_UP);
    const int tile = browser_tile_at(browser, mouse);
    if (turned)
        step_focus(&browser->mode, (KeyPress){turned, STEP_ROW, 0});
    if (mouse.action != MOUSE_PRESS)
        return;
    browser->is_typing = mouse.row == 0;
    if (tile >= 0)
        browser_move_focus(browser, tile);
    if (tile >= 0 && mouse.button == 0)
        open_focused(&browser->mode, (KeyPress){0});
}

/* Enter ends the typing, and opens the file if only one is left. */
bool browser_take_event(Mode *mode, const Event *event) {
    Browser *browser = (Browser *)mode;
    if (event->kind == EVENT_MOUSE) {
        take_mouse(browser, event->mouse);
        return true;
    }
    if (!browser->is_typing)
        return false;
    if (search_field_take(&browser->filter, event)) {
        browser->focus = 0;
        browser_filter(browser, NULL);
        return true;
    }
    browser->is_typing = false;
    return key_is_enter(event->key) && browser->matches.count != 1;
}
