/* How many bytes the way to the terminal can take, judged by acknowledgements. It does no I/O and reads no clock.
 *
 * Writes tell nothing, as sshd takes megabytes before it blocks. So each frame ends with a query, which the terminal
 * answers when it has got that far. What the answer takes beyond the shortest round trip is time spent in a queue. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Frames end with one query (an ack), and idle periods with another (a mark). Their answers differ, so a mark's answer
 * also writes off any earlier ack that was lost. */
typedef enum Receipt { RECEIPT_ACK, RECEIPT_MARK } Receipt;

#define LINK_ACK_QUERY "\033[5n"
#define LINK_MARK_QUERY "\033[c"

typedef struct SentFrame {
    Receipt receipt;
    double sent_s, answered_s;
    size_t bytes;
    bool filled_budget; /* only then does it say how much more would fit */
    bool alone;         /* nothing else was on its way */
} SentFrame;

typedef enum LinkState {
    LINK_STARTING, /* no answer yet, and too early to tell */
    LINK_MUTE,
    LINK_MEASURED,
} LinkState;

enum { LINK_HISTORY = 512 };

typedef struct Link {
    double frame_period_s; /* the sender keeps this up to date */
    bool is_in_image;      /* and this too: an image is partly sent, so nothing can be acknowledged until it ends */
    double opened_s;
    SentFrame history[LINK_HISTORY]; /* a ring */
    size_t sent_count, answered_count;
    size_t bytes_in_flight;
    double rate;         /* bytes a second */
    double round_trip_s; /* the shortest */
    double lag_s;        /* the smoothed time from sending a frame to hearing of it */

    double congested_since_s; /* HUGE_VAL if it is not */
    bool draining;            /* to measure the round trip anew */
} Link;

void link_init(Link *link, double now_s);
LinkState link_state(const Link *link, double now_s);

/* Bytes a second. HUGE_VAL on a mute link, where the caller must choose. */
double link_rate(const Link *link, double now_s);

/* How many more bytes may be on their way now. Sending nothing while this is too small keeps the queue short. */
size_t link_room(const Link *link, double now_s);

/* Whether a frame should carry an acknowledgement query. */
bool link_wants_ack(const Link *link, double now_s);

/* When to send a mark by itself, or HUGE_VAL. */
double link_next_mark_s(const Link *link);

void link_sent(Link *link, Receipt receipt, size_t bytes, bool filled_budget, double now_s);
void link_answered(Link *link, Receipt receipt, double now_s);

static inline bool link_is_idle(const Link *link) {
    return link->answered_count == link->sent_count;
}
