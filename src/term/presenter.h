/* A thread that sends frames, so that the next one is traced while the terminal reads this one, and a terminal that
 * stops reading holds up neither input nor signals. It has one frame at a time: there is no queue to grow. */
#pragma once

#include <pthread.h>

#include "base/text.h"
#include "term/screen.h"

/* Any part may be left out, and the rest go in this order; nothing follows a reset. Their memory stays the caller's. */
typedef struct Transmission {
    Span closing; /* the end of an image that the last transmission left open */
    Size reset;   /* clears the screen, which now has this size */
    Span head, body;
    const CellGrid *grid; /* drawn by curses */
    Span tail;
    Span opening; /* part of an image that the next one goes on with */
} Transmission;

typedef struct Presenter {
    Screen *screen;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Transmission transmission;
    bool busy, stopping;
} Presenter;

bool presenter_start(Presenter *presenter, Screen *screen, Error *error);
void presenter_stop(Presenter *presenter);

/* While it is busy, touch neither the screen nor the output. It calls signals_wake when it is done. */
bool presenter_is_busy(Presenter *presenter);
void presenter_wait(Presenter *presenter);

/* Only when it is not busy. */
void presenter_send(Presenter *presenter, Transmission transmission);
