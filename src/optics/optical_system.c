#include "optics/optical_system.h"

#include <stdlib.h>

#include "optics/transform.h"

/* Of the largest coordinate. People type five or six digits where two things are meant to touch. */
static const double TOUCH = 1e-5;

/* Abbe's number is (n_d - 1) / (n_F - n_C), at the d line and these two Fraunhofer lines. */
static const double F_NM = 486.13;
static const double C_NM = 656.27;

static Body body_of(const Optic *optic) {
    const double index = (double)optic->values[FIELD_IOR];
    const double abbe = (double)optic->values[FIELD_ABBE];
    const double slope = abbe > 0 ? (index - 1) / abbe / (1 / (F_NM * F_NM) - 1 / (C_NM * C_NM)) : 0;
    return (Body){.extent = extent_empty(),
                  .is_solid = optic_is_solid(optic),
                  .absorb = optic->values[FIELD_ABSORB],
                  .reflect = optic->values[FIELD_REFLECT],
                  .roughness = optic->values[FIELD_ROUGHNESS],
                  .cauchy = {index - slope / (OPTICS_D_LINE_NM * OPTICS_D_LINE_NM), slope}};
}

static bool add_body(OpticalSystem *optics, const Optic *optic, double sway) {
    Body body = body_of(optic);
    body.first_curve = (uint32_t)optics->curves.count;
    if (!ARRAY_RESERVE(optics->curves, optics->curves.count + outline_capacity(optic)))
        return false;
    Curve *curves = ARRAY_END(optics->curves);
    body.curve_count =
        optic_is_emitter(optic) || optic->kind == OPTIC_RULER ? 0 : (uint32_t)outline_of(optic, 0, curves);
    for (Curve *curve = curves; curve != END_OF(curves, body.curve_count); curve++) {
        if (sway != 0)
            curve_turn(curve, optic_center(optic), xy_toward(sway));
        curve->optic = (uint32_t)optics->bodies.count;
        body.extent = extent_joined(body.extent, curve_extent(curve));
    }
    optics->curves.count += body.curve_count;
    return ARRAY_PUSH(optics->bodies, body);
}

static bool add_lamp(OpticalSystem *optics, const Optic *optic) {
    const size_t count = optics->lamps.count + 1;
    if (!ARRAY_RESIZE(optics->lamps, count))
        return false;
    Lamp *lamp = &optics->lamps.items[optics->lamps.count - 1];
    lamp->optic = optic;
    lamp->position = optic_center(optic);
    lamp->direction = xy_toward((double)optic->values[FIELD_ANGLE]);
    lamp->cdf = optics->power;
    optics->power += (double)optic->values[FIELD_BRIGHTNESS];
    spectrum_init(&lamp->spectrum, optic);
    const double reach = (double)optic->values[FIELD_WIDTH];
    const Extent extent = {xy_along(lamp->position, (Xy){1, 1}, -reach), xy_along(lamp->position, (Xy){1, 1}, reach)};
    const bool has_width = optic->kind == OPTIC_BEAM || optic->kind == OPTIC_AREA;
    for (const Body *body = optics->bodies.items; body != ARRAY_END(optics->bodies); body++)
        lamp->may_be_inside |=
            body->is_solid && extents_meet(body->extent, has_width ? extent : (Extent){lamp->position, lamp->position});
    return true;
}

bool optical_system_build(OpticalSystem *optics, const Setup *setup, double sway) {
    const float *settings = setup_settings(setup);
    const Optic *items = setup->optics.items;
    optics->curves.count = optics->bodies.count = optics->lamps.count = 0;
    optics->power = 0;
    optics->size = (double)settings[FIELD_WIDTH];
    optics->bounces = (unsigned)settings[FIELD_BOUNCES];
    bool ok = true;
    for (size_t i = 0; ok && i < setup->optics.count; i++)
        ok = add_body(optics, &items[i], optics->curves.count == 0 ? sway : 0);
    for (size_t i = 0; ok && i < setup->optics.count; i++)
        ok = !optic_is_emitter(&items[i]) || items[i].values[FIELD_BRIGHTNESS] == 0 || add_lamp(optics, &items[i]);
    for (size_t i = 0; i < optics->lamps.count; i++)
        optics->lamps.items[i].cdf /= optics->power;
    const double touch =
        TOUCH * (optics->size / 2 + 0.02 * hypot((double)settings[FIELD_X], (double)settings[FIELD_Y]));
    return ok && curve_tree_build(&optics->tree, optics->curves.items, optics->curves.count, touch);
}

void optical_system_free(OpticalSystem *optics) {
    ARRAY_FREE(optics->curves);
    ARRAY_FREE(optics->bodies);
    ARRAY_FREE(optics->lamps);
    curve_tree_free(&optics->tree);
}
