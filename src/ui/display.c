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

void display_choose(Display *display, const OutputSettings *settings, size_t max_pixels) {
    const GraphicsMode mode = settings->graphics.mode;
    display->chosen_style = settings->style;
    display->chosen_graphics = mode == GRAPHICS_OFF ? GRAPHICS_AUTO : mode;
    display->wants_graphics = mode == GRAPHICS_AUTO ? !style_is_chosen(settings->style) : mode != GRAPHICS_OFF;
    display->max_pixels = max_pixels;
}

void display_free(Display *display) {
    graphics_close(&display->graphics);
    arena_free(&display->arena);
}

Output *display_output(const Display *display) {
    return display->graphics.motion ? &display->graphics.motion->output : &display->cells->output;
}

GraphicsSupport display_graphics(const Display *display) {
    const Terminal *terminal = &display->terminal;
    GraphicsSupport support = probe_graphics(&terminal->probe, display->chosen_graphics);
    if (!terminal->terminfo.is_ansi || !graphics_is_built_in(support.mode, &(Error){""}))
        return (GraphicsSupport){.mode = GRAPHICS_OFF};
    if (support.mode != GRAPHICS_OFF && support.cell_width == 0) {
        support.cell_width = USUAL_CELL_WIDTH;
        support.cell_height = (int)(USUAL_CELL_WIDTH * display->cell_shape + 0.5F);
    }
    return support.mode == GRAPHICS_OFF ? (GraphicsSupport){.mode = GRAPHICS_OFF} : support;
}

/* Outputs for pixels are not made until they are wanted. After that they stay, and take their own images away. */
static GraphicsSupport graphics_to_open(const Display *display) {
    return display->wants_graphics || display->graphics.still ? display_graphics(display)
                                                              : (GraphicsSupport){.mode = GRAPHICS_OFF};
}

static float cell_shape_for(const Display *display, const OutputSettings *settings) {
    const float reported = probe_capabilities(&display->terminal.probe).cell_shape;
    return settings->has_cell_shape || reported == 0 ? settings->cell_shape : reported;
}

/* Curses knows nothing of images, and has no pairs with the terminal's own background. */
static bool draws_with_curses(const Display *display, const OutputSettings *settings) {
    const bool needs_ansi =
        graphics_to_open(display).mode != GRAPHICS_OFF || settings->background.kind == BACKGROUND_NONE;
    return !(needs_ansi && display->terminal.terminfo.is_ansi) &&
           terminal_draws_with_curses(&display->terminal, display_style(display));
}

static bool cells_are_outdated(const Display *display, const OutputSettings *settings) {
    const CellStyle style = display_style(display);
    return display->needs_reset || style.color != display->cells->fitter.style.color ||
           style.glyphs != display->cells->fitter.style.glyphs ||
           cell_shape_for(display, settings) != display->cell_shape;
}

bool display_is_outdated(Display *display, const OutputSettings *settings) {
    const GraphicsSupport support = graphics_to_open(display);
    display->needs_reset |= !display->cells || draws_with_curses(display, settings) != display->uses_curses;
    const bool is_outdated =
        cells_are_outdated(display, settings) || !graphics_support_equal(&support, &display->graphics.support);
    display->needs_reset |= is_outdated && graphics_shows_images(&display->graphics);
    return is_outdated && !presenter_is_busy(&display->terminal.presenter);
}

static bool remake_cells(Display *display, const OutputSettings *settings, Pool *pool, Error *error) {
    const CellOutput *old = display->cells;
    OutputSettings wanted = *settings;
    wanted.style = display_style(display);
    wanted.cells = display->needs_reset ? display_size(settings) : (Size){display->hud.columns, display->hud.rows};
    wanted.cell_shape = display->cell_shape = cell_shape_for(display, settings);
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
    if (!arena->failed && old && !display->needs_reset && wanted.style.glyphs == old->fitter.style.glyphs &&
        old->fitter.style.color == COLOR_256 && wanted.style.color == COLOR_TRUE)
        grid_copy(&old->encoder.shown, &display->cells->encoder.shown);
    arena_free(&old_arena);
    return !arena->failed || FAIL_MEMORY(error);
}

bool display_update(Display *display, const OutputSettings *settings, Pool *pool, Error *error) {
    Terminal *terminal = &display->terminal;
    if (display->needs_reset && display->cells)
        terminal_measure_cells(terminal);
    if (cells_are_outdated(display, settings) && !remake_cells(display, settings, pool, error))
        return false;
    const GraphicsSupport support = graphics_to_open(display);
    if (!graphics_open(&display->graphics, display->cells, &support, display->max_pixels, error))
        return false;
    if (support.mode == GRAPHICS_KITTY)
        screen_expect_kitty_images(terminal->screen);
    if (display->needs_reset)
        terminal_reset(terminal, screen_size());
    display->needs_reset = false;
    display->uses_curses = draws_with_curses(display, settings);
    return true;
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
    const StillOutput *still = display->graphics.still;
    const Span changes = {encoded->bytes.start + encoded->closing, encoded->size - encoded->closing - encoded->opening};
    terminal_present(&display->terminal, (TerminalFrame){grid,
                                                         changes,
                                                         bytes,
                                                         encoded->filled_budget,
                                                         {encoded->bytes.start, encoded->closing},
                                                         {changes.start + changes.length, encoded->opening},
                                                         still ? still->image_end : NULL});
    display->cells->encoder.never_shifts = display->terminal.probe.synchronizes == ANSWER_NO;
    return bytes;
}
