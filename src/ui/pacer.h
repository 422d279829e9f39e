/* Decides when a frame is rendered and sent, and how large it may be. It reads no clock and does no I/O.
 *
 * Frames are rendered on a steady beat, and each is sent as soon as the link has room for it. */
#pragma once

#include "term/link.h"

/* Set the first three. */
typedef struct Pacer {
    double fps;
    double cap;      /* in bytes a second, over any second; may be HUGE_VAL */
    size_t cells;    /* on the screen */
    double period_s; /* longer than the frame rate's where frames would be too small to be worth sending */
    size_t frame_bytes;
    double beat_s, next_beat_s;
    bool is_rendered; /* a frame waits to be sent */
    bool was_held_up; /* it has had to wait for the link or the terminal */
    bool has_sent;
} Pacer;

typedef enum PacerStep { PACER_WAIT, PACER_RENDER, PACER_SEND } PacerStep;

/* What to do now, given that there is something to show. Without `can_write`, the last frame is still being written. */
PacerStep pacer_step(Pacer *pacer, const Link *link, bool can_write, double now_s);

/* When to ask again, short of news from the link. */
double pacer_wake_s(const Pacer *pacer, double now_s);

/* Call on PACER_RENDER. It keeps to the beat unless it is too late for that, and with `is_strict` it never catches up,
 * which would crowd frames into a second and so break the cap. */
void pacer_begin_frame(Pacer *pacer, Link *link, bool is_strict, double now_s);

/* Call on PACER_SEND. Returns the most bytes that the frame may take. */
size_t pacer_send_frame(Pacer *pacer, const Link *link, double now_s);
