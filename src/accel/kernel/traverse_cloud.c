/* Rays in a cloud's tree, one at a time, with a box or a ball in each lane. Near the leaves a box is a few pixels
 * wide, so rays would share little. */
#include "accel/kernel/children.h"

/* A place on the stack is how many levels lie below it, which is 0 for a leaf, and its index among its like. */
enum { HEIGHT_SHIFT = 27, INDEX_MASK = (1 << HEIGHT_SHIFT) - 1 };

typedef struct CloudRay {
    const RayStream *stream;
    const CloudTree *tree;
    const LevelOfDetail *detail;
    size_t slot; /* in the batch */
    Ray ray;
    BoxTestRay box_ray;
} CloudRay;

/* `u` is the radius of a box that stands for its points, and else 0. */
static void record_hit(CloudRay *cloud_ray, float distance, size_t point, float box_radius) {
    RayBatch *hits = cloud_ray->stream->hits;
    const size_t ray = cloud_ray->slot;
    cloud_ray->box_ray.t_max = hits->distance[ray] = cloud_ray->stream->query == QUERY_ANY ? -1 : distance;
    hits->instance[ray] = cloud_ray->stream->instance;
    hits->triangle[ray] = (uint32_t)min_size(point, cloud_ray->tree->count - 1);
    hits->u[ray] = box_radius;
    hits->v[ray] = 0;
}

KERNEL_INLINE void test_balls(CloudRay *cloud_ray, size_t leaf) {
    const CloudTree *tree = cloud_ray->tree;
    const Lanes3 origin = lanes3_splat(cloud_ray->ray.origin);
    const Lanes3 direction = lanes3_splat(cloud_ray->ray.direction);
    for (size_t start = leaf * CLOUD_LEAF_POINTS; start < (leaf + 1) * CLOUD_LEAF_POINTS; start += LANE_COUNT) {
        const size_t first = min_size(start, tree->count - LANE_COUNT);
        float axes[3][LANE_COUNT];
        for (size_t lane = 0; lane < LANE_COUNT; lane++)
            for (int axis = 0; axis < 3; axis++)
                axes[axis][lane] = vec3_axis(tree->positions[first + lane], axis);
        const Lanes3 centers = {lanes_load(axes[0]), lanes_load(axes[1]), lanes_load(axes[2])};
        const Lanes found = intersect_ball(origin, direction, centers, 1 / lanes_load(&tree->radii[first]));
        const LaneMask counts = (found > 0) & (found < cloud_ray->box_ray.t_max);
        if (!lanes_bits(counts))
            continue;
        const float nearest = lanes_least(lanes_select(counts, found, lanes_splat(INFINITY)));
        record_hit(cloud_ray, nearest, first + (size_t)__builtin_ctz(lanes_bits(found == nearest)), 0);
    }
}

/* Takes out of the keys the children that are too small to look into, and hits the nearest of them. Like a ball, such a
 * box is not there from inside. */
KERNEL_INLINE void hit_small_boxes(CloudRay *cloud_ray, const CloudNode *node, size_t first_point, uint32_t child_bits,
                                   SortKeys *keys) {
    const LevelOfDetail *detail = cloud_ray->detail;
    for (int part = 0; part < PARTS; part++) {
        Lanes size = lanes_splat(0);
        Lanes distance2 = size;
        for (int axis = 0; axis < 3; axis++) {
            const Lanes low = lanes_load(&node->planes[axis][0][part * LANE_COUNT]);
            const Lanes offset = low - vec3_axis(detail->eye, axis);
            size = lanes_max(size, lanes_load(&node->planes[axis][1][part * LANE_COUNT]) - low);
            distance2 = lanes_madd(offset, offset, distance2);
        }
        const LaneMask is_small =
            (size < lanes_sqrt(distance2) * detail->size_per_distance + detail->size) & (keys->parts[part] >= 0);
        if (!lanes_bits(is_small))
            continue;
        const Lanes enter = chord_in_children(node->planes, &cloud_ray->box_ray, part).enter;
        const LaneMask counts = is_small & (enter > 0) & (enter < cloud_ray->box_ray.t_max);
        keys->parts[part] |= is_small;
        if (!lanes_bits(counts))
            continue;
        const float nearest = lanes_least(lanes_select(counts, enter, lanes_splat(INFINITY)));
        const int lane = __builtin_ctz(lanes_bits(counts & (enter == nearest)));
        const size_t middle = (size_t)(2 * (part * LANE_COUNT + lane) + 1) << (child_bits - 1);
        record_hit(cloud_ray, nearest, first_point + middle, size[lane] / 2);
    }
}

KERNEL_INLINE void prefetch_place(const CloudTree *tree, uint32_t place) {
    const size_t index = place & INDEX_MASK;
    const uint32_t height = place >> HEIGHT_SHIFT;
    const char *start = height ? (const char *)&tree->levels[height - 1][index]
                               : (const char *)&tree->positions[index * CLOUD_LEAF_POINTS];
    for (size_t offset = 0; offset < sizeof(CloudNode); offset += CACHE_LINE)
        __builtin_prefetch(start + offset);
    if (!height)
        __builtin_prefetch(&tree->radii[index * CLOUD_LEAF_POINTS]);
}

static void traverse_one(CloudRay *cloud_ray) {
    const CloudTree *tree = cloud_ray->tree;
    const Query query = cloud_ray->stream->query;
    TraversalStack stack;
    stack.entries[0] = 0;
    stack.places[0] = (tree->top_level + 1) << HEIGHT_SHIFT;
    for (size_t top = 1; top > 0 && cloud_ray->box_ray.t_max > 0;) {
        const uint32_t height = stack.places[--top] >> HEIGHT_SHIFT;
        const uint32_t index = stack.places[top] & INDEX_MASK;
        if (query == QUERY_NEAREST && key_distance(stack.entries[top]) > cloud_ray->box_ray.t_max)
            continue;
        if (height == 0) {
            test_balls(cloud_ray, index);
            continue;
        }
        const CloudNode *node = &tree->levels[height - 1][index];
        const uint32_t child_bits = CLOUD_LEAF_BITS + 3 * (height - 1);
        SortKeys keys = keys_for_planes(node->planes, &cloud_ray->box_ray, query);
        hit_small_boxes(cloud_ray, node, (size_t)index * BVH_WIDTH << child_bits, child_bits, &keys);
        uint32_t places[BVH_WIDTH];
        for (uint32_t child = 0; child < BVH_WIDTH; child++)
            places[child] = (height - 1) << HEIGHT_SHIFT | (index * BVH_WIDTH + child);
        const size_t before = top;
        top = push(&stack, top, keys, places);
        for (size_t slot = top; slot > before && height <= 2; slot--)
            prefetch_place(tree, stack.places[slot - 1]);
    }
}

void traverse_cloud(const RayStream *stream, const LevelOfDetail *detail, RaySet rays) {
    for (; rays; rays &= rays - 1) {
        const size_t ray = (size_t)__builtin_ctzll(rays);
        const Ray own = {{stream->origin[0][ray], stream->origin[1][ray], stream->origin[2][ray]},
                         {stream->direction[0][ray], stream->direction[1][ray], stream->direction[2][ray]},
                         0};
        CloudRay cloud_ray = {stream, stream->mesh->cloud, detail, ray, own, box_test_ray(own)};
        cloud_ray.box_ray.t_max = stream->hits->distance[ray];
        traverse_one(&cloud_ray);
    }
}
