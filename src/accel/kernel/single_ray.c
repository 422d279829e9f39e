/* One ray against a node's eight children or a leaf's eight triangles. Alone, a ray spends its time on cache misses and
 * mispredicted branches. So the rays of a batch take turns, a step each: a step has no branch, and the steps of
 * different rays overlap in the processor. */
#include "accel/kernel/children.h"

KERNEL_INLINE Lanes3 vector_of(const RayVectors vectors, size_t ray) {
    return lanes3_splat(vec3(vectors[0][ray], vectors[1][ray], vectors[2][ray]));
}

KERNEL_INLINE SortKeys keys_in_stream(const BvhNode *node, const RayStream *stream, size_t ray, Query query) {
    SortKeys keys;
    for (int part = 0; part < PARTS; part++) {
        const float *planes = (const float *)node + part * LANE_COUNT;
        Chord chord = {lanes_splat(0), lanes_splat(stream->hits->distance[ray])};
        for (int axis = 0; axis < 3; axis++) {
            const Lanes inverse = lanes_splat(stream->inverse[axis][ray]);
            const size_t front = stream->fronts[axis][ray];
            chord = chord_overlap(chord, (Chord){lanes_madd(lanes_load(planes + front), inverse,
                                                            lanes_splat(stream->to_front[axis][ray])),
                                                 lanes_madd(lanes_load(planes + (front ^ BVH_WIDTH)), inverse,
                                                            lanes_splat(stream->to_back[axis][ray]))});
        }
        keys.parts[part] = keys_of(part, (Chord){chord.enter, chord.leave * EXIT_SLACK}, query);
    }
    return keys;
}

KERNEL_INLINE Shear shear_of(const RayStream *stream, size_t ray) {
    return (Shear){vector_of(stream->turned_origin, ray), lanes_splat(stream->shear[0][ray]),
                   lanes_splat(stream->shear[1][ray]), lanes_splat(stream->shear[2][ray])};
}

KERNEL_INLINE Crossings cross_block(const RayStream *stream, const TriangleBlock *block, size_t first, size_t ray) {
    const Shear shear = shear_of(stream, ray);
    Lanes3 corners[3];
    for (int i = 0; i < 3; i++) {
        const float *axes = &block->corners[i][0][first];
        corners[i] = (Lanes3){lanes_load(axes + stream->axes[0][ray]), lanes_load(axes + stream->axes[1][ray]),
                              lanes_load(axes + stream->axes[2][ray])};
    }
    return cross_triangles(&shear, corners);
}

/* One ray's hits in a leaf. */
typedef struct LeafHits {
    float distances[BVH_WIDTH]; /* infinite where there is none */
    float u[BVH_WIDTH], v[BVH_WIDTH];
    const uint32_t *ids;
} LeafHits;

KERNEL_INLINE bool test_triangles(const RayStream *stream, BvhRef leaf, size_t ray, LeafHits *hits_out) {
    const TriangleBlock *block = &stream->mesh->blocks[bvh_leaf_first(leaf)];
    const Shear shear = shear_of(stream, ray);
    LaneMask any = {0};
    for (size_t first = 0; first < BVH_WIDTH; first += LANE_COUNT) {
        const TriangleHits found =
            triangle_hits(&shear, cross_block(stream, block, first, ray), lanes_splat(stream->hits->distance[ray]));
        lanes_store(&hits_out->distances[first], lanes_select(found.counts, found.distance, lanes_splat(INFINITY)));
        lanes_store(&hits_out->u[first], found.u);
        lanes_store(&hits_out->v[first], found.v);
        any |= found.counts;
    }
    hits_out->ids = block->ids;
    return lanes_bits(any);
}

KERNEL_INLINE bool test_spheres(const RayStream *stream, BvhRef leaf, size_t ray, LeafHits *hits_out) {
    const SphereBlock *block = &stream->mesh->spheres[bvh_leaf_first(leaf)];
    LaneMask any = {0};
    *hits_out = (LeafHits){.ids = block->ids};
    for (size_t first = 0; first < BVH_WIDTH; first += LANE_COUNT) {
        const Lanes3 centers = {lanes_load(&block->centers[0][first]), lanes_load(&block->centers[1][first]),
                                lanes_load(&block->centers[2][first])};
        const Lanes found = intersect_ball(vector_of(stream->origin, ray), vector_of(stream->direction, ray), centers,
                                           lanes_load(&block->inverse_radii[first]));
        const LaneMask counts = (found > 0) & (found < stream->hits->distance[ray]);
        lanes_store(&hits_out->distances[first], lanes_select(counts, found, lanes_splat(INFINITY)));
        any |= counts;
    }
    return lanes_bits(any);
}

KERNEL_INLINE bool test_leaf(const RayStream *stream, BvhRef leaf, size_t ray, LeafHits *hits_out) {
    return stream->mesh->spheres ? test_spheres(stream, leaf, ray, hits_out)
                                 : test_triangles(stream, leaf, ray, hits_out);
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

/* A ray, and the place that it visits next. */
typedef struct Visit {
    uint32_t ray;
    BvhRef place;
} Visit;

/* The ends of the lists of visits for the next turn. */
typedef struct Schedule {
    Visit *nodes, *leaves;
} Schedule;

/* Takes the ray's next place off its stack, at whose bottom is BVH_NONE. It is written to both lists, and stays in one
 * or neither. */
KERNEL_INLINE void schedule_next(Schedule *schedule, RayStacks *stacks, size_t ray, size_t top) {
    const Visit visit = {(uint32_t)ray, stacks->stacks[ray].places[top - 1]};
    stacks->tops[ray] = (uint32_t)top - 1;
    *schedule->nodes = *schedule->leaves = visit;
    schedule->nodes += visit.place < BVH_LEAF;
    schedule->leaves += visit.place - BVH_LEAF < BVH_NONE - BVH_LEAF;
}

/* Puts the last eight places of a stack in the order of their turns. Returns its top. */
KERNEL_INLINE size_t sort_top(TraversalStack *stack, size_t top) {
    const size_t count = min_size(top - 1, BVH_WIDTH);
    uint32_t places[BVH_WIDTH];
    SortKeys keys;
    memcpy(places, &stack->places[top - count], sizeof places);
    memcpy(&keys, &stack->entries[top - count], sizeof keys);
    for (int part = 0; part < PARTS; part++) {
        const LaneInts index = lanes_index() + part * LANE_COUNT;
        keys.parts[part] = (keys.parts[part] & (INT32_MAX - (BVH_WIDTH - 1))) | index | (index >= (int32_t)count);
    }
    return push(stack, top - count, keys, places);
}

/* Drops the stack's entries that lie behind a hit. */
KERNEL_INLINE size_t shorten(TraversalStack *stack, size_t top, float distance) {
    const int32_t farthest = (int32_t)bits_of_float(distance * EXIT_SLACK) | (BVH_WIDTH - 1);
    size_t kept = 1;
#ifdef KERNEL_USES_AVX512
    for (size_t first = 1; first < top; first += BVH_WIDTH) {
        __m256i entries, places;
        memcpy(&entries, &stack->entries[first], sizeof entries);
        memcpy(&places, &stack->places[first], sizeof places);
        const __mmask8 keeps =
            _mm256_mask_cmple_epi32_mask((__mmask8)_bzhi_u32(0xFF, (unsigned)min_size(top - first, BVH_WIDTH)), entries,
                                         _mm256_set1_epi32(farthest));
        entries = _mm256_mask_compress_epi32(entries, keeps, entries);
        places = _mm256_mask_compress_epi32(places, keeps, places);
        memcpy(&stack->entries[kept], &entries, sizeof entries);
        memcpy(&stack->places[kept], &places, sizeof places);
        kept += (size_t)__builtin_popcount(keeps);
    }
#else
    for (size_t slot = 1; slot < top; slot++) {
        stack->entries[kept] = stack->entries[slot];
        stack->places[kept] = stack->places[slot];
        kept += stack->entries[slot] <= farthest;
    }
#endif
    return kept;
}

KERNEL_INLINE void visit_nodes(const RayStream *stream, Query query, RayStacks *stacks, const Visit *visit,
                               const Visit *end, Schedule *next) {
    const BvhNode *nodes = stream->nodes;
    for (; visit < end; visit++) {
        const size_t ray = visit->ray;
        const BvhNode *node = &nodes[visit->place];
        const SortKeys keys = keys_in_stream(node, stream, ray, query);
        schedule_next(next, stacks, ray, push(&stacks->stacks[ray], stacks->tops[ray], keys, node->children));
    }
}

/* Most rays miss all of a leaf's triangles, and that takes only half the work to tell. Returns how many visits are
 * left. */
KERNEL_INLINE size_t list_crossed_leaves(const RayStream *stream, const Visit *visit, const Visit *end,
                                         Visit *crossed_out) {
    const TriangleBlock *blocks = stream->mesh->blocks;
    size_t count = 0;
    for (; visit < end; visit++) {
        LaneMask inside = {0};
        for (size_t first = 0; blocks && first < BVH_WIDTH; first += LANE_COUNT)
            inside |= cross_block(stream, &blocks[bvh_leaf_first(visit->place)], first, visit->ray).inside;
        crossed_out[count] = *visit;
        count += !blocks || lanes_bits(inside) != 0;
    }
    return count;
}

KERNEL_INLINE void visit_leaves(const RayStream *stream, Query query, RayStacks *stacks, const Visit *first,
                                const Visit *end, Schedule *next) {
    LeafHits leaf_hits[RAY_BATCH_SIZE];
    RaySet finders = 0;
    Visit crossed[RAY_BATCH_SIZE + 1];
    const size_t count = list_crossed_leaves(stream, first, end, crossed);
    for (const Visit *visit = crossed; visit < crossed + count; visit++)
        finders |= (RaySet)test_leaf(stream, visit->place, visit->ray, &leaf_hits[visit->ray]) << visit->ray;
    for (; finders; finders &= finders - 1) {
        const size_t ray = (size_t)__builtin_ctzll(finders);
        record_nearest(stream, ray, &leaf_hits[ray]);
        stacks->tops[ray] = query == QUERY_ANY ? 1
                                               : (uint32_t)shorten(&stacks->stacks[ray], stacks->tops[ray],
                                                                   stream->hits->distance[ray]);
    }
    for (const Visit *visit = first; visit < end; visit++)
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): a schedule counts only what it has written
        schedule_next(next, stacks, visit->ray, stacks->tops[visit->ray]);
}

KERNEL_INLINE void prefetch_nodes(const BvhNode *nodes, const Visit *visit, const Visit *end) {
    for (; visit < end; visit++)
        for (size_t offset = 0; offset < sizeof(BvhNode); offset += CACHE_LINE)
            __builtin_prefetch((const char *)&nodes[visit->place] + offset);
}

KERNEL_INLINE void prefetch_leaves(const Blas *mesh, const Visit *visit, const Visit *end) {
    const char *start = mesh->spheres ? (const char *)mesh->spheres : (const char *)mesh->blocks;
    const size_t size = mesh->spheres ? sizeof(SphereBlock) : sizeof(TriangleBlock);
    for (; visit < end; visit++)
        for (size_t offset = 0; offset < sizeof(TriangleBlock); offset += CACHE_LINE)
            __builtin_prefetch(start + size * bvh_leaf_first(visit->place) + offset);
}

KERNEL_INLINE void finish(const RayStream *stream, Query query, RayStacks *stacks) {
    Visit lists[2][2][RAY_BATCH_SIZE + 1] = {0}; /* by turn, and then nodes or leaves */
    Schedule next = {lists[0][0], lists[0][1]};
    for (RaySet rays = stacks->rays; rays; rays &= rays - 1) {
        const size_t ray = (size_t)__builtin_ctzll(rays);
        stacks->stacks[ray].places[0] = BVH_NONE;
        schedule_next(&next, stacks, ray,
                      stream->hits->distance[ray] < 0 ? 1 : sort_top(&stacks->stacks[ray], stacks->tops[ray]));
    }
    for (size_t turn = 0; next.nodes > lists[turn][0] || next.leaves > lists[turn][1]; turn = 1 - turn) {
        const Schedule ends = next;
        next = (Schedule){lists[1 - turn][0], lists[1 - turn][1]};
        prefetch_nodes(stream->nodes, lists[turn][0], ends.nodes);
        prefetch_leaves(stream->mesh, lists[turn][1], ends.leaves);
        visit_nodes(stream, query, stacks, lists[turn][0], ends.nodes, &next);
        visit_leaves(stream, query, stacks, lists[turn][1], ends.leaves, &next);
    }
}

void single_ray_finish(RayStream *stream, RayStacks *stacks) {
    single_ray_prepare(stream, stacks->rays);
    if (stream->query == QUERY_ANY)
        finish(stream, QUERY_ANY, stacks);
    else
        finish(stream, QUERY_NEAREST, stacks);
    ray_stacks_clear(stacks);
}
