#include "optics/ray_path.h"

#include "base/random.h"

static const double FAR = 1e6; /* widths of the scene */

/* A number in [0, 1) that makes one choice after another, as an arithmetic decoder does. So rays that are spread evenly
 * over it split at a mirror in just its proportion. */
typedef struct SampleReuse {
    double value;
    double stretch; /* how much of its precision is used up */
    Random random;
} SampleReuse;

typedef struct RayState {
    Xy origin, direction;
    double nm;
    SampleReuse chance;
    size_t depth;
    uint16_t inside[OPTICS_MAX_COUNT + 1]; /* the solids round it; there is room for all that a scene may have */
} RayState;

/* Ray n draws its four numbers as the fractional parts of n times four steps. */
typedef struct RaySampling {
    uint64_t steps[4];
    WavelengthSample (*sample_spectrum)(const Spectrum *spectrum, float chance);
} RaySampling;

/* Roberts's R4 sequence, which is even in all four together: steps of 1 / g^k, where g^5 = g + 1. */
static const RaySampling FOR_PICTURES = {
    {0xDB4F0B9175AE2165U, 0xBBE0563303A4615FU, 0xA0F2EC75A1FE1575U, 0x89E182857D9ED689U}, spectrum_sample};

/* For a sequence along a single axis, the golden ratio and the roots of 2, 3 and 7 are more even than R4. */
static const RaySampling FOR_PLOTS = {
    {0x9E3779B97F4A7C15U, 0x6A09E667F3BCC909U, 0xBB67AE8584CAA73BU, 0xA54FF53A5F1D36F1U}, spectrum_sample_by_power};

static double even_number(const RaySampling *sampling, uint64_t number, int dimension) {
    return (double)((number * sampling->steps[dimension] + (UINT64_C(1) << 63)) >> 11) * 0x1p-53;
}

static bool happens(SampleReuse *chance, double probability) {
    if (probability <= 0 || probability >= 1)
        return probability > 0;
    if (chance->stretch > 1e9)
        *chance =
            (SampleReuse){random_bits(&chance->random) * 0x1p-32, 1e3, {chance->random.seed + 1, chance->random.drawn}};
    const bool yes = chance->value < probability;
    const double factor = 1 / (yes ? probability : 1 - probability);
    chance->value = (yes ? chance->value : chance->value - probability) * factor;
    chance->stretch *= factor;
    return yes;
}

static void set_inside(RayState *ray, size_t body, bool is_inside) {
    size_t slot = 0;
    while (slot < ray->depth && ray->inside[slot] != body)
        slot++;
    if (is_inside && slot == ray->depth)
        ray->inside[ray->depth++] = (uint16_t)body;
    else if (!is_inside && slot < ray->depth)
        ray->inside[slot] = ray->inside[--ray->depth];
}

static double index_around(const OpticalSystem *optics, const RayState *ray) {
    const Body *smallest = NULL;
    for (size_t i = 0; i < ray->depth; i++) {
        const Body *body = &optics->bodies.items[ray->inside[i]];
        smallest = !smallest || body_bulk(body) < body_bulk(smallest) ? body : smallest;
    }
    return smallest ? body_index(smallest, ray->nm) : 1;
}

static const Lamp *pick_lamp(const OpticalSystem *optics, double *chance) {
    const Lamp *lamps = optics->lamps.items;
    size_t low = 0;
    for (size_t high = optics->lamps.count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(lamps[middle].cdf <= *chance ? &low : &high) = middle;
    }
    *chance = (*chance - lamps[low].cdf) / ((low + 1 < optics->lamps.count ? lamps[low + 1].cdf : 1) - lamps[low].cdf);
    return &lamps[low];
}

static WavelengthSample emit(const OpticalSystem *optics, uint64_t number, const RaySampling *sampling, RayState *ray) {
    double first = even_number(sampling, number, 0);
    const Lamp *lamp = pick_lamp(optics, &first);
    const Optic *optic = lamp->optic;
    const bool has_width = optic->kind == OPTIC_BEAM || optic->kind == OPTIC_AREA;
    const double turn = (has_width ? even_number(sampling, number, 3) : first) - 0.5;
    const double spread = optic->kind == OPTIC_POINT ? 360 : (double)optic->values[FIELD_SPREAD];
    const Xy slant = optic->kind == OPTIC_AREA ? (Xy){sqrt(1 - 4 * turn * turn), 2 * turn} /* Lambert's law */
                     : spread > 0              ? xy_toward(turn * spread)
                                               : (Xy){1, 0};
    const WavelengthSample tint = sampling->sample_spectrum(&lamp->spectrum, (float)even_number(sampling, number, 1));
    ray->origin = xy_along(lamp->position, xy_left(lamp->direction),
                           has_width ? (first - 0.5) * (double)optic->values[FIELD_WIDTH] : 0);
    ray->direction = xy_turned(lamp->direction, slant);
    ray->nm = (double)tint.nm;
    ray->chance = (SampleReuse){even_number(sampling, number, 2), 1, {hash_mix((uint32_t)number), 0}};
    ray->depth = 0;
    const Xy start = xy_along(ray->origin, ray->direction, optics->tree.touch); /* it may stand on a surface */
    for (size_t i = 0; lamp->may_be_inside && i < optics->bodies.count; i++)
        if (body_holds(optics, &optics->bodies.items[i], start))
            set_inside(ray, i, true);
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

static void cross_surfaces(const OpticalSystem *optics, const Contacts *contacts, Xy heading, RayState *ray) {
    for (size_t i = 0; i < contacts->count; i++) {
        const Curve *curve = contacts->curves[i];
        if (optics->bodies.items[curve->optic].is_solid)
            set_inside(ray, curve->optic, xy_dot(curve_outward(curve, ray->origin), heading) < 0);
    }
}

/* Snell's law and Fresnel's equations, unpolarised. `normal` faces the ray. False if it is reflected instead. */
static bool refract(RayState *ray, Xy normal, double ratio) {
    const double cos_in = -xy_dot(ray->direction, normal);
    const double sin2_out = ratio * ratio * (1 - cos_in * cos_in);
    if (ratio == 1 || sin2_out >= 1)
        return ratio == 1;
    const double cos_out = sqrt(1 - sin2_out);
    const double s_wave = (ratio * cos_in - cos_out) / (ratio * cos_in + cos_out);
    const double p_wave = (cos_in - ratio * cos_out) / (cos_in + ratio * cos_out);
    if (happens(&ray->chance, (s_wave * s_wave + p_wave * p_wave) / 2))
        return false;
    ray->direction = xy_along(xy_scale(ray->direction, ratio), normal, ratio * cos_in - cos_out);
    return true;
}

/* False if the ray is absorbed. */
static bool interact(const OpticalSystem *optics, const Contacts *contacts, RayState *ray) {
    float roughness = 0;
    bool passes = true;
    for (size_t i = 0; i < contacts->count; i++) {
        const Body *body = &optics->bodies.items[contacts->curves[i]->optic];
        if (i > 0 && contacts->curves[i]->optic == contacts->curves[i - 1]->optic) /* at its corner */
            continue;
        if (passes && happens(&ray->chance, (double)body->absorb))
            return false;
        passes = passes && !happens(&ray->chance, (double)body->reflect);
        roughness = max_f(roughness, body->roughness);
    }
    const Xy heading = ray->direction;
    Xy normal = curve_outward(contacts->curves[0], ray->origin);
    normal = xy_scale(normal, xy_dot(normal, heading) < 0 ? 1 : -1);
    if (passes) {
        const double before = index_around(optics, ray);
        cross_surfaces(optics, contacts, heading, ray);
        passes = refract(ray, normal, before / index_around(optics, ray));
    }
    if (!passes) {
        cross_surfaces(optics, contacts, xy_scale(heading, -1), ray);
        ray->direction = xy_along(heading, normal, -2 * xy_dot(heading, normal));
    }
    if (roughness > 0)
        ray->direction =
            roughened(ray->direction, xy_scale(normal, passes ? -1 : 1), (double)roughness, &ray->chance.random);
    return true;
}

static void trace(const OpticalSystem *optics, uint64_t number, const RaySampling *sampling, RayPath *path) {
    RayState ray;
    Contacts contacts;
    path->tint = emit(optics, number, sampling, &ray);
    path->points[0] = ray.origin;
    for (path->count = 1;;) {
        curve_tree_hit(&optics->tree, ray.origin, ray.direction, &contacts);
        ray.origin = xy_along(ray.origin, ray.direction, contacts.count ? contacts.distance : FAR * optics->size);
        path->points[path->count++] = ray.origin;
        path->end = contacts.count == 0               ? END_ESCAPED
                    : contacts.count == MOST_CONTACTS ? END_TOO_MANY_SURFACES
                                                      : END_ABSORBED;
        if (path->end != END_ABSORBED || !interact(optics, &contacts, &ray))
            return;
        path->end = END_OUT_OF_BOUNCES;
        if (path->count - 2 == optics->bounces)
            return;
    }
}

void ray_path_trace(const OpticalSystem *optics, uint64_t number, RayPath *path_out) {
    trace(optics, number, &FOR_PICTURES, path_out);
}

void ray_path_trace_by_power(const OpticalSystem *optics, uint64_t number, RayPath *path_out) {
    trace(optics, number, &FOR_PLOTS, path_out);
}
