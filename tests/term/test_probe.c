/* Detection, against a table of what each terminal answers and what it would print. */
#include "support/check.h"
#include "term/probe.h"

typedef struct Model {
    const char *name, *term, *colorterm;
    const char *version, *attributes, *mode_2026, *readback; /* NULL for no answer */
    const char *prints;                                      /* the start of a query that it shows as text */
    ColorMode color;
    bool synchronizes;
    Relay relay;
} Model;

#define X "xterm-256color"
#define DCS "\033P"

static const Model MODELS[] = {
    {"xterm", X, "", "P>|XTerm(379)", "[>41;379;0c", "[?2026;0$y", "P1$r0;48:2::11:22:33m", NULL, COLOR_TRUE, false,
     RELAY_NONE},
    {"VTE", X, "", NULL, "[>65;7006;1c", "[?2026;4$y", "P1$r0;48:2:11:22:33m", NULL, COLOR_TRUE, false, RELAY_NONE},
    {"Windows Terminal", X, "", NULL, "[>0;10;1c", "[?2026;2$y", "P1$r0;48;2;11;22;33m", NULL, COLOR_TRUE, true,
     RELAY_NONE},
    {"kitty", X, "", "P>|kitty(0.35.2)", "[>1;4000;35c", "[?2026;2$y", NULL, NULL, COLOR_TRUE, true, RELAY_NONE},
    {"Ghostty", X, "", "P>|ghostty 1.1.0", "[>1;10;0c", "[?2026;2$y", NULL, NULL, COLOR_TRUE, true, RELAY_NONE},
    {"foot", X, "", "P>|foot(1.13.1)", "[>1;011301;0c", "[?2026;2$y", NULL, NULL, COLOR_TRUE, true, RELAY_NONE},
    {"WezTerm", X, "", "P>|WezTerm 20240203", "[>1;277;0c", "[?2026;2$y", NULL, NULL, COLOR_TRUE, true, RELAY_NONE},
    {"iTerm2", X, "", "P>|iTerm2 3.5.0", "[>0;95;0c", "[?2026;2$y", NULL, NULL, COLOR_TRUE, true, RELAY_NONE},
    {"Alacritty", "alacritty", "", NULL, "[>0;2400;1c", "[?2026;2$y", NULL, NULL, COLOR_TRUE, true, RELAY_NONE},
    {"Alacritty as xterm", X, "", NULL, "[>0;2400;1c", "[?2026;2$y", NULL, NULL, COLOR_TRUE, true, RELAY_NONE},
    {"VS Code", X, "", NULL, "[>0;276;0c", "[?2026;0$y", "P1$r0m", NULL, COLOR_TRUE, false, RELAY_NONE},
    {"macOS Terminal", X, "", NULL, "[>1;95;0c", NULL, NULL, DCS, COLOR_256, false, RELAY_NONE},
    {"macOS 26 Terminal", X, "truecolor", NULL, "[>1;95;0c", NULL, NULL, "\033[?2026$", COLOR_TRUE, false, RELAY_NONE},
    {"PuTTY", "xterm", "", NULL, "[>0;136;0c", NULL, NULL, DCS, COLOR_TRUE, true, RELAY_NONE},
    {"QTerminal", X, "", NULL, "[>0;115;0c", NULL, NULL, DCS, COLOR_TRUE, true, RELAY_NONE},
    {"tmux 3.3", "screen-256color", "truecolor", "P>|tmux 3.3a", "[>84;0;0c", NULL, NULL, NULL, COLOR_TRUE, true,
     RELAY_MULTIPLEXER},
    {"tmux 3.6", "tmux-256color", "truecolor", "P>|tmux 3.6", "[>84;0;0c", "[?2026;2$y", NULL, NULL, COLOR_256, true,
     RELAY_MULTIPLEXER},
    {"GNU screen", "screen.xterm-256color", "truecolor", NULL, "[>83;40900;0c", NULL, NULL, DCS, COLOR_256, false,
     RELAY_MULTIPLEXER},
    {"mosh", X, "", NULL, "[>1;10;0c", NULL, NULL, NULL, COLOR_256, false, RELAY_MOSH},
    {"a 256-colour terminal", X, "", NULL, "[>1;2;0c", NULL, "P1$r0;48;5;233m", NULL, COLOR_256, true, RELAY_NONE},
    {"one that gives no name", X, "", NULL, NULL, NULL, NULL, DCS, COLOR_256, true, RELAY_NONE},
    {"the Linux console", "linux", "", NULL, NULL, NULL, NULL, "\033[>", COLOR_8, false, RELAY_NONE},
    {"a VT100", "vt100", "truecolor", NULL, NULL, NULL, NULL, "\033[>", COLOR_MONO, false, RELAY_NONE}};

static void answer(Probe *probe, const char *queries, const char *query, const char *reply) {
    if (reply && strstr(queries, query))
        probe_take_reply(probe, reply);
}

static Probe converse(const Model *model) {
    const int colors = model->color == COLOR_MONO ? 0 : model->color == COLOR_8 ? 8 : 256;
    Probe probe = {.environment = {model->term, model->colorterm, .utf8_locale = true, .terminfo_colors = colors}};
    for (int stage = 0; stage < 3; stage++) {
        const char *queries = probe_take_queries(&probe);
        CHECK(!model->prints || !strstr(queries, model->prints), "%s would print junk", model->name);
        answer(&probe, queries, "\033[>0q", model->version);
        answer(&probe, queries, "\033[>c", model->attributes);
        answer(&probe, queries, "\033[?2026$p", model->mode_2026);
        answer(&probe, queries, "\033P$qm", model->readback);
        probe_take_reply(&probe, "[?62;22c");
    }
    assert_int_equal(probe.stage, PROBE_DONE);
    return probe;
}

TEST(each_terminal_is_found_out_without_junk) {
    for (const Model *model = MODELS; model < MODELS + COUNT_OF(MODELS); model++) {
        const Probe probe = converse(model);
        const Capabilities found = probe_capabilities(&probe);
        CHECK(found.style.color == model->color && found.synchronizes == model->synchronizes &&
                  found.relay == model->relay,
              "%s: %s, sync %d, relay %d", model->name, COLOR_NAMES[found.style.color], found.synchronizes,
              found.relay);
    }
}

TEST(no_color_outranks_every_answer) {
    Probe probe = converse(&MODELS[0]);
    probe.environment.no_color = true;
    assert_int_equal(probe_capabilities(&probe).style.color, COLOR_MONO);
}

TEST(a_c_locale_gets_ascii_until_the_terminal_proves_utf8) {
    for (int takes_utf8 = 0; takes_utf8 < 2; takes_utf8++) {
        Probe probe = {.environment = {X, "", .terminfo_colors = 256}};
        assert_int_equal(probe_capabilities(&probe).style.glyphs, GLYPHS_ASCII);
        answer(&probe, probe_take_queries(&probe), "\033[6n", takes_utf8 ? "[1;2R" : "[1;3R");
        assert_int_equal(probe_capabilities(&probe).style.glyphs, takes_utf8 ? GLYPHS_BLOCKS : GLYPHS_ASCII);
    }
}

TEST(only_a_hidden_remote_link_gets_the_fixed_rate) {
    for (const Model *model = MODELS; model < MODELS + COUNT_OF(MODELS); model++) {
        Probe probe = converse(model);
        assert_true(isinf(probe_fixed_rate(&probe, true)) && isinf(probe_fixed_rate(&probe, false)));
        probe.environment.remote = true;
        assert_true(isfinite(probe_fixed_rate(&probe, false)));
        assert_int_equal(probe_fixed_rate(&probe, true) * 8 < 400e3, model->relay == RELAY_MULTIPLEXER);
    }
}

static GraphicsSupport graphics_after(Probe probe, const char *const *replies) {
    for (int stage = 0; stage < 3; stage++) {
        const char *queries = probe_take_queries(&probe);
        CHECK(!strstr(queries, "\033_") && (probe.graphics.lists_sixel || !strchr(queries, 'S')), "%s", queries + 1);
        for (const char *const *reply = replies; *reply; reply++)
            probe_take_reply(&probe, *reply);
    }
    return probe_graphics(&probe, GRAPHICS_AUTO);
}

TEST(pixels_are_used_only_where_the_terminal_itself_says_that_they_work) {
    static const struct {
        const char *term, *replies[6];
        GraphicsMode mode;
    } CASES[] = {
        {X, {"P>|kitty(0.35.2)", "[?62;c"}, GRAPHICS_KITTY},
        {X, {"P>|WezTerm 20240203", "[?65;4;6c"}, GRAPHICS_ITERM2},
        {X, {"P>|foot(1.13.1)", "[6;17;8t", "[?62;4;22c"}, GRAPHICS_SIXEL},
        {X, {"P>|foot(1.13.1)", "[?62;4;22c"}, GRAPHICS_OFF},                       /* no size of a cell */
        {X, {"P>|XTerm(379)", "[6;17;8t", "[?1;0;16S", "[?63;1;4c"}, GRAPHICS_OFF}, /* 16 colours */
        {X, {"P>|XTerm(379)", "[6;17;8t", "[?64;1;42c"}, GRAPHICS_OFF},
        {X, {"[6;17;8t", "[?4;6c"}, GRAPHICS_OFF}, /* a VT132 */
        {"xterm-kitty", {NULL}, GRAPHICS_OFF},
        {"xterm-kitty", {"[>1;10;0c", "[?62c"}, GRAPHICS_OFF}, /* mosh */
        {"xterm-kitty", {"P>|tmux 3.4", "[6;17;8t", "[?1;2;4c"}, GRAPHICS_OFF},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Probe probe = {.environment = {CASES[i].term, "", .utf8_locale = true}};
        CHECK(graphics_after(probe, CASES[i].replies).mode == CASES[i].mode, "case %zu", i);
    }
    const Probe xterm = {.environment = {X, "", .utf8_locale = true}, .graphics.window_cell = {8, 17}};
    const GraphicsSupport found =
        graphics_after(xterm, (const char *[]){"P>|XTerm(379)", "[?1;0;256S", "[?2;0;1000;900S", "[?63;1;4c", NULL});
    assert_true(graphics_support_equal(&found, &(GraphicsSupport){GRAPHICS_SIXEL, 8, 17, 256, 1000, 900, true}));
}

TEST(a_cells_shape_is_believed_only_if_a_font_could_have_it) {
    Probe probe = {.environment = {X, ""}, .graphics.window_cell = {8, 17}};
    assert_near(probe_capabilities(&probe).cell_shape, 17.0 / 8, 0);
    probe_take_reply(&probe, "[6;20;10t");
    assert_near(probe_capabilities(&probe).cell_shape, 2, 0);
    probe.graphics = (GraphicsProbe){.window_cell = {5, 16}};
    assert_near(probe_capabilities(&probe).cell_shape, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_terminal_is_found_out_without_junk),
        cmocka_unit_test(no_color_outranks_every_answer),
        cmocka_unit_test(a_c_locale_gets_ascii_until_the_terminal_proves_utf8),
        cmocka_unit_test(pixels_are_used_only_where_the_terminal_itself_says_that_they_work),
        cmocka_unit_test(a_cells_shape_is_believed_only_if_a_font_could_have_it),
        cmocka_unit_test(only_a_hidden_remote_link_gets_the_fixed_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
