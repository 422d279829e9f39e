/* The terminal, from taking it over to giving it back. For the frame thread. */
#pragma once

#include "term/input_reader.h"
#include "term/link.h"
#include "term/presenter.h"
#include "term/probe.h"
#include "term/signals.h"

typedef enum SyncMode { SYNC_AUTO, SYNC_ON, SYNC_OFF } SyncMode;

typedef struct Terminal {
    Screen *screen;
    Terminfo terminfo;
    Presenter presenter;
    InputReader reader;
    Decoder decoder;
    Probe probe;
    Link link;
    bool may_query;
    SyncMode sync;
    int input_fd; /* negative if there is no keyboard */
    Chunk input;  /* where the last event came from */
    size_t input_used;
    const char *image_end; /* while an image is partly sent, what would cut it short; else NULL */
    char queries[128];     /* while the presenter sends them */
} Terminal;

/* Whether standard output is a terminal that can show a moving picture. */
bool terminal_is_present(void);

/* Leaves LC_CTYPE set to UTF-8 if the system has that. Without `may_query`, nothing is sent that gets a reply. */
bool terminal_open(Terminal *terminal, bool may_query, SyncMode sync, Error *error);

/* Waits for the replies that are still due, so that none reaches the shell. */
void terminal_close(Terminal *terminal);

/* Gives the terminal to the shell, stops, and takes it back on `fg`. Call terminal_reset next. */
void terminal_suspend(Terminal *terminal);

/* Sets the terminal's modes again after a SIGSTOP, during which a shell may have set its own. */
void terminal_reclaim(Terminal *terminal);

static inline bool terminal_has_hung_up(const Terminal *terminal) {
    return terminal->reader.hung_up;
}

/* Clears the screen and takes its new size. The presenter must not be busy. */
void terminal_reset(Terminal *terminal, Size size);

/* Call when the window may have changed, as its font may have too. */
void terminal_measure_cells(Terminal *terminal);

/* Sends any queries that are due, then sleeps until input, a signal, the end of a send, or that time by clock_now_s. */
void terminal_wait(Terminal *terminal, double until_s);

/* The next key, pasted character or mouse event, or EVENT_NONE. Replies are taken in passing. */
Event terminal_next_event(Terminal *terminal);

/* A terminal that is not ANSI can be drawn by curses alone, and so only in the styles that curses has. */
CellStyle terminal_nearest_style(const Terminal *terminal, CellStyle style);

/* Curses draws the modes with few colours. For the others it is slow, and its bytes cannot be priced. */
bool terminal_draws_with_curses(const Terminal *terminal, CellStyle style);

typedef struct TerminalFrame {
    const CellGrid *grid; /* for curses to draw, or NULL */
    Span changes;         /* the same as ANSI */
    size_t bytes;         /* that it will take */
    bool filled_budget;
    Span closing, opening; /* parts of images, which go before the frame and after it */
    const char *image_end; /* cuts short the image that `opening` is part of */
} TerminalFrame;

/* What terminal_present adds to a frame, at most. */
enum { FRAME_OVERHEAD = 20 };

/* The presenter must not be busy, and the frame's memory must last until it is done. */
void terminal_present(Terminal *terminal, TerminalFrame frame);
