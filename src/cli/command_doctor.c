/* `raytty doctor`: what was found out about the terminal and why, and a card to check it by eye. */
#include "base/clock.h"
#include "base/text.h"
#include "cell/ansi.h"
#include "cli/commands.h"
#include "output/graphics/protocol.h"

enum { CARD_COLUMNS = 76, CARD_LABEL = 12, CARD_ROWS = 10 };

static const double PATIENCE_S = 1.5;

typedef struct Examination {
    Probe probe;
    Terminfo terminfo;
    double round_trip_s; /* HUGE_VAL if nothing answered */
    bool asked;
} Examination;

static bool examine(const Settings *settings, Examination *found, Error *error) {
    *found = (Examination){.probe.environment = environment_read(), .round_trip_s = HUGE_VAL};
    if (!terminal_is_present())
        return true;
    Terminal terminal;
    if (!terminal_open(&terminal, !settings->no_queries, settings->sync, error))
        return false;
    const double until_s = clock_now_s() + PATIENCE_S;
    while (terminal.may_query && terminal.probe.stage != PROBE_DONE && clock_now_s() < until_s &&
           !signals_take().ending) {
        terminal_wait(&terminal, fmin(until_s, clock_now_s() + 0.05));
        while (terminal_next_event(&terminal).kind != EVENT_NONE)
            continue;
    }
    terminal_close(&terminal);
    if (signals_take().ending)
        signals_die(signals_take().ending);
    *found = (Examination){terminal.probe, terminal.terminfo, terminal.link.round_trip_s, terminal.may_query};
    return true;
}

static void print_finding(const char *topic, const char *finding, const char *reason, const char *option) {
    char safe[2][200];
    text_sanitize(finding, safe[0], sizeof safe[0]);
    text_sanitize(reason, safe[1], sizeof safe[1]);
    printf("%-*s%s: %s\n%*sto override: %s\n", CARD_LABEL, topic, safe[0], safe[1], CARD_LABEL, "", option);
}

static void print_identity(const Examination *found, const Capabilities *capabilities) {
    const Probe *probe = &found->probe;
    char reason[200];
    snprintf(reason, sizeof reason, "XTVERSION is '%s', DA2 is '%s'%s", probe->version, probe->attributes,
             found->asked ? "" : " (not asked)");
    print_finding("terminal", capabilities->name ? capabilities->name : "not one with known traits", reason,
                  "--no-queries");
    snprintf(reason, sizeof reason, "%sTERM is '%s'",
             !*found->terminfo.name        ? "standard output is not a terminal; "
             : found->terminfo.is_fallback ? "a stand-in, as "
                                           : "",
             probe->environment.term);
    print_finding("terminfo", *found->terminfo.name ? found->terminfo.name : "not read", reason, "set TERM");
}

static void print_link(const Examination *found, const Capabilities *capabilities) {
    const bool answers = isfinite(found->round_trip_s);
    const bool remote = found->probe.environment.remote;
    char reason[200];
    snprintf(reason, sizeof reason, "%s; the login is %s",
             !answers              ? "no acknowledgements"
             : capabilities->relay ? "acknowledgements stop short of the terminal"
                                   : "the terminal acknowledges",
             remote ? "remote" : "local");
    char finding[64];
    const double fixed_rate = probe_fixed_rate(&found->probe, answers);
    if (isfinite(fixed_rate))
        snprintf(finding, sizeof finding, "a fixed %.0f kbit/s", fixed_rate * 8e-3);
    else if (answers)
        snprintf(finding, sizeof finding, "measured, round trip %.0f ms", found->round_trip_s * 1e3);
    else
        snprintf(finding, sizeof finding, "no limit");
    print_finding("link", finding, reason, "--bandwidth 2M");
}

static void print_pixels(const Examination *found, const Capabilities *capabilities) {
    Error missing;
    const bool is_built_in = graphics_is_built_in(capabilities->graphics, &missing);
    print_finding("graphics", GRAPHICS_NAMES[is_built_in ? capabilities->graphics : GRAPHICS_OFF],
                  is_built_in ? capabilities->graphics_reason : missing.message, "--graphics");
    const Size cell = graphics_probe_cell(&found->probe.graphics);
    char shape[32];
    snprintf(shape, sizeof shape, "%d:%d", cell.columns ? cell.columns : 1, cell.columns ? cell.rows : 2);
    print_finding("cell shape", shape,
                  cell.columns ? "the terminal says so, in pixels" : "assumed, as the terminal does not say",
                  "--cell-shape 1:2.2");
}

static Rgb hue_at(float share) {
    const Float4 phases = (Float4){0, 1.0F / 3, 2.0F / 3, 0} - share;
    return rgb(square(0.55F + 0.45F * cosf(2 * PI * phases[0])), square(0.55F + 0.45F * cosf(2 * PI * phases[1])),
               square(0.55F + 0.45F * cosf(2 * PI * phases[2])));
}

static uint32_t sample_glyph(GlyphMode mode, unsigned index) {
    switch (mode) {
    case GLYPHS_BLOCKS: return 0x2580 + index % 32;
    case GLYPHS_SEXTANT: return glyph_of_parts(index % 64, 3);
    case GLYPHS_OCTANT: return glyph_of_parts(index * 4 % 255 + 1, 4);
    case GLYPHS_BRAILLE: return glyph_of_dots(index * 4 % 255 + 1);
    default: return '!' + index;
    }
}

static int draw_ramps(const CellGrid *card, bool has_color, Arena *arena) {
    int row = 0;
    for (ColorMode mode = COLOR_TRUE; has_color && mode <= COLOR_16; mode++, row++) {
        Palette palette;
        palette_init(&palette, mode, false, arena);
        grid_print(card, 0, row, card->cells[0], COLOR_NAMES[mode]);
        for (int x = 0; x < CARD_COLUMNS - CARD_LABEL && !arena->failed; x++) {
            const Ink ink = palette_ink(&palette, lab_from_rgb(hue_at((float)x / (CARD_COLUMNS - CARD_LABEL))));
            grid_row(card, row)[CARD_LABEL + x] = (Cell){' ', ink, ink};
        }
    }
    return row;
}

static bool print_card(CellStyle style, Error *error) {
    Arena arena = {0};
    CellGrid card = grid_create(&arena, CARD_COLUMNS, CARD_ROWS);
    char *bytes = ARENA_ARRAY(&arena, char, ansi_capacity(&card));
    if (!arena.failed) {
        const Cell plain = {' ', INK_DEFAULT, INK_DEFAULT};
        for (size_t i = 0; i < grid_area(&card); i++)
            card.cells[i] = plain;
        int row = draw_ramps(&card, style.color != COLOR_MONO, &arena);
        for (GlyphMode mode = style.glyphs == GLYPHS_ASCII ? GLYPHS_ASCII : GLYPHS_BLOCKS; mode <= GLYPHS_ASCII;
             mode++) {
            if (mode == GLYPHS_HALF)
                continue;
            grid_print(&card, 0, row, plain, GLYPH_NAMES[mode]);
            for (unsigned x = 0; x < CARD_COLUMNS - CARD_LABEL; x++)
                grid_row(&card, row)[CARD_LABEL + x].code = sample_glyph(mode, x);
            row++;
        }
        card.rows = row;
        const Span lines = ansi_write_lines(&card, bytes);
        printf("\nA row that is smooth, or has no boxes or gaps, names a --color or --glyphs that works:\n\n%.*s",
               (int)lines.length, lines.start);
    }
    const bool ok = !arena.failed || FAIL_MEMORY(error);
    arena_free(&arena);
    return ok;
}

Status command_doctor(const Options *options, Pool *pool, Error *error) {
    (void)pool;
    Examination found;
    if (!examine(&options->settings, &found, error))
        return STATUS_FAILED;
    const Capabilities capabilities = probe_capabilities(&found.probe);
    print_identity(&found, &capabilities);
    print_finding("colours", COLOR_NAMES[capabilities.style.color], capabilities.color_reason, "--color");
    print_finding("glyphs", GLYPH_NAMES[capabilities.style.glyphs], capabilities.glyphs_reason, "--glyphs");
    print_finding("sync", capabilities.synchronizes ? "on" : "off", capabilities.synchronizes_reason, "--sync");
    print_link(&found, &capabilities);
    print_pixels(&found, &capabilities);
    return status_from(print_card(style_chosen(options->settings.output.style, capabilities.style), error));
}
