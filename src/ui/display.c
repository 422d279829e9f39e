#include "ui/display.h"

/* Curses sets each colour in a sequence of its own and resets between them, which costs so much more than is priced. */
static const double CURSES_GROWTH = 1.35;

Size display_size(const OutputSettings *settings) {
    const Size window = screen_size();
    const Size wanted = cells_chosen(settings, window);
    return (Size){min_i(wanted.columns, min_i(window.columns, GRID_MAX_SIDE)),
                  min_i(wanted.rows, min_i(window.rows, GRID_MAX_SIDE))};
}

CellStyle display_style(const Display *display) {
    const CellStyle style = style_chosen(display->chosen_style, probe_capabilities(&display->terminal.probe).style);
    return terminal_nearest_style(&display->terminal, style);
}

bool display_is_outdated(Display *display) {
    const CellStyle style = display_style(display);
    display->needs_reset |=
        !display->cells || terminal_draws_with_curses(&display->terminal, style) != display->uses_curses;
    return !presenter_is_busy(&display->terminal.presenter) &&
           (display->needs_reset || style.color != display->cells->fitter.style.color ||
            style.glyphs != display->cells->fitter.style.glyphs);
}

bool display_update(Display *display, const OutputSettings *settings, Pool *pool, Error *error) {
    const CellOutput *old = display->cells;
    OutputSettings wanted = *settings;
    wanted.style = display_style(display);
    wanted.cells = display->needs_reset ? display_size(settings) : (Size){display->hud.columns, display->hud.rows};
    Arena old_arena = display->arena;
    Arena *arena = &display->arena;
    *arena = (Arena){0};
    display->cells = ARENA_ARRAY(arena, CellOutput, 1);
    display->hud = grid_create(arena, wanted.cells.columns, wanted.cells.rows);
    display->hud_sent = grid_create(arena, wanted.cells.columns, wanted.cells.rows);
    if (!arena->failed) {
        cell_output_init(display->cells, &wanted, pool, arena);
        display->cells->overlay = &display->hud;
    }
    /* Finding 24-bit colour late needs no fresh start: what is on the screen is still valid. */
    if (!arena->failed && !display->needs_reset && wanted.style.glyphs == old->fitter.style.glyphs &&
        old->fitter.style.color == COLOR_256 && wanted.style.color == COLOR_TRUE)
        grid_copy(&old->encoder.shown, &display->cells->encoder.shown);
    arena_free(&old_arena);
    if (display->needs_reset)
        terminal_reset(&display->terminal, screen_size());
    display->needs_reset = false;
    display->uses_curses = terminal_draws_with_curses(&display->terminal, wanted.style);
    return !arena->failed || FAIL_MEMORY(error);
}

size_t display_output_bytes(const Display *display, size_t wire_bytes) {
    return (size_t)fmax(0, ((double)wire_bytes - FRAME_OVERHEAD) / (display->uses_curses ? CURSES_GROWTH : 1));
}

size_t display_send(Display *display, const Encoded *encoded) {
    grid_copy(&display->hud, &display->hud_sent);
    if (encoded->size == 0)
        return 0;
    const size_t bytes = (size_t)((double)encoded->size * (display->uses_curses ? CURSES_GROWTH : 1)) + FRAME_OVERHEAD;
    const CellGrid *grid = display->uses_curses ? &display->cells->encoder.shown : NULL;
    terminal_present(&display->terminal, (TerminalFrame){grid, encoded->bytes, bytes, encoded->filled_budget});
    return bytes;
}
