/* One ray against a node's eight children or a leaf's eight triangles. Alone, a ray spends its time on cache misses and
 * mispredicted branches. So the rays of a batch take turns, a step each: a step has no branch, and what it will need
 * next is fetched while the others take theirs. */
#include "accel/kernel/children.h"

KERNEL_INLINE Lanes3 vector_of(const RayVectors vectors, size_t ray) {
    return lanes3_splat(vec3(vectors[0][ray], vectors[1][ray], vectors[2][ray]));
}

/* One ray's hits in a leaf. */
typedef struct LeafHits {
    float distances[BVH_WIDTH]; /* infinite where there is none */
    float u[BVH_WIDTH], v[BVH_WIDTH];
    const uint32_t *ids;
} LeafHits;

KERNEL_INLINE bool test_triangles(const RayStream *stream, BvhRef leaf, size_t ray, LeafHits *finds_out) {
    const TriangleBlock *block = &stream->mesh->blocks[bvh_leaf_first(leaf)];
    const int z = (int)stream->axis[ray];
    const int x = axis_after(z);
    const int y = axis_after(x);
    const float inverse_z = stream->inverse[z][ray];
    const Shear shear = {lanes3_splat(vec3(stream->origin[x][ray], stream->origin[y][ray], stream->origin[z][ray])),
                         lanes_splat(stream->direction[x][ray] * -inverse_z),
                         lanes_splat(stream->direction[y][ray] * -inverse_z), lanes_splat(inverse_z)};
    LaneMask any = {0};
    for (size_t first = 0; first < BVH_WIDTH; first += LANE_COUNT) {
        Lanes3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = (Lanes3){lanes_load(&block->corners[i][x][first]), lanes_load(&block->corners[i][y][first]),
                                  lanes_load(&block->corners[i][z][first])};
        const TriangleHits found =
            triangle_hits(&shear, cross_triangles(&shear, corners), lanes_splat(stream->hits->distance[ray]));
        lanes_store(&finds_out->distances[first], lanes_select(found.counts, found.distance, lanes_splat(INFINITY)));
        lanes_store(&finds_out->u[first], found.u);
        lanes_store(&finds_out->v[first], found.v);
        any |= found.counts;
    }
    finds_out->ids = block->ids;
    return lanes_bits(any);
}

KERNEL_INLINE bool test_spheres(const RayStream *stream, BvhRef leaf, size_t ray, LeafHits *finds_out) {
    const SphereBlock *block = &stream->mesh->spheres[bvh_leaf_first(leaf)];
    LaneMask any = {0};
    *finds_out = (LeafHits){.ids = block->ids};
    for (size_t first = 0; first < BVH_WIDTH; first += LANE_COUNT) {
        const Lanes3 centers = {lanes_load(&block->centers[0][first]), lanes_load(&block->centers[1][first]),
                                lanes_load(&block->centers[2][first])};
        const Lanes found = intersect_ball(vector_of(stream->origin, ray), vector_of(stream->direction, ray), centers,
                                           lanes_load(&block->inverse_radii[first]));
        const LaneMask counts = (found > 0) & (found < stream->hits->distance[ray]);
        lanes_store(&finds_out->distances[first], lanes_select(counts, found, lanes_splat(INFINITY)));
        any |= counts;
    }
    return lanes_bits(any);
}

KERNEL_INLINE bool test_leaf(const RayStream *stream, BvhRef leaf, size_t ray, LeafHits *finds_out) {
    return stream->mesh->spheres ? test_spheres(stream, leaf, ray, finds_out)
                                 : test_triangles(stream, leaf, ray, finds_out);
}

KERNEL_INLINE void record_nearest(const RayStream *stream, size_t ray, const LeafHits *leaf_hits) {
    const Lanes low = lanes_load(leaf_hits->distances);
    const Lanes high = lanes_load(&leaf_hits->distances[BVH_WIDTH - LANE_COUNT]);
    const float nearest = lanes_least(lanes_min(low, high));
    const int slot =
        __builtin_ctz(lanes_bits(low == nearest) | lanes_bits(high == nearest) << (BVH_WIDTH - LANE_COUNT));
    RayBatch *hits = stream->hits;
    hits->distance[ray] = stream->query == QUERY_ANY ? -1 : nearest;
    hits->instance[ray] = stream->instance;
    hits->triangle[ray] = leaf_hits->ids[slot];
    hits->u[ray] = leaf_hits->u[slot];
    hits->v[ray] = leaf_hits->v[slot];
}

void single_ray_test_leaf(const RayStream *stream, BvhRef leaf, RaySet rays) {
    LeafHits leaf_hits[RAY_BATCH_SIZE];
    RaySet finders = 0;
    for (; rays; rays &= rays - 1) {
        const size_t ray = (size_t)__builtin_ctzll(rays);
        finders |= (RaySet)test_leaf(stream, leaf, ray, &leaf_hits[ray]) << ray;
    }
    for (; finders; finders &= finders - 1)
        record_nearest(stream, (size_t)__builtin_ctzll(finders), &leaf_hits[__builtin_ctzll(finders)]);
}

enum { WALKERS = 24 }; /* enough to cover a miss, and few enough for the first cache */

/* A ray on its way. The bottom of its stack is BVH_NONE. */
typedef struct SingleRay {
    alignas(CACHE_LINE) BoxTestRay box_ray;
    uint32_t ray, top;
    TraversalStack stack;
} SingleRay;

static void single_ray_start(SingleRay *single, const RayStream *stream, DeferredSubtrees *deferred) {
    const uint32_t ray = single->ray = (uint32_t)__builtin_ctzll(deferred->rays);
    single->box_ray = probe_of(stream, ray);
    single->top = single->box_ray.t_max < 0 ? 0 : deferred->counts[ray];
    single->stack.places[0] = BVH_NONE;
    for (uint32_t slot = 1; slot <= single->top; slot++) {
        single->stack.entries[slot] = 0;
        single->stack.places[slot] = deferred->subtrees[ray][single->top - slot];
    }
    deferred->counts[ray] = 0;
    deferred->rays &= deferred->rays - 1;
}

/* Drops the places that lie behind a hit. */
KERNEL_INLINE void single_ray_shorten(SingleRay *single, float distance) {
    TraversalStack *stack = &single->stack;
    single->box_ray.t_max = distance * EXIT_SLACK;
    const int32_t farthest = (int32_t)bits_of_float(single->box_ray.t_max) | (BVH_WIDTH - 1);
    uint32_t kept = 1;
    for (uint32_t slot = 1; slot <= single->top && distance >= 0; slot++) {
        stack->entries[kept] = stack->entries[slot];
        stack->places[kept] = stack->places[slot];
        kept += stack->entries[slot] <= farthest;
    }
    single->top = kept - 1;
}

/* Rays by the step that each needs next, a bit for each. */
typedef struct Schedule {
    uint32_t at_leaves, idle;
    const char *starts[2]; /* of the nodes, and of the leaves */
    size_t sizes[2];
} Schedule;

KERNEL_INLINE void await_turn(Schedule *schedule, const SingleRay *single, int index) {
    const BvhRef place = single->stack.places[single->top];
    const uint32_t is_leaf = place >> 31;
    schedule->at_leaves |= is_leaf << index;
    schedule->idle |= (uint32_t)(place == BVH_NONE) << index;
    const size_t number = place == BVH_NONE ? 0 : (place & ~BVH_LEAF) >> 3 * is_leaf;
    for (size_t offset = 0; offset < sizeof(TriangleBlock); offset += CACHE_LINE)
        __builtin_prefetch(schedule->starts[is_leaf] + schedule->sizes[is_leaf] * number + offset);
}

void single_ray_finish(const RayStream *stream, DeferredSubtrees *deferred) {
    const uint32_t everyone = UINT32_MAX >> (32 - WALKERS);
    const Blas *mesh = stream->mesh;
    const BvhNode *nodes = stream->nodes;
    SingleRay singles[WALKERS];
    Schedule schedule = {
        0,
        everyone,
        {(const char *)nodes, mesh->spheres ? (const char *)mesh->spheres : (const char *)mesh->blocks},
        {sizeof(BvhNode), mesh->spheres ? sizeof(SphereBlock) : sizeof(TriangleBlock)}};
    do {
        while (schedule.idle && deferred->rays) {
            const int index = __builtin_ctz(schedule.idle);
            schedule.idle ^= 1U << index;
            schedule.at_leaves &= ~(1U << index);
            single_ray_start(&singles[index], stream, deferred);
            await_turn(&schedule, &singles[index], index);
        }
        const uint32_t at_leaves = schedule.at_leaves & ~schedule.idle;
        const uint32_t at_nodes = everyone & ~schedule.at_leaves & ~schedule.idle;
        schedule.at_leaves = 0;
        for (uint32_t left = at_nodes; left; left &= left - 1) {
            SingleRay *single = &singles[__builtin_ctz(left)];
            const BvhNode *node = &nodes[single->stack.places[single->top]];
            const Keys keys = keys_for_ray(node, &single->box_ray, stream->query);
            single->top = (uint32_t)push(&single->stack, single->top, keys, node->children) - 1;
            await_turn(&schedule, single, __builtin_ctz(left));
        }
        LeafHits leaf_hits[WALKERS];
        uint32_t finders = 0;
        for (uint32_t left = at_leaves; left; left &= left - 1) {
            const int index = __builtin_ctz(left);
            SingleRay *single = &singles[index];
            finders |= (uint32_t)test_leaf(stream, single->stack.places[single->top--], single->ray, &leaf_hits[index])
                       << index;
        }
        for (; finders; finders &= finders - 1) {
            SingleRay *single = &singles[__builtin_ctz(finders)];
            record_nearest(stream, single->ray, &leaf_hits[__builtin_ctz(finders)]);
            single_ray_shorten(single, stream->hits->distance[single->ray]);
        }
        for (uint32_t left = at_leaves; left; left &= left - 1)
            await_turn(&schedule, &singles[__builtin_ctz(left)], __builtin_ctz(left));
    } while (schedule.idle != everyone || deferred->rays);
}
