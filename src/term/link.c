/* Delay-based control, in the family of BBR (Cardwell et al., 2016) and Copa (Arun and Balakrishnan, 2018). A frame is
 * a burst, so its size over its delay is a floor on the link's rate, and the estimate climbs to that at once. When a
 * queue stands, the rate falls to below what is being delivered. A window on the bytes in flight covers what neither
 * can see in time: a link that suddenly slows, or stops. */
#include "term/link.h"

#include <math.h>
#include <stdint.h>

static const double START_RATE = 50e3;    /* 400 kbit/s */
static const double START_WINDOW = 16e3;  /* bytes that may go before any frame has been heard of */
static const double LEAST_RATE = 600;     /* 4800 bit/s */
static const double MOST_RATE = 125e6;    /* 1 Gbit/s */
static const double PATIENCE_S = 0.6;     /* with no answer by then, the terminal counts as mute until it gives one */
static const double QUEUE_SLACK_S = 0.02; /* beyond a frame's own time on the wire */
static const double HEADROOM = 0.88;      /* of the measured rate, so that the queue empties between frames */
static const double PROBING_PER_S = 0.6;  /* a slow drift toward that, for where jitter hides the true rate */
static const double DRAIN_S = 0.4;        /* in which a standing queue is to be worked off */
static const double DELIVERY_WINDOW_S = 0.15;
static const double REMEASURE_AFTER_S = 0.1; /* a frame sent this long after slowing down should be on time */
static const double SILENCE_S = 2;           /* after which an answer may have been lost */

enum { JITTER_SAMPLES = 3 };

static const SentFrame *sent_frame_at(const Link *link, size_t number) {
    return &link->history[number % LINK_HISTORY];
}

void link_init(Link *link, double now_s) {
    *link = (Link){.frame_period_s = 1.0 / 30,
                   .opened_s = now_s,
                   .rate = START_RATE,
                   .round_trip_s = HUGE_VAL,
                   .congested_since_s = HUGE_VAL};
}

LinkState link_state(const Link *link, double now_s) {
    if (link->answered_count > 0)
        return LINK_MEASURED;
    return now_s - link->opened_s < PATIENCE_S ? LINK_STARTING : LINK_MUTE;
}

double link_rate(const Link *link, double now_s) {
    return link_state(link, now_s) == LINK_MUTE ? HUGE_VAL : link->rate;
}

static double queue_target_s(const Link *link) {
    return link->frame_period_s + QUEUE_SLACK_S;
}

static bool history_has_room(const Link *link) {
    return link->sent_count - link->answered_count < LINK_HISTORY / 2;
}

size_t link_room(const Link *link, double now_s) {
    const LinkState state = link_state(link, now_s);
    if (state == LINK_MUTE || link->is_in_image)
        return SIZE_MAX;
    if (link->draining || !history_has_room(link))
        return 0;
    const double window = state == LINK_STARTING
                              ? START_WINDOW + START_RATE * (now_s - link->opened_s) / 2
                              : link->rate * (link->round_trip_s + queue_target_s(link) + link->frame_period_s);
    return (size_t)fmax(0, window - (double)link->bytes_in_flight);
}

bool link_wants_ack(const Link *link, double now_s) {
    return link_state(link, now_s) != LINK_MUTE;
}

double link_next_mark_s(const Link *link) {
    if (link_is_idle(link))
        return link->draining ? 0 : HUGE_VAL;
    if (link->answered_count == 0 || !history_has_room(link))
        return HUGE_VAL;
    const double heard_s = sent_frame_at(link, link->answered_count - 1)->answered_s;
    return fmax(heard_s, sent_frame_at(link, link->sent_count - 1)->sent_s) + SILENCE_S;
}

void link_sent(Link *link, Receipt receipt, size_t bytes, bool filled_budget, double now_s) {
    if (link->sent_count - link->answered_count == LINK_HISTORY - 1)
        return;
    link->history[link->sent_count % LINK_HISTORY] =
        (SentFrame){receipt, now_s, 0, bytes, filled_budget, link_is_idle(link)};
    link->sent_count++;
    link->bytes_in_flight += bytes;
}

/* The rate of delivery over the last few acknowledgements. A frame's time on the wire starts when the one before it has
 * arrived or, if the link was idle, when it was sent. */
static double delivery_rate(const Link *link) {
    double bytes = 0;
    double time_s = 1e-6;
    for (size_t n = link->answered_count - 1; n > 0 && link->answered_count - n < 32 && time_s < DELIVERY_WINDOW_S;
         n--) {
        const SentFrame *sent = sent_frame_at(link, n);
        bytes += (double)sent->bytes;
        time_s +=
            fmax(0, sent->answered_s - fmax(sent_frame_at(link, n - 1)->answered_s, sent->sent_s + link->round_trip_s));
    }
    return bytes / time_s;
}

/* The queueing delay that persists. It is the least over the last few acknowledgements, as a single late one is just
 * jitter. */
static double lasting_queue_s(const Link *link) {
    double least_s = HUGE_VAL;
    for (size_t back = 1; back <= JITTER_SAMPLES && back <= link->answered_count; back++) {
        const SentFrame *sent = sent_frame_at(link, link->answered_count - back);
        least_s = fmin(least_s, sent->answered_s - sent->sent_s - link->round_trip_s);
    }
    return fmax(least_s, 0);
}

static void adjust_rate(Link *link, const SentFrame *sent, double queue_s) {
    const double lasting_s = lasting_queue_s(link);
    const double standing_s = lasting_s - queue_target_s(link);
    if (standing_s > 0) {
        link->congested_since_s = fmin(link->congested_since_s, sent->answered_s);
        /* If slowing down has not helped, the route may have grown longer, and slowing further would never end. */
        link->draining |= sent->sent_s - link->congested_since_s > REMEASURE_AFTER_S;
        /* A small frame that is late was held up by something else, and says nothing of the rate. */
        if (sent->filled_budget && !link->draining)
            link->rate = fmin(link->rate, delivery_rate(link) * HEADROOM * fmax(0.7, 1 - standing_s / DRAIN_S));
    } else {
        link->congested_since_s = HUGE_VAL;
        const double bytes = (double)sent->bytes;
        const double proven = HEADROOM * bytes / fmax(queue_s, link->frame_period_s / 3);
        const double spare = sent->filled_budget ? 1 - lasting_s / (HEADROOM * link->frame_period_s) : 0;
        link->rate = fmax(proven, link->rate * (1 + PROBING_PER_S * link->frame_period_s * spare));
    }
    link->rate = fmin(fmax(link->rate, LEAST_RATE), MOST_RATE);
}

static const SentFrame *take_oldest(Link *link, double now_s) {
    SentFrame *sent = &link->history[link->answered_count++ % LINK_HISTORY];
    sent->answered_s = now_s;
    link->bytes_in_flight -= sent->bytes;
    return sent;
}

void link_answered(Link *link, Receipt receipt, double now_s) {
    size_t match = link->answered_count;
    while (match < link->sent_count && sent_frame_at(link, match)->receipt != receipt)
        match++;
    if (match == link->sent_count)
        return;
    while (link->answered_count < match)
        take_oldest(link, now_s);
    const SentFrame *sent = take_oldest(link, now_s);
    const double took_s = now_s - sent->sent_s;
    if (link->draining && sent->alone && receipt == RECEIPT_MARK) {
        link->round_trip_s = took_s;
        link->draining = false;
        link->congested_since_s = HUGE_VAL;
    }
    /* A terminal that was busy starting up makes the round trip seem long, and queues then go unseen. A frame that
     * comes back sooner than that shows it, and itself says nothing of the rate. */
    const bool was_too_long = receipt == RECEIPT_ACK && took_s < link->round_trip_s - QUEUE_SLACK_S;
    link->draining |= was_too_long;
    link->round_trip_s = fmin(link->round_trip_s, took_s);
    link->lag_s = link->lag_s > 0 ? link->lag_s + (took_s - link->lag_s) / 4 : took_s;
    if (receipt == RECEIPT_ACK && !was_too_long)
        adjust_rate(link, sent, took_s - link->round_trip_s);
}
