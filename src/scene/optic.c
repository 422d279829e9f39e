#include "scene/optic.h"

#include <stdlib.h>

#define PLACE FIELD_X, FIELD_Y, FIELD_ANGLE
#define LIGHT FIELD_BRIGHTNESS, FIELD_SPECTRUM, FIELD_WAVELENGTH, FIELD_TEMPERATURE
#define SURFACE FIELD_ABSORB, FIELD_REFLECT, FIELD_ROUGHNESS
#define SOLID FIELD_GLASS, FIELD_IOR, FIELD_ABBE, SURFACE

const KindSpec OPTIC_KINDS[OPTIC_KIND_COUNT] = {
    [OPTIC_POINT] = {WORD_POINT_2D, {FIELD_X, FIELD_Y, LIGHT}},
    [OPTIC_CONE] = {WORD_CONE, {PLACE, FIELD_SPREAD, LIGHT}},
    [OPTIC_BEAM] = {WORD_BEAM, {PLACE, FIELD_WIDTH, FIELD_SPREAD, LIGHT}},
    [OPTIC_LASER] = {WORD_LASER, {PLACE, LIGHT}},
    [OPTIC_AREA] = {WORD_AREA, {PLACE, FIELD_WIDTH, LIGHT}},
    [OPTIC_LINE] = {WORD_LINE, {PLACE, FIELD_LENGTH, SURFACE}},
    [OPTIC_DETECTOR] = {WORD_DETECTOR, {PLACE, FIELD_LENGTH, FIELD_ABSORB}},
    [OPTIC_RULER] = {WORD_RULER, {PLACE, FIELD_LENGTH}},
    [OPTIC_ARC] = {WORD_ARC, {PLACE, FIELD_RADIUS, FIELD_SPREAD, SURFACE}},
    [OPTIC_CIRCLE] = {WORD_CIRCLE, {FIELD_X, FIELD_Y, FIELD_RADIUS, SOLID}},
    [OPTIC_BOX] = {WORD_BOX, {PLACE, FIELD_WIDTH, FIELD_HEIGHT, SOLID}},
    [OPTIC_PRISM] = {WORD_PRISM, {PLACE, FIELD_SIDE, FIELD_APEX, SOLID}},
    [OPTIC_POLYGON] = {WORD_POLYGON, {PLACE, FIELD_LENGTH, SOLID}},
    [OPTIC_LENS] = {WORD_LENS, {PLACE, FIELD_DIAMETER, FIELD_THICKNESS, FIELD_FRONT, FIELD_BACK, SOLID}},
    [OPTIC_SETTINGS] = {WORD_OPTICS,
                        {FIELD_X, FIELD_Y, FIELD_WIDTH, FIELD_GRID, FIELD_EXPOSURE, FIELD_BOUNCES, FIELD_RAYS}},
};

const char *const SPECTRUM_NAMES[SPECTRUM_KIND_COUNT] = {"white",  "single", "black_body", "hydrogen",
                                                         "helium", "neon",   "sodium",     "mercury"};

/* The flints are Schott's F2 and SF11. */
const NamedGlass GLASSES[GLASS_COUNT] = {{"air", 1, 0},
                                         {"water", 1.333F, 55.7F},
                                         {"quartz", 1.4585F, 67.8F},
                                         {"acrylic", 1.4918F, 57.4F},
                                         {"bk7", 1.5168F, 64.17F},
                                         {"flint", 1.62F, 36.37F},
                                         {"sapphire", 1.7682F, 72.2F},
                                         {"dense_flint", 1.7847F, 25.76F},
                                         {"diamond", 2.4175F, 55.3F}};

WordId field_word(OpticKind kind, Field field) {
    static const WordId OF_FIELD[FIELD_COUNT] = {[FIELD_ANGLE] = WORD_ANGLE,
                                                 [FIELD_LENGTH] = WORD_SIDE,
                                                 [FIELD_WIDTH] = WORD_WIDTH_2D,
                                                 [FIELD_HEIGHT] = WORD_HEIGHT_2D,
                                                 [FIELD_RADIUS] = WORD_RADIUS_2D,
                                                 [FIELD_SIDE] = WORD_SIDE,
                                                 [FIELD_DIAMETER] = WORD_DIAMETER,
                                                 [FIELD_THICKNESS] = WORD_THICKNESS,
                                                 [FIELD_FRONT] = WORD_FRONT,
                                                 [FIELD_BACK] = WORD_BACK,
                                                 [FIELD_SPREAD] = WORD_SPREAD,
                                                 [FIELD_APEX] = WORD_APEX,
                                                 [FIELD_BRIGHTNESS] = WORD_BRIGHTNESS,
                                                 [FIELD_SPECTRUM] = WORD_SPECTRUM,
                                                 [FIELD_WAVELENGTH] = WORD_WAVELENGTH,
                                                 [FIELD_TEMPERATURE] = WORD_TEMPERATURE,
                                                 [FIELD_GLASS] = WORD_GLASS_2D,
                                                 [FIELD_IOR] = WORD_IOR,
                                                 [FIELD_ABBE] = WORD_ABBE,
                                                 [FIELD_ABSORB] = WORD_ABSORB,
                                                 [FIELD_REFLECT] = WORD_REFLECT_2D,
                                                 [FIELD_ROUGHNESS] = WORD_ROUGHNESS,
                                                 [FIELD_GRID] = WORD_GRID_2D,
                                                 [FIELD_EXPOSURE] = WORD_EXPOSURE,
                                                 [FIELD_BOUNCES] = WORD_BOUNCES,
                                                 [FIELD_RAYS] = WORD_RAYS};
    return field != FIELD_X && field != FIELD_Y ? OF_FIELD[field]
           : kind <= OPTIC_AREA                 ? WORD_POSITION_2D
                                                : WORD_CENTER_2D;
}

Optic optic_default(OpticKind kind) {
    return (Optic){.kind = kind,
                   .values = {[FIELD_WIDTH] = kind == OPTIC_SETTINGS ? 4
                                              : kind == OPTIC_BOX    ? 1
                                                                     : 0.25F,
                              [FIELD_HEIGHT] = 1,
                              [FIELD_RADIUS] = 0.5F,
                              [FIELD_SIDE] = 1,
                              [FIELD_DIAMETER] = 1,
                              [FIELD_SPREAD] = kind == OPTIC_CONE  ? 30
                                               : kind == OPTIC_ARC ? 90
                                                                   : 0,
                              [FIELD_APEX] = 60,
                              [FIELD_BRIGHTNESS] = 1,
                              [FIELD_WAVELENGTH] = 532,
                              [FIELD_TEMPERATURE] = 3000,
                              [FIELD_IOR] = 1.5F,
                              [FIELD_ABSORB] = kind == OPTIC_DETECTOR ? 1 : 0,
                              [FIELD_BOUNCES] = 32,
                              [FIELD_RAYS] = 1e6F}};
}

/* How much thicker the two faces make the middle than the rim. */
static double lens_swell(const Optic *lens) {
    const double half = (double)lens->values[FIELD_DIAMETER] / 2;
    double swell = 0;
    for (Field face = FIELD_FRONT; face <= FIELD_BACK; face++) {
        const double radius = (double)lens->values[face];
        swell += radius == 0
                     ? 0
                     : copysign(half * half / (fabs(radius) + sqrt(fmax(radius * radius - half * half, 0))), radius);
    }
    return swell;
}

float lens_fitting_thickness(const Optic *lens) {
    return (float)fmax(lens_swell(lens), 0) + lens->values[FIELD_DIAMETER] / 25;
}

bool optic_uses(const Optic *optic, Field field) {
    const SpectrumKind spectrum = (SpectrumKind)optic->values[FIELD_SPECTRUM];
    return (field != FIELD_WAVELENGTH || spectrum == SPECTRUM_SINGLE) &&
           (field != FIELD_TEMPERATURE || spectrum == SPECTRUM_BLACK_BODY);
}

size_t optic_glass(const Optic *optic) {
    size_t glass = 0;
    while (glass < GLASS_COUNT &&
           (GLASSES[glass].ior != optic->values[FIELD_IOR] || GLASSES[glass].abbe != optic->values[FIELD_ABBE]))
        glass++;
    return glass;
}

static bool check_lens(const Optic *lens, Error *error) {
    const double half = (double)lens->values[FIELD_DIAMETER] / 2;
    for (Field face = FIELD_FRONT; face <= FIELD_BACK; face++)
        if (lens->values[face] != 0 && fabs((double)lens->values[face]) < half)
            return FAIL(error, "impossible lens: its '%s' radius of %g is less than half its diameter, %g",
                        WORDS[field_word(OPTIC_LENS, face)].name, (double)lens->values[face], half);
    return (double)lens->values[FIELD_THICKNESS] >= lens_swell(lens) * (1 - 1e-6) ||
           FAIL(error, "impossible lens: its faces cross, unless its 'thickness' is at least %g", lens_swell(lens));
}

static double turn_of(Vec2 a, Vec2 b, Vec2 c) {
    return ((double)b.x - (double)a.x) * ((double)c.y - (double)a.y) -
           ((double)b.y - (double)a.y) * ((double)c.x - (double)a.x);
}

static bool sides_meet(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    return min_f(a.x, b.x) <= max_f(c.x, d.x) && min_f(c.x, d.x) <= max_f(a.x, b.x) &&
           min_f(a.y, b.y) <= max_f(c.y, d.y) && min_f(c.y, d.y) <= max_f(a.y, b.y) &&
           turn_of(a, b, c) * turn_of(a, b, d) <= 0 && turn_of(c, d, a) * turn_of(c, d, b) <= 0;
}

static bool check_points(const Optic *optic, Error *error) {
    const Vec2 *points = optic->points;
    const size_t count = optic->point_count;
    for (size_t i = 0; i < count; i++) {
        const Vec2 next = points[(i + 1) % count];
        if (!(max_f(fabsf(points[i].x), fabsf(points[i].y)) <= OPTICS_MAX_NUMBER))
            return FAIL(error, "a point is beyond the limit of %g", (double)OPTICS_MAX_NUMBER);
        if (points[i].x == next.x && points[i].y == next.y)
            return FAIL(error, "two points in a row are both at %g %g", (double)next.x, (double)next.y);
        for (size_t k = i + 2; k < count - (i == 0); k++)
            if (sides_meet(points[i], next, points[k], points[(k + 1) % count]))
                return FAIL(error, "the polygon crosses itself, at the sides after points %zu and %zu", i + 1, k + 1);
    }
    return count != 3 || turn_of(points[0], points[1], points[2]) != 0 ||
           FAIL(error, "the polygon's points are all in a line");
}

bool optic_check(const Optic *optic, Error *error) {
    for (const Field *field = OPTIC_KINDS[optic->kind].fields; *field; field++) {
        const Word *word = &WORDS[field_word(optic->kind, *field)];
        const float value = optic->values[*field];
        if (word->kind != VALUE_TEXT && *field != FIELD_LENGTH && !(value >= word->low && value <= word->high))
            return FAIL(error, "'%s' goes from %g to %g", word->name, (double)word->low, (double)word->high);
        if (*field >= FIELD_BOUNCES && value != floorf(value))
            return FAIL(error, "expected a whole number for '%s'", word->name);
    }
    if (optic->values[FIELD_ABBE] > 0 && optic->values[FIELD_ABBE] < 2)
        return FAIL(error, "'abbe' is at least 2, or 0 for no dispersion");
    if (optic->kind == OPTIC_ARC && optic->values[FIELD_SPREAD] < 1e-3F)
        return FAIL(error, "an arc needs a 'spread' of at least 0.001");
    return optic->kind == OPTIC_LENS ? check_lens(optic, error) : check_points(optic, error);
}

bool optic_copy(const Optic *optic, Optic *copy_out) {
    Vec2 *points = optic->points ? malloc(optic->point_count * sizeof *points) : NULL;
    if (points)
        memcpy(points, optic->points, optic->point_count * sizeof *points);
    *copy_out = *optic;
    copy_out->points = points;
    return points || !optic->points;
}

size_t setup_settings_index(const Setup *setup) {
    size_t index = 0;
    while (setup->optics.items[index].kind != OPTIC_SETTINGS)
        index++;
    return index;
}

void setup_free(Setup *setup) {
    for (size_t i = 0; i < setup->optics.count; i++)
        free(setup->optics.items[i].points);
    ARRAY_FREE(setup->optics);
    arena_free(&setup->arena);
}
