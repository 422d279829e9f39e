/* Two stages. The first asks only what every terminal either answers or ignores. The second sends a device control
 * string and a mode query, which some terminals print, and so goes only to one that has identified itself as none of
 * those. */
#include "term/probe.h"

#include <langinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ASK_IDENTITY "\033[>0q\033[>c"
/* Two bytes that are one column in UTF-8, and two harmless ones in Latin-1. They are erased at once. */
#define ASK_UTF8 "\033[H\xC2\xA0\033[6n\r\033[K"
#define ASK_SYNCHRONIZES "\033[?2026$p"
#define ASK_COLOR "\033[48;2;11;22;33m\033P$qm\033\\\033[m"

/* In bytes a second. The first is 1 Mbit/s, which nearly any link carries, and makes a cast of under 4 MB in 20 s.
 * tmux reads without limit and may send on more than it reads, so the second leaves room on a link of 500 kbit/s. */
static const double MODEST_RATE = 125e3;
static const double MULTIPLEXER_RATE = 40e3;

enum { LEAST_SIXEL_COLORS = 64 }; /* with fewer, cells look better */

typedef enum Tolerance { TAKES_NO_MORE, TAKES_MODE_QUERY, TAKES_ALL } Tolerance;

typedef struct KnownTerminal {
    const char *name;
    const char *version, *attributes, *term; /* how XTVERSION, DA2 or TERM starts; any may be NULL */
    Answer truecolor, synchronizes;
    Tolerance tolerance;
    Relay relay;
    GraphicsMode graphics; /* GRAPHICS_AUTO leaves it to the replies */
    bool has_seams;        /* it draws block glyphs from the font, which leaves a gap below them */
} KnownTerminal;

static const KnownTerminal KNOWN[] = {
    {"tmux", "tmux", "84;", "tmux", .tolerance = TAKES_MODE_QUERY, .relay = RELAY_MULTIPLEXER},
    {"GNU screen", NULL, "83;", "screen", ANSWER_NO, ANSWER_NO, .relay = RELAY_MULTIPLEXER},
    {"Zellij", "Zellij", .truecolor = ANSWER_YES, .tolerance = TAKES_MODE_QUERY, .relay = RELAY_MULTIPLEXER},
    {"kitty", "kitty", NULL, "xterm-kitty", ANSWER_YES, ANSWER_YES, .graphics = GRAPHICS_KITTY},
    {"Ghostty", "ghostty", NULL, "xterm-ghostty", ANSWER_YES, ANSWER_YES, .graphics = GRAPHICS_KITTY},
    {"foot", "foot", NULL, "foot", ANSWER_YES, .synchronizes = ANSWER_YES},
    {"WezTerm", "WezTerm", NULL, "wezterm", ANSWER_YES, ANSWER_YES, .graphics = GRAPHICS_ITERM2},
    {"iTerm2", "iTerm2", NULL, NULL, ANSWER_YES, ANSWER_YES, .graphics = GRAPHICS_ITERM2},
    {"xterm", "XTerm(", .tolerance = TAKES_ALL, .has_seams = true},
    {"Alacritty", NULL, NULL, "alacritty", ANSWER_YES, .tolerance = TAKES_MODE_QUERY},
    {"mosh", NULL, "1;10;0c", .synchronizes = ANSWER_NO, .relay = RELAY_MOSH},
    {"macOS Terminal", NULL, "1;95;0c", .synchronizes = ANSWER_NO},
    {"xterm.js, as in VS Code", "xterm.js", "0;276;0c", NULL, ANSWER_YES, .tolerance = TAKES_MODE_QUERY},
    {"PuTTY", NULL, "0;136;0c", "putty", .truecolor = ANSWER_YES},
    {"Konsole or QTerminal", "Konsole", "0;115;0c", .truecolor = ANSWER_YES},
};

static const KnownTerminal UNKNOWN = {.tolerance = TAKES_ALL};

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

Environment environment_read(void) {
    return (Environment){.term = variable("TERM"),
                         .colorterm = variable("COLORTERM"),
                         .no_color = *variable("NO_COLOR"),
                         .remote = *variable("SSH_CONNECTION") || *variable("SSH_CLIENT") || *variable("SSH_TTY"),
                         .utf8_locale = strcmp(nl_langinfo(CODESET), "UTF-8") == 0,
                         .recorded = *variable("ASCIINEMA_REC"),
                         .terminfo_colors = -1};
}

static bool starts_with(const char *text, const char *start) {
    return start && strncasecmp(text, start, strlen(start)) == 0;
}

/* Replies come before TERM, which passes through mosh unchanged and is often copied from elsewhere. */
static const KnownTerminal *identify(const Probe *probe) {
    for (const KnownTerminal *known = KNOWN; known < KNOWN + COUNT_OF(KNOWN); known++)
        if (starts_with(probe->version, known->version))
            return known;
    for (const KnownTerminal *known = KNOWN; known < KNOWN + COUNT_OF(KNOWN); known++)
        if (starts_with(probe->attributes, known->attributes))
            return known;
    for (const KnownTerminal *known = KNOWN; known < KNOWN + COUNT_OF(KNOWN); known++)
        if (starts_with(probe->environment.term, known->term))
            return known;
    return &UNKNOWN;
}

/* Hardware terminals and kernel consoles are what TERM says, and old consoles print private sequences. */
static bool is_basic(const char *term) {
    const bool is_dec = starts_with(term, "vt") && term[2] >= '0' && term[2] <= '9';
    return is_dec || starts_with(term, "linux") || starts_with(term, "ansi") || starts_with(term, "cons");
}

const char *probe_take_queries(Probe *probe) {
    if (probe->stage == PROBE_UNASKED) {
        probe->stage = PROBE_IDENTITY_ASKED;
        if (is_basic(probe->environment.term))
            return "";
        return probe->environment.utf8_locale || probe->keeps_screen ? ASK_IDENTITY : ASK_IDENTITY ASK_UTF8;
    }
    const bool is_second = probe->stage == PROBE_IDENTIFIED;
    if (!is_second && !(probe->stage == PROBE_DONE && probe->needs_sizes))
        return "";
    const KnownTerminal *known = identify(probe);
    const Tolerance tolerance = is_second && (*probe->attributes || *probe->version) ? known->tolerance : TAKES_NO_MORE;
    const bool has_sixel = probe->graphics.lists_sixel && known->relay == RELAY_NONE;
    const bool has_images = has_sixel || (known->graphics && starts_with(probe->version, known->version));
    snprintf(probe->queries, sizeof probe->queries, "%s%s%s%s", tolerance >= TAKES_MODE_QUERY ? ASK_SYNCHRONIZES : "",
             tolerance == TAKES_ALL ? ASK_COLOR : "", has_images ? ASK_CELL_SIZE : "",
             has_sixel ? ASK_SIXEL_LIMITS : "");
    probe->needs_sizes = false;
    if (is_second)
        probe->stage = *probe->queries ? PROBE_FEATURES_ASKED : PROBE_DONE;
    return probe->queries;
}

static bool ends_with(const char *text, char final) {
    return *text && text[strlen(text) - 1] == final;
}

bool reply_is_mark(const char *reply) {
    return starts_with(reply, "[?") && ends_with(reply, 'c');
}

static Answer answer_of(bool yes) {
    return yes ? ANSWER_YES : ANSWER_NO;
}

void probe_take_reply(Probe *probe, const char *reply) {
    graphics_probe_take_reply(&probe->graphics, reply);
    if (reply_is_mark(reply) && (probe->stage == PROBE_IDENTITY_ASKED || probe->stage == PROBE_FEATURES_ASKED))
        probe->stage++;
    else if (starts_with(reply, "P>|"))
        snprintf(probe->version, sizeof probe->version, "%s", reply + 3);
    else if (starts_with(reply, "[>") && ends_with(reply, 'c'))
        snprintf(probe->attributes, sizeof probe->attributes, "%s", reply + 2);
    else if (starts_with(reply, "[?2026;") && ends_with(reply, 'y'))
        probe->synchronizes = answer_of(reply[7] == '1' || reply[7] == '2');
    else if (starts_with(reply, "P1$r") ||
             starts_with(reply, "P0$r")) /* terminals disagree over which digit means valid */
        probe->color_readback = answer_of(strstr(reply, "11:22:33") || strstr(reply, "11;22;33"));
    else if (starts_with(reply, "[1;") && ends_with(reply, 'R') && probe->stage == PROBE_IDENTITY_ASKED)
        probe->takes_utf8 = answer_of(strcmp(reply, "[1;2R") == 0);
}

static ColorMode because(ColorMode mode, const char *reason, const char **reason_out) {
    *reason_out = reason;
    return mode;
}

static bool tmux_always_claims_truecolor(const char *version) {
    char *end = NULL;
    const long major = starts_with(version, "tmux ") ? strtol(version + 5, &end, 10) : 0;
    return major > 3 || (major == 3 && *end == '.' && strtol(end + 1, NULL, 10) >= 6);
}

static ColorMode find_color(const Probe *probe, const KnownTerminal *known, const char **reason_out) {
    const Environment *around = &probe->environment;
    const bool claimed = strcasecmp(around->colorterm, "truecolor") == 0 || strcasecmp(around->colorterm, "24bit") == 0;
    const int colors = around->terminfo_colors;
    if (around->no_color)
        return because(COLOR_MONO, "NO_COLOR is set", reason_out);
    if (colors >= 0 && colors < 8)
        return because(COLOR_MONO, "terminfo lists no colours", reason_out);
    if (probe->color_readback == ANSWER_YES)
        return because(COLOR_TRUE, "the terminal read a 24-bit colour back", reason_out);
    if (known->truecolor == ANSWER_YES)
        return because(COLOR_TRUE, "this terminal is known to have it", reason_out);
    if (claimed && tmux_always_claims_truecolor(probe->version))
        return because(COLOR_256, "this tmux sets COLORTERM whatever the terminal outside it has", reason_out);
    if (claimed && known->truecolor != ANSWER_NO && !is_basic(around->term))
        return because(COLOR_TRUE, "COLORTERM says so", reason_out);
    if (probe->synchronizes == ANSWER_YES && known->relay == RELAY_NONE)
        return because(COLOR_TRUE, "terminals new enough for synchronized output have it", reason_out);
    if (colors > 256)
        return because(COLOR_TRUE, "terminfo lists direct colour", reason_out);
    if (colors < 0)
        return because(COLOR_256, "nothing says that there are more", reason_out);
    return because(colors == 256  ? COLOR_256
                   : colors >= 16 ? COLOR_16
                                  : COLOR_8,
                   "terminfo says so, and nothing says that there are more", reason_out);
}

double probe_fixed_rate(const Probe *probe, bool terminal_answers) {
    const Environment *around = &probe->environment;
    if (around->remote && identify(probe)->relay == RELAY_MULTIPLEXER)
        return MULTIPLEXER_RATE;
    return around->recorded || (around->remote && !terminal_answers) ? MODEST_RATE : HUGE_VAL;
}

static GraphicsMode graphics_because(GraphicsMode mode, const char *reason, const char **reason_out) {
    *reason_out = reason;
    return mode;
}

/* Only a reply counts. TERM is passed on by programs that drop images, or print them as text. */
static GraphicsMode find_graphics(const Probe *probe, const KnownTerminal *known, const char **reason_out) {
    const GraphicsProbe *found = &probe->graphics;
    if (probe->environment.no_color)
        return graphics_because(GRAPHICS_OFF, "NO_COLOR is set", reason_out);
    if (probe->environment.recorded)
        return graphics_because(GRAPHICS_OFF, "asciinema is recording, and its players show no images", reason_out);
    if (known->relay != RELAY_NONE)
        return graphics_because(GRAPHICS_OFF, "another program stands between raytty and the terminal", reason_out);
    if (probe->stage != PROBE_DONE)
        return graphics_because(GRAPHICS_OFF, "the terminal has not said what it is", reason_out);
    const GraphicsMode own = starts_with(probe->version, known->version) ? known->graphics : GRAPHICS_AUTO;
    if (own != GRAPHICS_AUTO)
        return graphics_because(own, "this terminal is known to have it", reason_out);
    if (!found->lists_sixel)
        return graphics_because(GRAPHICS_OFF, "the terminal lists no way to show images", reason_out);
    if (found->sixel_colors > 0 && found->sixel_colors < LEAST_SIXEL_COLORS)
        return graphics_because(GRAPHICS_OFF, "its sixel has too few colours; for xterm, set numColorRegisters",
                                reason_out);
    if (graphics_probe_cell(found).columns == 0)
        return graphics_because(GRAPHICS_OFF, "it has sixel, but does not say how large a cell is", reason_out);
    return graphics_because(GRAPHICS_SIXEL, "the terminal says so", reason_out);
}

GraphicsSupport probe_graphics(const Probe *probe, GraphicsMode mode) {
    return graphics_probe_support(
        &probe->graphics, mode ? mode : find_graphics(probe, identify(probe), &(const char *){""}), probe->version);
}

Capabilities probe_capabilities(const Probe *probe) {
    const KnownTerminal *known = identify(probe);
    const bool basic = is_basic(probe->environment.term);
    Capabilities capabilities = {.name = known->name, .relay = known->relay};
    capabilities.style.color = find_color(probe, known, &capabilities.color_reason);

    const bool utf8 = probe->environment.utf8_locale || probe->takes_utf8 == ANSWER_YES;
    capabilities.style.glyphs = !utf8 || basic ? GLYPHS_ASCII : known->has_seams ? GLYPHS_SEAMLESS : GLYPHS_BLOCKS;
    capabilities.glyphs_reason = basic                      ? "this kind of terminal has few block characters, or none"
                                 : utf8 && known->has_seams ? "this terminal leaves a gap below the other blocks"
                                 : probe->environment.utf8_locale ? "the locale is UTF-8"
                                 : utf8                           ? "the locale is not UTF-8, but the terminal took it"
                                                                  : "the locale is not UTF-8";

    /* A private mode that a terminal lacks is ignored, so it is sent until there is reason not to. */
    const Answer answer = probe->synchronizes ? probe->synchronizes : basic ? ANSWER_NO : known->synchronizes;
    capabilities.synchronizes = answer != ANSWER_NO;
    capabilities.synchronizes_reason = probe->synchronizes ? "the terminal says so"
                                       : answer            ? "known of this terminal"
                                                           : "not confirmed, but harmless where it is missing";

    const Size cell = graphics_probe_cell(&probe->graphics);
    capabilities.cell_shape = cell.columns > 0 ? (float)cell.rows / (float)cell.columns : 0;
    capabilities.graphics = find_graphics(probe, known, &capabilities.graphics_reason);
    return capabilities;
}
