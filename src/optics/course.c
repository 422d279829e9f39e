#include "optics/course.h"

#include "base/random.h"

enum { MOST_NESTED = 16 };

static const double FAR = 1e6; /* widths of the scene */

/* A number in [0, 1) that makes one choice after another, as an arithmetic decoder does. So rays that are spread evenly
 * over it split at a mirror in just its proportion. */
typedef struct Chance {
    double value;
    double stretch; /* how much of its precision is used up */
    Random random;
} Chance;

typedef struct Flight {
    Xy origin, direction;
    double nm;
    Chance chance;
    size_t depth;
    const Body *inside[MOST_NESTED];
} Flight;

/* Roberts's R4 sequence: steps of 1 / g^k, where g^5 = g + 1. */
static double even_number(uint64_t number, int dimension) {
    static const uint64_t STEPS[] = {0xDB4F0B9175AE2165U, 0xBBE0563303A4615FU, 0xA0F2EC75A1FE1575U,
                                     0x89E182857D9ED689U};
    return (double)((number * STEPS[dimension] + (UINT64_C(1) << 63)) >> 11) * 0x1p-53;
}

static bool happens(Chance *chance, double probability) {
    if (probability <= 0 || probability >= 1)
        return probability > 0;
    if (chance->stretch > 1e9)
        *chance =
            (Chance){random_bits(&chance->random) * 0x1p-32, 1e3, {chance->random.seed + 1, chance->random.drawn}};
    const bool yes = chance->value < probability;
    const double factor = 1 / (yes ? probability : 1 - probability);
    chance->value = (yes ? chance->value : chance->value - probability) * factor;
    chance->stretch *= factor;
    return yes;
}

static void set_inside(Flight *flight, const Body *body, bool is_inside) {
    size_t slot = 0;
    while (slot < flight->depth && flight->inside[slot] != body)
        slot++;
    if (is_inside && slot == flight->depth && slot < MOST_NESTED)
        flight->inside[flight->depth++] = body;
    else if (!is_inside && slot < flight->depth)
        flight->inside[slot] = flight->inside[--flight->depth];
}

static double index_around(const Flight *flight) {
    const Body *smallest = NULL;
    for (size_t i = 0; i < flight->depth; i++)
        if (!smallest || body_bulk(flight->inside[i]) < body_bulk(smallest))
            smallest = flight->inside[i];
    return smallest ? body_index(smallest, flight->nm) : 1;
}

static const Lamp *pick_lamp(const Apparatus *apparatus, double *chance) {
    const Lamp *lamps = apparatus->lamps.items;
    size_t low = 0;
    for (size_t high = apparatus->lamps.count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(lamps[middle].below <= *chance ? &low : &high) = middle;
    }
    *chance = (*chance - lamps[low].below) /
              ((low + 1 < apparatus->lamps.count ? lamps[low + 1].below : 1) - lamps[low].below);
    return &lamps[low];
}

static Tint emit(const Apparatus *apparatus, uint64_t number, Flight *flight) {
    double first = even_number(number, 0);
    const Lamp *lamp = pick_lamp(apparatus, &first);
    const Optic *optic = lamp->optic;
    const bool has_width = optic->kind == OPTIC_BEAM || optic->kind == OPTIC_AREA;
    const double turn = (has_width ? even_number(number, 3) : first) - 0.5;
    const double spread = optic->kind == OPTIC_POINT ? 360 : (double)optic->values[FIELD_SPREAD];
    const Xy slant = optic->kind == OPTIC_AREA ? (Xy){sqrt(1 - 4 * turn * turn), 2 * turn} /* Lambert's law */
                     : spread > 0              ? xy_toward(turn * spread)
                                               : (Xy){1, 0};
    const Tint tint = spectrum_pick(&lamp->spectrum, (float)even_number(number, 1));
    flight->origin = xy_along(lamp->position, xy_left(lamp->direction),
                              has_width ? (first - 0.5) * (double)optic->values[FIELD_WIDTH] : 0);
    flight->direction = xy_turned(lamp->direction, slant);
    flight->nm = (double)tint.nm;
    flight->chance = (Chance){even_number(number, 2), 1, {hash_mix((uint32_t)number), 0}};
    flight->depth = 0;
    const Xy start = xy_along(flight->origin, flight->direction, apparatus->tree.touch); /* it may stand on a surface */
    for (size_t i = 0; lamp->may_be_inside && i < apparatus->bodies.count; i++)
        if (body_holds(apparatus, &apparatus->bodies.items[i], start))
            set_inside(flight, &apparatus->bodies.items[i], true);
    return tint;
}

/* `side` is the normal on the side that the ray leaves by. */
static Xy roughened(Xy direction, Xy side, double roughness, Random *random) {
    for (;;) { /* at least 47% of the tries are taken */
        const double size = sqrt(-2 * log(1 - (double)unit_from_bits(random_bits(random)))); /* Box and Muller */
        const double noise = 90 * roughness * size * cos(2 * M_PI * (double)unit_from_bits(random_bits(random)));
        const double from_normal = xy_degrees((Xy){fabs(xy_dot(side, direction)), xy_cross(side, direction)}) + noise;
        if (fabs(from_normal) < 90)
            return xy_turned(side, xy_toward(from_normal));
    }
}

static void cross_surfaces(const Apparatus *apparatus, const Contacts *contacts, Xy heading, Flight *flight) {
    for (size_t i = 0; i < contacts->count; i++) {
        const Body *body = &apparatus->bodies.items[contacts->curves[i]->optic];
        if (body->is_solid)
            set_inside(flight, body, xy_dot(curve_outward(contacts->curves[i], flight->origin), heading) < 0);
    }
}

/* Snell's law and Fresnel's equations, unpolarised. `normal` faces the ray. False if it is reflected instead. */
static bool refract(Flight *flight, Xy normal, double ratio) {
    const double cos_in = -xy_dot(flight->direction, normal);
    const double sin2_out = ratio * ratio * (1 - cos_in * cos_in);
    if (ratio == 1 || sin2_out >= 1)
        return ratio == 1;
    const double cos_out = sqrt(1 - sin2_out);
    const double s_wave = (ratio * cos_in - cos_out) / (ratio * cos_in + cos_out);
    const double p_wave = (cos_in - ratio * cos_out) / (cos_in + ratio * cos_out);
    if (happens(&flight->chance, (s_wave * s_wave + p_wave * p_wave) / 2))
        return false;
    flight->direction = xy_along(xy_scale(flight->direction, ratio), normal, ratio * cos_in - cos_out);
    return true;
}

/* False if the ray is absorbed. */
static bool interact(const Apparatus *apparatus, const Contacts *contacts, Flight *flight) {
    float roughness = 0;
    bool passes = true;
    for (size_t i = 0; i < contacts->count; i++) {
        const Body *body = &apparatus->bodies.items[contacts->curves[i]->optic];
        if (i > 0 && contacts->curves[i]->optic == contacts->curves[i - 1]->optic) /* at its corner */
            continue;
        if (passes && happens(&flight->chance, (double)body->absorb))
            return false;
        passes = passes && !happens(&flight->chance, (double)body->reflect);
        roughness = max_f(roughness, body->roughness);
    }
    const Xy heading = flight->direction;
    Xy normal = curve_outward(contacts->curves[0], flight->origin);
    normal = xy_scale(normal, xy_dot(normal, heading) < 0 ? 1 : -1);
    if (passes) {
        const double before = index_around(flight);
        cross_surfaces(apparatus, contacts, heading, flight);
        passes = refract(flight, normal, before / index_around(flight));
    }
    if (!passes) {
        cross_surfaces(apparatus, contacts, xy_scale(heading, -1), flight);
        flight->direction = xy_along(heading, normal, -2 * xy_dot(heading, normal));
    }
    if (roughness > 0)
        flight->direction =
            roughened(flight->direction, xy_scale(normal, passes ? -1 : 1), (double)roughness, &flight->chance.random);
    return true;
}

void course_trace(const Apparatus *apparatus, uint64_t number, Course *course_out) {
    Flight flight;
    Course *course = course_out;
    course->tint = emit(apparatus, number, &flight);
    course->points[0] = flight.origin;
    for (course->count = 1;;) {
        const Contacts contacts = curve_tree_hit(&apparatus->tree, flight.origin, flight.direction);
        flight.origin =
            xy_along(flight.origin, flight.direction, contacts.count ? contacts.distance : FAR * apparatus->size);
        course->points[course->count++] = flight.origin;
        course->fate = contacts.count == 0 ? FATE_ESCAPED : FATE_ABSORBED;
        if (contacts.count == 0 || !interact(apparatus, &contacts, &flight))
            return;
        course->fate = FATE_OUT_OF_BOUNCES;
        if (course->count - 2 == apparatus->bounces)
            return;
    }
}
