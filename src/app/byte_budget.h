/* Turns rates in bytes a second into how often to send a frame, and how large. Any rate may be HUGE_VAL. */
#pragma once

#include <stddef.h>

typedef struct ByteBudget {
    double period_s;
    size_t bytes;
} ByteBudget;

/* The most that each frame may have, so that no second has more than `cap`, give or take 4%. */
size_t bytes_under_cap(double cap, double period_s);

/* `link_rate` is an estimate to fill on average, and `cap` is a promise. Where frames at `fps` would be too small to be
 * worth sending for a screen of `cells`, there are fewer of them. */
ByteBudget byte_budget_for(double link_rate, double cap, double fps, size_t cells);

/* The camera rays beyond which a frame of that size would look no better. */
size_t rays_worth_showing(size_t bytes, size_t cells);
