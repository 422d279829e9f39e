/* Points and directions in the plane. They are doubles: a lens's face may be a sliver of a very large circle. */
#pragma once

#include "base/vec.h"

typedef struct Xy {
    double x, y;
} Xy;

static inline Xy xy_of(Vec2 v) {
    return (Xy){(double)v.x, (double)v.y};
}

static inline Xy xy_along(Xy from, Xy step, double count) {
    return (Xy){from.x + step.x * count, from.y + step.y * count};
}

static inline Xy xy_sub(Xy a, Xy b) {
    return (Xy){a.x - b.x, a.y - b.y};
}

static inline Xy xy_scale(Xy v, double factor) {
    return (Xy){v.x * factor, v.y * factor};
}

static inline double xy_dot(Xy a, Xy b) {
    return a.x * b.x + a.y * b.y;
}

static inline double xy_cross(Xy a, Xy b) {
    return a.x * b.y - a.y * b.x;
}

static inline double xy_length(Xy v) {
    return sqrt(xy_dot(v, v));
}

/* A quarter turn counter-clockwise. */
static inline Xy xy_left(Xy v) {
    return (Xy){-v.y, v.x};
}

/* Turns `v` by the angle of the unit vector `by`. */
static inline Xy xy_turned(Xy v, Xy by) {
    return (Xy){v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x};
}

static inline Xy xy_toward(double degrees) {
    return (Xy){cos(degrees * (M_PI / 180)), sin(degrees * (M_PI / 180))};
}

static inline double xy_degrees(Xy v) {
    return atan2(v.y, v.x) * (180 / M_PI);
}

/* Unlike fmin and fmax, each is one instruction. Both give `b` if either is NaN. */
static inline double min_d(double a, double b) {
    return a < b ? a : b;
}

static inline double max_d(double a, double b) {
    return a > b ? a : b;
}

typedef struct Extent {
    Xy min, max;
} Extent;

static inline Extent extent_empty(void) {
    return (Extent){{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
}

static inline Extent extent_joined(Extent a, Extent b) {
    return (Extent){{min_d(a.min.x, b.min.x), min_d(a.min.y, b.min.y)},
                    {max_d(a.max.x, b.max.x), max_d(a.max.y, b.max.y)}};
}

static inline Extent extent_with(Extent extent, Xy point) {
    return extent_joined(extent, (Extent){point, point});
}

static inline bool extents_meet(Extent a, Extent b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}
