#include "optics/paraxial.h"

#include "optics/transform.h"

/* The solid's own index over that of what is round it. */
static double relative_index(const Setup *setup, const OpticalSystem *optics, size_t index) {
    const Body *own = &optics->bodies.items[index];
    const Xy center = optic_center(&setup->optics.items[index]);
    const Body *around = NULL;
    for (const Body *body = optics->bodies.items; body != ARRAY_END(optics->bodies); body++)
        if (body_bulk(body) > body_bulk(own) && (!around || body_bulk(body) < body_bulk(around)) &&
            body_holds(optics, body, center))
            around = body;
    return body_index(own, OPTICS_D_LINE_NM) / (around ? body_index(around, OPTICS_D_LINE_NM) : 1);
}

static double face_power(float radius, double index) {
    return radius == 0 ? 0 : (index - 1) / (double)radius;
}

/* Gullstrand's equation, which is the lensmaker's for a thick lens. */
static Foci lens_foci(const Optic *lens, double index) {
    const double thickness = (double)lens->values[FIELD_THICKNESS];
    const double front = face_power(lens->values[FIELD_FRONT], index);
    const double back = face_power(lens->values[FIELD_BACK], index);
    const double power = front + back - front * back * thickness / index;
    if (fabs(power) * (double)lens->values[FIELD_DIAMETER] < 1e-7)
        return (Foci){0};
    const double behind = (1 - front * thickness / index) / power;
    const double before = (1 - back * thickness / index) / power;
    const Xy axis = xy_toward((double)lens->values[FIELD_ANGLE]);
    const Xy center = optic_center(lens);
    return (Foci){2,
                  1 / power,
                  {xy_along(center, axis, thickness / 2 + behind), xy_along(center, axis, -thickness / 2 - before)},
                  behind};
}

Foci foci_of(const Setup *setup, const OpticalSystem *optics, size_t index) {
    const Optic *optic = &setup->optics.items[index];
    if (optic->kind == OPTIC_LENS)
        return lens_foci(optic, relative_index(setup, optics, index));
    if (optic->kind != OPTIC_ARC || optic->values[FIELD_REFLECT] == 0 || optic->values[FIELD_SPREAD] > 180)
        return (Foci){0};
    const double half = (double)optic->values[FIELD_RADIUS] / 2;
    return (Foci){1, half, {xy_along(optic_center(optic), xy_toward((double)optic->values[FIELD_ANGLE]), half)}, half};
}

double prism_least_deviation(const Setup *setup, const OpticalSystem *optics, size_t index) {
    const double apex = (double)setup->optics.items[index].values[FIELD_APEX];
    const double sine = relative_index(setup, optics, index) * xy_toward(apex / 2).y;
    return sine < 1 ? 2 * asin(sine) * (180 / M_PI) - apex : (double)NAN;
}
