#include "ui/pacer.h"

#include "output/settings.h"

/* With less, a moving picture smears faster than it is repaired. */
static const double LEAST_BYTES_A_CELL = 0.3;
static const double LEAST_BYTES = 200;
static const double LONGEST_PERIOD_S = 0.25;
static const double STRICT_LATENESS_S = 0.004;

/* The first frame may take this long on the wire: with less it could not even cover the screen. */
static const double FIRST_FRAME_S = 0.25;

PacerStep pacer_step(Pacer *pacer, const Link *link, bool can_write, double now_s) {
    if (!pacer->is_rendered)
        return now_s >= pacer->next_beat_s ? PACER_RENDER : PACER_WAIT;
    /* The link's rate may have fallen since the frame was planned, so far that there will never be room for the plan.
     */
    const double planned = fmin((double)pacer->frame_bytes, link_rate(link, now_s) * pacer->period_s);
    if (!can_write || (double)link_room(link, now_s) < floor(planned / 2)) {
        pacer->was_held_up = true;
        return PACER_WAIT;
    }
    /* A frame that has waited long for the link is out of date. It is made anew, but only once it can go. One that is
     * late only because it was slow to render is sent, as the next would be no quicker. */
    return pacer->was_held_up && now_s > pacer->next_beat_s + 2 * pacer->period_s ? PACER_RENDER : PACER_SEND;
}

double pacer_wake_s(const Pacer *pacer, double now_s) {
    return pacer->is_rendered ? now_s + pacer->period_s : pacer->next_beat_s;
}

void pacer_begin_frame(Pacer *pacer, Link *link, bool is_strict, double now_s) {
    const double rate = link_rate(link, now_s);
    const double worth_sending = fmax(LEAST_BYTES, LEAST_BYTES_A_CELL * (double)pacer->cells);
    const double period_s = fmax(1 / pacer->fps, fmin(worth_sending / fmin(rate, pacer->cap), LONGEST_PERIOD_S));
    pacer->period_s = link->frame_period_s = period_s;
    pacer->frame_bytes = (size_t)fmin(rate * period_s, (double)bytes_under_cap(pacer->cap, period_s));
    pacer->beat_s =
        now_s - pacer->next_beat_s > (is_strict ? STRICT_LATENESS_S : period_s) ? now_s : pacer->next_beat_s;
    pacer->next_beat_s = pacer->beat_s + period_s;
    pacer->is_rendered = true;
    pacer->was_held_up = false;
}

size_t pacer_send_frame(Pacer *pacer, const Link *link, double now_s) {
    const double frames = pacer->has_sent ? 1 : fmax(1, FIRST_FRAME_S / pacer->period_s);
    pacer->is_rendered = false;
    pacer->has_sent = true;
    return (size_t)fmin((double)pacer->frame_bytes * frames, (double)link_room(link, now_s));
}
