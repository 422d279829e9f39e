#include "app/byte_budget.h"

#include <math.h>

/* With less, a moving picture smears faster than it is mended. */
static const double LEAST_BYTES_A_CELL = 0.3;
static const double LEAST_BYTES = 200;
static const double LONGEST_PERIOD_S = 0.25;
static const double PLENTY = 1e9;

/* A second that starts just before one frame holds one more than the frame rate, and jitter stretches it a little. */
size_t bytes_under_cap(double cap, double period_s) {
    return (size_t)fmin(PLENTY, cap * fmin(period_s, 1.04 / (floor(1.02 / period_s) + 1)));
}

ByteBudget byte_budget_for(double link_rate, double cap, double fps, size_t cells) {
    const double worth_sending = fmax(LEAST_BYTES, LEAST_BYTES_A_CELL * (double)cells);
    const double period_s = fmax(1 / fps, fmin(worth_sending / fmin(link_rate, cap), LONGEST_PERIOD_S));
    return (ByteBudget){period_s, (size_t)fmin(link_rate * period_s, (double)bytes_under_cap(cap, period_s))};
}

size_t rays_worth_showing(size_t bytes, size_t cells) {
    return cells + 6 * (size_t)fmin((double)bytes, PLENTY / 2);
}
