#include "app/hud.h"

#include <stdarg.h>
#include <string.h>

#include "app/keys.h"
#include "base/text.h"

enum { LABEL_WIDTH = 12, HELP_WIDTH = 38, NAME_BYTES = 28 };

typedef struct Styles {
    Cell text, accent, error;
} Styles;

static void PRINTF_LIKE(2) append(HudText *text, const char *format, ...) {
    const size_t length = strlen(text->status);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->status + length, sizeof text->status - length, format, arguments);
    va_end(arguments);
}

/* A star marks what was set by hand. */
static void append_controls(HudText *text, const HudState *state) {
    const Sampling *sampling = &state->sampling;
    const SampleReport *sampled = &state->readings.sampled;
    if (sampling->kind != SAMPLER_ADAPTIVE)
        append(text, "  %s", SAMPLER_NAMES[sampling->kind]);
    if (sampling->kind <= SAMPLER_GRID)
        append(text, "  threshold %.2g%s  %d%s rays/region  %s  %s  %zu regions", (double)sampled->threshold,
               sampling->threshold > 0 ? "*" : "", sampled->region_rays, sampling->region_rays ? "*" : "",
               PATTERN_NAMES[sampling->pattern], FILL_NAMES[sampling->fill], sampled->regions);
}

static void append_link(HudText *text, const Readings *readings) {
    const double kbit_s = readings->bytes_per_s * 8e-3;
    if (kbit_s < 999.5)
        append(text, "  %.0f kbit/s", kbit_s);
    else
        append(text, "  %.1f Mbit/s", kbit_s / 1000);
    if (readings->lag_s > 0)
        append(text, "  lag %.0f ms", readings->lag_s * 1e3);
}

void hud_compose(const HudState *state, HudText *text_out) {
    memset(text_out, 0, sizeof *text_out);
    text_out->shows_status = state->mode != HUD_OFF;
    text_out->shows_help = state->shows_help;
    text_out->in_lab = state->in_lab;
    text_out->is_error = *state->message && state->is_error;
    snprintf(text_out->message, sizeof text_out->message, "%s", state->message);
    if (!text_out->shows_status)
        return;
    char name[NAME_BYTES];
    text_sanitize(state->scene, name, sizeof name);
    append(text_out, "%s%s", state->recording ? "REC " : "", state->mode == HUD_BRIEF ? name : "");
    append(text_out, "%s%s", state->mode == HUD_BRIEF ? "  " : "", state->has_edits ? "edited  " : "");
    if (state->baked_percent >= 0)
        append(text_out, "baking %d%%  ", state->baked_percent);
    if (state->paths > 0)
        append(text_out, "%d paths  ", state->paths);
    if (state->activity)
        append(text_out, "%s  0 fps  0 rays", state->activity);
    else
        append(text_out, state->readings.rays < 9999.5 ? "%.0f fps  %.1fk rays" : "%.0f fps  %.0fk rays",
               state->readings.fps, state->readings.rays / 1000);
    if (state->mode == HUD_FULL && !state->in_lab)
        append_controls(text_out, state);
    if (!state->activity)
        append_link(text_out, &state->readings);
}

static Styles styles_for(const Palette *palette) {
    if (palette->mode == COLOR_MONO)
        return (Styles){
            {' ', INK_DEFAULT, INK_DEFAULT}, {' ', INK_DEFAULT, INK_DEFAULT}, {' ', INK_DEFAULT, INK_DEFAULT}};
    const bool few = palette->mode == COLOR_16 || palette->mode == COLOR_8;
    const Ink ground = ink_indexed(few ? 0 : 234);
    return (Styles){{' ', ink_indexed(few ? 7 : 252), ground},
                    {' ', ink_indexed(few ? 3 : 222), ground},
                    {' ', ink_indexed(few ? 7 : 231), ink_indexed(few ? 1 : 88)}};
}

static void fill(const CellGrid *grid, int left, int top, int width, int height, Cell style) {
    for (int row = max_i(top, 0); row < min_i(top + height, grid->rows); row++)
        for (int column = max_i(left, 0); column < min_i(left + width, grid->columns); column++)
            grid_row(grid, row)[column] = style;
}

static void draw_status(const HudText *text, const Styles *styles, const CellGrid *grid) {
    const char *const hints[] = {text->in_lab ? "drag things, or Tab and arrows  / scenes  ? keys  q quit"
                                              : "arrows move  t tour  / scenes  ? keys  q quit",
                                 text->in_lab ? "drag or Tab  ? keys  q quit" : "arrows move  ? keys  q quit",
                                 "? keys  q quit", "? keys"};
    const int row = grid->rows - 1;
    fill(grid, 0, row, grid->columns, 1, styles->text);
    const int end = grid_print(grid, 1, row, styles->text, text->status);
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        const int start = grid->columns - 1 - (int)strlen(hints[i]);
        if (start >= end + 2) {
            grid_print(grid, start, row, styles->accent, hints[i]);
            return;
        }
    }
}

/* A long one takes more rows: the end of an error is often the part that helps. */
static void draw_message(const HudText *text, const Styles *styles, const CellGrid *grid) {
    const Cell style = text->is_error ? styles->error : styles->accent;
    const int length = grid_print(grid, 0, -1, style, text->message) + 1;
    const int rows = min_i((length + grid->columns - 1) / grid->columns, max_i(1, grid->rows / 3));
    fill(grid, 0, grid->rows - rows, grid->columns, rows, style);
    for (int i = 0; i < rows; i++)
        grid_print(grid, 1 - i * grid->columns, grid->rows - rows + i, style, text->message);
}

static void draw_panel(const Panel *panel, const Styles *styles, const CellGrid *grid) {
    grid_print(grid, 0, 0, styles->text, panel->buttons);
    if (panel->count == 0)
        return;
    fill(grid, panel->left, PANEL_TOP, PANEL_WIDTH, panel->count + 1, styles->text);
    grid_print(grid, panel->left, PANEL_TOP, styles->accent, panel->title);
    for (int row = 0; row < panel->count; row++)
        grid_print(grid, panel->left, PANEL_TOP + 1 + row, row == panel->focus ? styles->accent : styles->text,
                   panel->rows[row]);
    grid_print(grid, panel->left, PANEL_TOP + 1 + panel->focus, styles->accent, "*"); /* mono has no accent */
}

static void draw_menu(const Menu *menu, const Styles *styles, const CellGrid *grid) {
    fill(grid, menu->left, menu->top, MENU_WIDTH, menu->count + 1, styles->text);
    grid_print(grid, menu->left + 2, menu->top, styles->accent,
               "Scenes    arrows and Enter, or a click; Esc goes back");
    for (int row = 0; row < menu->count; row++)
        grid_print(grid, menu->left + 2, menu->top + 1 + row, row == menu->focus ? styles->accent : styles->text,
                   menu->rows[row]);
    grid_print(grid, menu->left, menu->top + 1 + menu->focus, styles->accent, ">");
}

static void draw_help(bool in_lab, const Styles *styles, const CellGrid *grid) {
    const Binding *bindings = in_lab ? LAB_BINDINGS : BINDINGS;
    int count = 0;
    while (bindings[count].label)
        count++;
    const int columns = grid->columns >= 2 * HELP_WIDTH + 2 ? 2 : 1;
    const int rows = (count + columns - 1) / columns;
    const int left = max_i(0, (grid->columns - columns * HELP_WIDTH - 2) / 2);
    const int top = max_i(-1, (grid->rows - rows - 5) / 2);
    fill(grid, left, top, columns * HELP_WIDTH + 2, rows + 4, styles->text);
    for (int i = 0; i < count; i++) {
        const int column = left + 2 + i / rows * HELP_WIDTH;
        grid_print(grid, column, top + 1 + i % rows, styles->accent, bindings[i].label);
        grid_print(grid, column + LABEL_WIDTH, top + 1 + i % rows, styles->text, bindings[i].help);
    }
    grid_print(grid, left + 2, top + rows + 2, styles->accent, "Mouse");
    grid_print(grid, left + 2 + LABEL_WIDTH, top + rows + 2, styles->text,
               in_lab        ? "drag: move or pan; right drag: rotate; middle drag: resize"
               : columns > 1 ? "drag: look or orbit; right drag: pan; double click: set pivot"
                             : "drag to look or orbit");
}

void hud_draw(const HudText *text, const Palette *palette, const CellGrid *grid) {
    const Styles styles = styles_for(palette);
    if (text->shows_status && grid->rows > 1)
        draw_status(text, &styles, grid);
    draw_panel(&text->panel, &styles, grid);
    if (text->shows_help)
        draw_help(text->in_lab, &styles, grid);
    if (text->menu.count > 0)
        draw_menu(&text->menu, &styles, grid);
    if (*text->message)
        draw_message(text, &styles, grid);
}
