/* One ray against a node's eight children or a leaf's eight triangles. Alone, a ray spends its time on cache misses and
 * mispredicted branches. So the rays of a batch take turns, a step each: a step has no branch, and what it will need
 * next is fetched while the others take theirs. */
#include "accel/kernel/children.h"

KERNEL_INLINE Lanes3 vector_of(const RayVectors vectors, size_t ray) {
    return lanes3_splat(vec3(vectors[0][ray], vectors[1][ray], vectors[2][ray]));
}

/* One ray's hits in a leaf. */
typedef struct Finds {
    float distances[BVH_WIDTH]; /* infinite where there is none */
    float u[BVH_WIDTH], v[BVH_WIDTH];
    const uint32_t *ids;
} Finds;

KERNEL_INLINE bool test_triangles(const Bundle *bundle, BvhRef leaf, size_t ray, Finds *finds_out) {
    const TriangleBlock *block = &bundle->mesh->blocks[bvh_leaf_first(leaf)];
    const int z = (int)bundle->axis[ray];
    const int x = axis_after(z);
    const int y = axis_after(x);
    const float inverse_z = bundle->inverse[z][ray];
    const Shear shear = {lanes3_splat(vec3(bundle->origin[x][ray], bundle->origin[y][ray], bundle->origin[z][ray])),
                         lanes_splat(bundle->direction[x][ray] * -inverse_z),
                         lanes_splat(bundle->direction[y][ray] * -inverse_z), lanes_splat(inverse_z)};
    LaneMask any = {0};
    for (size_t first = 0; first < BVH_WIDTH; first += LANE_COUNT) {
        Lanes3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = (Lanes3){lanes_load(&block->corners[i][x][first]), lanes_load(&block->corners[i][y][first]),
                                  lanes_load(&block->corners[i][z][first])};
        const TriangleHits found =
            triangle_hits(&shear, cross_triangles(&shear, corners), lanes_splat(bundle->hits->distance[ray]));
        lanes_store(&finds_out->distances[first], lanes_select(found.counts, found.distance, lanes_splat(INFINITY)));
        lanes_store(&finds_out->u[first], found.u);
        lanes_store(&finds_out->v[first], found.v);
        any |= found.counts;
    }
    finds_out->ids = block->ids;
    return lanes_bits(any);
}

KERNEL_INLINE bool test_balls(const Bundle *bundle, BvhRef leaf, size_t ray, Finds *finds_out) {
    const BallBlock *block = &bundle->mesh->balls[bvh_leaf_first(leaf)];
    LaneMask any = {0};
    *finds_out = (Finds){.ids = block->ids};
    for (size_t first = 0; first < BVH_WIDTH; first += LANE_COUNT) {
        const Lanes3 centers = {lanes_load(&block->centers[0][first]), lanes_load(&block->centers[1][first]),
                                lanes_load(&block->centers[2][first])};
        const Lanes found = intersect_ball(vector_of(bundle->origin, ray), vector_of(bundle->direction, ray), centers,
                                           lanes_load(&block->inverse_radii[first]));
        const LaneMask counts = (found > 0) & (found < bundle->hits->distance[ray]);
        lanes_store(&finds_out->distances[first], lanes_select(counts, found, lanes_splat(INFINITY)));
        any |= counts;
    }
    return lanes_bits(any);
}

KERNEL_INLINE bool test_leaf(const Bundle *bundle, BvhRef leaf, size_t ray, Finds *finds_out) {
    return bundle->mesh->balls ? test_balls(bundle, leaf, ray, finds_out)
                               : test_triangles(bundle, leaf, ray, finds_out);
}

KERNEL_INLINE void record_nearest(const Bundle *bundle, size_t ray, const Finds *finds) {
    const Lanes low = lanes_load(finds->distances);
    const Lanes high = lanes_load(&finds->distances[BVH_WIDTH - LANE_COUNT]);
    const float nearest = lanes_least(lanes_min(low, high));
    const int slot =
        __builtin_ctz(lanes_bits(low == nearest) | lanes_bits(high == nearest) << (BVH_WIDTH - LANE_COUNT));
    RayBatch *hits = bundle->hits;
    hits->distance[ray] = bundle->query == QUERY_ANY ? -1 : nearest;
    hits->instance[ray] = bundle->instance;
    hits->triangle[ray] = finds->ids[slot];
    hits->u[ray] = finds->u[slot];
    hits->v[ray] = finds->v[slot];
}

void lone_test_leaf(const Bundle *bundle, BvhRef leaf, RaySet rays) {
    Finds finds[RAY_BATCH_SIZE];
    RaySet finders = 0;
    for (; rays; rays &= rays - 1) {
        const size_t ray = (size_t)__builtin_ctzll(rays);
        finders |= (RaySet)test_leaf(bundle, leaf, ray, &finds[ray]) << ray;
    }
    for (; finders; finders &= finders - 1)
        record_nearest(bundle, (size_t)__builtin_ctzll(finders), &finds[__builtin_ctzll(finders)]);
}

enum { WALKERS = 24 }; /* enough to cover a miss, and few enough for the first cache */

/* A ray on its way. The bottom of its trail is BVH_NONE. */
typedef struct Walker {
    alignas(CACHE_LINE) Probe probe;
    uint32_t ray, top;
    Trail trail;
} Walker;

static void walker_start(Walker *walker, const Bundle *bundle, Errands *errands) {
    const uint32_t ray = walker->ray = (uint32_t)__builtin_ctzll(errands->rays);
    walker->probe = probe_of(bundle, ray);
    walker->top = walker->probe.reach < 0 ? 0 : errands->counts[ray];
    walker->trail.places[0] = BVH_NONE;
    for (uint32_t slot = 1; slot <= walker->top; slot++) {
        walker->trail.entries[slot] = 0;
        walker->trail.places[slot] = errands->subtrees[ray][walker->top - slot];
    }
    errands->counts[ray] = 0;
    errands->rays &= errands->rays - 1;
}

/* Drops the places that lie behind a hit. */
KERNEL_INLINE void walker_shorten(Walker *walker, float distance) {
    Trail *trail = &walker->trail;
    walker->probe.reach = distance * EXIT_SLACK;
    const int32_t farthest = (int32_t)bits_of_float(walker->probe.reach) | (BVH_WIDTH - 1);
    uint32_t kept = 1;
    for (uint32_t slot = 1; slot <= walker->top && distance >= 0; slot++) {
        trail->entries[kept] = trail->entries[slot];
        trail->places[kept] = trail->places[slot];
        kept += trail->entries[slot] <= farthest;
    }
    walker->top = kept - 1;
}

/* Walkers by the step that each needs next, a bit for each. */
typedef struct Turns {
    uint32_t at_leaves, idle;
    const char *starts[2]; /* of the nodes, and of the leaves */
    size_t sizes[2];
} Turns;

KERNEL_INLINE void await_turn(Turns *turns, const Walker *walker, int index) {
    const BvhRef place = walker->trail.places[walker->top];
    const uint32_t is_leaf = place >> 31;
    turns->at_leaves |= is_leaf << index;
    turns->idle |= (uint32_t)(place == BVH_NONE) << index;
    const size_t number = place == BVH_NONE ? 0 : (place & ~BVH_LEAF) >> 3 * is_leaf;
    for (size_t offset = 0; offset < sizeof(TriangleBlock); offset += CACHE_LINE)
        __builtin_prefetch(turns->starts[is_leaf] + turns->sizes[is_leaf] * number + offset);
}

void lone_finish(const Bundle *bundle, Errands *errands) {
    const uint32_t everyone = UINT32_MAX >> (32 - WALKERS);
    const MeshTree *mesh = bundle->mesh;
    const BvhNode *nodes = bundle->nodes;
    Walker walkers[WALKERS];
    Turns turns = {0,
                   everyone,
                   {(const char *)nodes, mesh->balls ? (const char *)mesh->balls : (const char *)mesh->blocks},
                   {sizeof(BvhNode), mesh->balls ? sizeof(BallBlock) : sizeof(TriangleBlock)}};
    do {
        while (turns.idle && errands->rays) {
            const int index = __builtin_ctz(turns.idle);
            turns.idle ^= 1U << index;
            turns.at_leaves &= ~(1U << index);
            walker_start(&walkers[index], bundle, errands);
            await_turn(&turns, &walkers[index], index);
        }
        const uint32_t at_leaves = turns.at_leaves & ~turns.idle;
        const uint32_t at_nodes = everyone & ~turns.at_leaves & ~turns.idle;
        turns.at_leaves = 0;
        for (uint32_t left = at_nodes; left; left &= left - 1) {
            Walker *walker = &walkers[__builtin_ctz(left)];
            const BvhNode *node = &nodes[walker->trail.places[walker->top]];
            const Keys keys = keys_for_ray(node, &walker->probe, bundle->query);
            walker->top = (uint32_t)push(&walker->trail, walker->top, keys, node->children) - 1;
            await_turn(&turns, walker, __builtin_ctz(left));
        }
        Finds finds[WALKERS];
        uint32_t finders = 0;
        for (uint32_t left = at_leaves; left; left &= left - 1) {
            const int index = __builtin_ctz(left);
            Walker *walker = &walkers[index];
            finders |= (uint32_t)test_leaf(bundle, walker->trail.places[walker->top--], walker->ray, &finds[index])
                       << index;
        }
        for (; finders; finders &= finders - 1) {
            Walker *walker = &walkers[__builtin_ctz(finders)];
            record_nearest(bundle, walker->ray, &finds[__builtin_ctz(finders)]);
            walker_shorten(walker, bundle->hits->distance[walker->ray]);
        }
        for (uint32_t left = at_leaves; left; left &= left - 1)
            await_turn(&turns, &walkers[__builtin_ctz(left)], __builtin_ctz(left));
    } while (turns.idle != everyone || errands->rays);
}
