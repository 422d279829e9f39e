/* A set-up made ready to trace. Build it from the frame thread; then any thread may trace it. */
#pragma once

#include "optics/curve_tree.h"
#include "optics/spectrum.h"

/* The wavelength at which an index of refraction is given. */
#define OPTICS_D_LINE_NM 587.56

/* What light needs to know of an optic. */
typedef struct Body {
    uint32_t first_curve, curve_count;
    Extent extent;
    bool is_solid;
    float absorb, reflect, roughness;
    double cauchy[2]; /* the index is the first, plus the second over the wavelength squared */
} Body;

typedef struct Lamp {
    const Optic *optic;
    Xy position, direction;
    double cdf; /* the share of all the power that those before it have */
    bool may_be_inside;
    Spectrum spectrum;
} Lamp;

typedef struct OpticalSystem {
    ARRAY_OF(Curve) curves;
    ARRAY_OF(Body) bodies; /* one for each optic */
    ARRAY_OF(Lamp) lamps;
    CurveTree tree;
    double power; /* of all the lamps */
    double size;  /* the scene's `width` */
    unsigned bounces;
} OpticalSystem;

/* A zeroed one may be built, and built again; it allocates only to grow. It must be built again after any change to the
 * set-up. `sway` turns the first object that is not a lamp by so many degrees. False if memory ran out. */
bool optical_system_build(OpticalSystem *optics, const Setup *setup, double sway);
void optical_system_free(OpticalSystem *optics);

static inline double body_index(const Body *body, double nm) {
    return max_d(body->cauchy[0] + body->cauchy[1] / (nm * nm), 0.5);
}

static inline bool body_holds(const OpticalSystem *optics, const Body *body, Xy point) {
    return body->is_solid && extents_meet(body->extent, (Extent){point, point}) &&
           outline_holds(optics->curves.items + body->first_curve, body->curve_count, point);
}

/* Where solids overlap, the smaller is the one that is there. */
static inline double body_bulk(const Body *body) {
    return (body->extent.max.x - body->extent.min.x) * (body->extent.max.y - body->extent.min.y);
}
