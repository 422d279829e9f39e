/* Finds out what the terminal can do, from the environment and then from its replies. It does no I/O, and nothing
 * waits for it: the findings are usable at once, and improve as replies come in. */
#pragma once

#include "cell/fit.h"
#include "term/graphics_probe.h"
#include "term/screen.h"

/* The environment's say. Strings are never NULL. */
typedef struct Environment {
    const char *term, *colorterm;
    bool no_color, remote, utf8_locale, recorded;
    int terminfo_colors; /* negative if there is no entry to ask */
} Environment;

Environment environment_read(void);

typedef enum Answer { ANSWER_NONE, ANSWER_YES, ANSWER_NO } Answer;

/* Who answers the queries. */
typedef enum Relay {
    RELAY_NONE,
    RELAY_MULTIPLEXER, /* tmux or screen: the link beyond it is hidden */
    RELAY_MOSH,        /* likewise, but it paces itself */
} Relay;

typedef enum ProbeStage {
    PROBE_UNASKED,
    PROBE_IDENTITY_ASKED,
    PROBE_IDENTIFIED,
    PROBE_FEATURES_ASKED,
    PROBE_DONE
} ProbeStage;

typedef struct Probe {
    Environment environment;
    ProbeStage stage;
    char version[48];    /* XTVERSION */
    char attributes[24]; /* DA2 */
    Answer color_readback, synchronizes, takes_utf8;
    GraphicsProbe graphics;
    bool keeps_screen; /* no query may draw or move the cursor */
    bool needs_sizes;  /* the window has changed since they were asked */
    char queries[96];
} Probe;

/* Each reason is a phrase for `raytty doctor`. */
typedef struct Capabilities {
    const char *name; /* NULL if it is not known */
    CellStyle style;
    bool synchronizes;
    Relay relay;
    GraphicsMode graphics;
    float cell_shape; /* its height over its width; 0 if the terminal does not say */
    const char *color_reason, *glyphs_reason, *synchronizes_reason, *graphics_reason;
} Capabilities;

/* The queries that are due, if any, or else "". They do not include the mark that must follow them. */
const char *probe_take_queries(Probe *probe);

/* `reply` is as in an Event. */
void probe_take_reply(Probe *probe, const char *reply);

Capabilities probe_capabilities(const Probe *probe);

/* What the terminal offers in that mode or, for GRAPHICS_AUTO, in the one that it was found to have. */
GraphicsSupport probe_graphics(const Probe *probe, GraphicsMode mode);

/* In bytes a second, where acknowledgements do not tell how much gets through; else HUGE_VAL. */
double probe_fixed_rate(const Probe *probe, bool terminal_answers);

/* The answer to LINK_MARK_QUERY, which is primary device attributes. */
bool reply_is_mark(const char *reply);
