#include "trace/kernel/lights.h"

#include "trace/kernel/sky.h"

/* A node takes over from its children between these distances, in its radii. It does so gradually, or it would show as
 * a ring. */
static const float NEAR_DISTANCE = 2.5F;
static const float FAR_DISTANCE = 3.5F;

/* Sums over lights, weighted by the luminance of the irradiance that each gives. */
typedef struct ClusterSums {
    Lanes3 position, normal;
    Lanes3 irradiance, direction;
    Lanes weight, distance, distance2, widening;
} ClusterSums;

static void add_node(const LightTree *tree, uint32_t index, Lanes share, ClusterSums *sums) {
    const LightNode *node = &tree->nodes[index];
    Lanes own_share = share;
    if (node->children) {
        const Lanes3 offset = lanes3_sub(lanes3_splat(node->light.position), sums->position);
        const Lanes radii2 = lanes3_dot(offset, offset) * (1 / max_f(square(node->radius), 1e-20F));
        own_share *= lanes_smoothstep(square(NEAR_DISTANCE), square(FAR_DISTANCE), radii2);
    }
    if (lanes_any(lanes_positive(own_share))) {
        const LightPacket light = sample_light(&node->light, sums->position, sums->position);
        const Lanes cosine = own_share * lanes_at_least(lanes3_dot(sums->normal, light.direction), 0);
        const Lanes weight = lanes3_luminance(light.irradiance) * cosine;
        sums->irradiance = lanes3_along(sums->irradiance, light.irradiance, cosine);
        sums->direction = lanes3_along(sums->direction, light.direction, weight);
        sums->weight += weight;
        sums->distance += weight * light.t_max;
        sums->distance2 += weight * light.t_max * light.t_max;
        sums->widening += weight * light.widening;
    }
    for (uint32_t child = 0; child < 2 && node->children && lanes_any(lanes_below(own_share, share)); child++)
        add_node(tree, node->children + child, share - own_share, sums);
}

/* Its shadow ray goes toward the middle of the light, and stops short by as much as the lights are scattered: what
 * stands among them could hide few of them. */
LightPacket sample_light_cluster(const LightTree *tree, uint32_t node, const Lanes3 *position, const Lanes3 *normal,
                                 LaneMask mask) {
    ClusterSums sums = {.position = *position, .normal = *normal};
    add_node(tree, node, lanes_either(mask, 1, 0), &sums);
    const Lanes scale = 1 / lanes_at_least(sums.weight, 1e-30F);
    const Lanes3 mean = lanes3_scale(sums.direction, scale);
    const Lanes3 direction = lanes3_normalize(mean);
    const Lanes scatter = lanes_saturate(1 - lanes3_dot(mean, direction)); /* a quarter of a disc's squared radius */
    const Lanes distance = sums.distance * scale;
    const Lanes deviation = lanes_sqrt(lanes_at_least(sums.distance2 * scale - distance * distance, 0));
    return (LightPacket){direction, distance * (1 - lanes_sqrt(scatter)) - deviation,
                         lanes3_scale(sums.irradiance, 1 / lanes_at_least(lanes3_dot(*normal, direction), 1e-6F)),
                         lanes_splat(0), sums.widening * scale + scatter};
}

/* Finds the step of each lane's running sum that holds that share of it, and leaves in `share` how far into the step it
 * is. */
static LaneInts find_step(const float *cdf, LaneInts first, int count, Lanes *share, Lanes *size_out) {
    const Lanes wanted = lanes_min(*share, lanes_splat(1 - 0x1p-22F)) * lanes_gather(cdf, first + count);
    const LaneInts step = lanes_search(cdf, first, 1, (size_t)count, wanted);
    const Lanes low = lanes_gather(cdf, first + step);
    *size_out = lanes_gather(cdf, first + step + 1) - low;
    *share = lanes_saturate((wanted - low) / *size_out);
    return step;
}

static inline Lanes row_height(const EnvironmentDistribution *peaks, LaneInts row) {
    return lanes_sin_turns(0.25F - lanes_from_ints(row) * (0.5F / (float)peaks->rows));
}

LightPacket sample_environment(const TraceScene *world, Lanes2 at) {
    const EnvironmentDistribution *peaks = &world->environment;
    Lanes excess;
    const LaneInts row = find_step(peaks->row_cdf, ints_splat(0), peaks->rows, &at.y, &excess);
    const LaneInts column = find_step(peaks->cdf, row * (peaks->columns + 1), peaks->columns, &at.x, &excess);
    const Lanes height = lanes_lerp(row_height(peaks, row), row_height(peaks, row + 1), at.y);
    const Lanes2 ring = lanes_on_circle(lanes_sqrt(lanes_at_least(1 - height * height, 0)),
                                        (lanes_from_ints(column) + at.x) / (float)peaks->columns - 0.5F);
    const Lanes3 direction = {ring.y, height, -ring.x};
    const Lanes pdf = excess / peaks->excess;
    const Lanes3 radiance = sky_radiance(&world->scene->sky, world->noise, &direction, lanes_splat(0), ~lanes_none());
    return (LightPacket){direction, lanes_splat(RAY_T_MAX),
                         lanes3_where(lanes_positive(pdf), lanes3_scale(radiance, 1 / pdf)), pdf, lanes_splat(0)};
}

Lanes environment_pdf(const EnvironmentDistribution *peaks, const Lanes3 *direction) {
    if (peaks->rows == 0)
        return lanes_splat(0);
    const Lanes2 place = panorama_place(*direction);
    const LaneInts column =
        ints_clamp(ints_from_lanes(place.x * (float)peaks->columns), 0, ints_splat(peaks->columns - 1));
    const LaneInts row = ints_clamp(ints_from_lanes(place.y * (float)peaks->rows), 0, ints_splat(peaks->rows - 1));
    const LaneInts cell = row * (peaks->columns + 1) + column;
    return (lanes_gather(peaks->cdf, cell + 1) - lanes_gather(peaks->cdf, cell)) / peaks->excess;
}
