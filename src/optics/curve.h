/* Every outline is made of straight pieces and arcs. Light, the pointer and the drawing all go by these. */
#pragma once

#include "optics/xy.h"
#include "scene/optic.h"

typedef struct Curve {
    Xy from, to;       /* counter-clockwise, for an arc */
    Xy center, middle; /* of an arc: its circle's, and the unit vector from there to its own */
    double radius;     /* 0 if it is straight */
    double cosine;     /* of half the angle that an arc spans */
    float outward;     /* 1 if a solid's outside is to the right of the way from `from` to `to`, or else -1 */
    uint32_t optic;
} Curve;

/* How far along the ray, whose direction is of unit length, it first meets the curve beyond `nearest`; or HUGE_VAL. */
double curve_hit(const Curve *curve, Xy origin, Xy direction, double nearest);

/* Of unit length. */
Xy curve_outward(const Curve *curve, Xy point);

Extent curve_extent(const Curve *curve);

/* By the angle of the unit vector `turn`. */
void curve_turn(Curve *curve, Xy pivot, Xy turn);

static inline size_t outline_capacity(const Optic *optic) {
    return max_size(optic->point_count, 4);
}

/* Returns how many curves it wrote. A lamp with no size gets an outline of the radius `marker`. */
size_t outline_of(const Optic *optic, double marker, Curve *curves_out);

/* For the outline of a solid. */
bool outline_holds(const Curve *curves, size_t count, Xy point);
