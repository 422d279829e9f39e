#include "optics/transform.h"

static float rounded(double value, double grain) {
    return (float)(round(min_d(max_d(value, -1e30), 1e30) / grain) * grain);
}

double grain_below(double length) {
    return pow(10, floor(log10(length)));
}

static float to_four_digits(double value) {
    return value == 0 ? 0 : rounded(value, grain_below(fabs(value)) / 1000);
}

Xy optic_center(const Optic *optic) {
    Xy center = {(double)optic->values[FIELD_X], (double)optic->values[FIELD_Y]};
    for (size_t i = 0; i < optic->point_count; i++)
        center = xy_along(center, xy_of(optic->points[i]), 1 / (double)optic->point_count);
    return center;
}

static bool has_field(const Optic *optic, Field wanted) {
    const Field *field = OPTIC_KINDS[optic->kind].fields;
    while (*field && *field != wanted)
        field++;
    return *field;
}

void optic_move(Optic *optic, size_t point, Xy step, double grain) {
    for (size_t i = 0; i < optic->point_count; i++)
        if (point == 0 || point == i + 1)
            optic->points[i] =
                (Vec2){rounded((double)optic->points[i].x + (double)rounded(step.x, grain), grain / 100),
                       rounded((double)optic->points[i].y + (double)rounded(step.y, grain), grain / 100)};
    for (Field axis = FIELD_X; axis <= FIELD_Y && !optic->points; axis++) {
        const double shift = (double)rounded(axis == FIELD_X ? step.x : step.y, grain);
        optic->values[axis] =
            shift == 0 ? optic->values[axis] : rounded((double)optic->values[axis] + shift, grain / 100);
    }
}

static void warp_points(Optic *optic, Xy factor, double grain) {
    const Xy center = optic_center(optic);
    for (size_t i = 0; i < optic->point_count; i++) {
        const Xy point = xy_along(center, xy_turned(xy_sub(xy_of(optic->points[i]), center), factor), 1);
        optic->points[i] = (Vec2){rounded(point.x, grain / 100), rounded(point.y, grain / 100)};
    }
}

void optic_turn(Optic *optic, double degrees, double grain) {
    warp_points(optic, xy_toward(degrees), grain);
    if (!optic->points && has_field(optic, FIELD_ANGLE))
        optic->values[FIELD_ANGLE] = rounded(remainder((double)optic->values[FIELD_ANGLE] + degrees, 360), 0.01);
}

/* Rounding must not make a sharp-edged lens impossible. */
void optic_resize(Optic *optic, double factor, double grain) {
    warp_points(optic, (Xy){factor, 0}, grain);
    for (const Field *field = OPTIC_KINDS[optic->kind].fields; *field && !optic->points; field++)
        if (field_is_length(*field) || (*field == FIELD_SPREAD && optic->kind == OPTIC_CONE))
            optic->values[*field] = to_four_digits((double)optic->values[*field] * factor);
    Error ignored;
    if (optic->kind == OPTIC_LENS && !optic_check(optic, &ignored))
        optic->values[FIELD_THICKNESS] = to_four_digits((double)lens_fitting_thickness(optic));
}

double optic_get(const Optic *optic, Field field) {
    if (field == FIELD_GLASS)
        return (double)optic_glass(optic);
    if (!optic->points || field > FIELD_LENGTH)
        return (double)optic->values[field];
    const Xy side = xy_sub(xy_of(optic->points[1]), xy_of(optic->points[0]));
    return field == FIELD_X       ? optic_center(optic).x
           : field == FIELD_Y     ? optic_center(optic).y
           : field == FIELD_ANGLE ? xy_degrees(side)
                                  : xy_length(side);
}

void optic_set(Optic *optic, Field field, double value, double grain) {
    const double before = optic_get(optic, field);
    if (field == FIELD_GLASS) {
        optic->values[FIELD_IOR] = GLASSES[(size_t)value].ior;
        optic->values[FIELD_ABBE] = GLASSES[(size_t)value].abbe;
    } else if (!optic->points || field > FIELD_LENGTH) {
        optic->values[field] = (float)min_d(max_d(value, -1e30), 1e30);
    } else if (field == FIELD_ANGLE) {
        optic_turn(optic, value - before, grain);
    } else if (field == FIELD_LENGTH) {
        optic_resize(optic, value / before, grain);
    } else {
        optic_move(optic, 0, field == FIELD_X ? (Xy){value - before, 0} : (Xy){0, value - before}, grain / 100);
    }
    Error ignored; /* a change of a lens's shape brings its thickness along */
    if (field >= FIELD_DIAMETER && field <= FIELD_BACK && field != FIELD_THICKNESS && !optic_check(optic, &ignored))
        optic->values[FIELD_THICKNESS] = to_four_digits((double)lens_fitting_thickness(optic));
}

/* A face goes by its curvature, and so passes from convex through flat to concave. */
static double nudged_radius(const Optic *lens, double radius, double notches) {
    const double diameter = (double)lens->values[FIELD_DIAMETER];
    const double curvature = (double)rounded((radius == 0 ? 0 : diameter / radius) + notches / 20, 0.005);
    return curvature == 0 ? 0 : (double)to_four_digits(diameter / min_d(max_d(curvature, -1.995), 1.995));
}

void optic_nudge(Optic *optic, Field field, double notches, double length, double grain) {
    static const double STEPS[FIELD_COUNT] = {
        [FIELD_ANGLE] = 1,        [FIELD_SPREAD] = 2,    [FIELD_APEX] = 1,      [FIELD_WAVELENGTH] = 5,
        [FIELD_IOR] = 0.01,       [FIELD_ABBE] = 2,      [FIELD_ABSORB] = 0.05, [FIELD_REFLECT] = 0.05,
        [FIELD_ROUGHNESS] = 0.02, [FIELD_EXPOSURE] = 0.5};
    const Word *word = &WORDS[field_word(optic->kind, field)];
    const double value = optic_get(optic, field);
    const double choices = field == FIELD_GLASS ? GLASS_COUNT : SPECTRUM_KIND_COUNT;
    double next = (double)to_four_digits(
        value * pow(field_is_length(field) || field == FIELD_TEMPERATURE ? 1.05 : 1.25, notches));
    if (field == FIELD_GLASS || field == FIELD_SPECTRUM)
        next = notches > 0 ? (value + 1 < choices ? value + 1 : 0) : (value > 0 ? value : choices) - 1;
    else if (field == FIELD_FRONT || field == FIELD_BACK)
        next = nudged_radius(optic, value, notches);
    else if (field <= FIELD_Y)
        next = (double)rounded(value + notches * length, grain);
    else if (STEPS[field] > 0)
        next = (double)rounded(value + notches * STEPS[field], grain_below(STEPS[field]) / 100);
    else if (field >= FIELD_BOUNCES)
        next = notches > 0 ? max_d(round(next), value + 1) : min_d(round(next), value - 1);
    else if (value == 0 && notches > 0)
        next = field == FIELD_GRID ? 5 * length : 0.01;
    optic_set(optic, field, word->kind == VALUE_TEXT ? next : min_d(max_d(next, (double)word->low), (double)word->high),
              grain);
}
