/* Rays that go all ways still share the top of a tree and, if they start near one another, the nodes round their
 * origins. Those crowded nodes are tested a packet at a time, and what few rays enter is left for each of them alone.
 */
#include "accel/kernel/packet.h"

enum {
    /* The fewest rays for which testing every packet is quicker than testing each ray. */
    CROWD = LANE_COUNT == 16  ? 12
            : LANE_COUNT == 8 ? 20
                              : 24,
    MAX_CROWDED_NODES = BVH_MAX_DEPTH * BVH_WIDTH,
};

typedef struct ChildEntries {
    alignas(CACHE_LINE) float keys[BVH_WIDTH][RAY_BATCH_SIZE]; /* for a TraversalStack */
    RaySet rays[BVH_WIDTH];
} ChildEntries;

KERNEL_INLINE void test_children(const RayStream *stream, const BvhNode *node, RaySet rays, ChildEntries *entries_out) {
    memset(entries_out->rays, 0, sizeof entries_out->rays);
    for (unsigned bits; rays;) {
        const size_t first = take_packet(&rays, &bits);
        const Slabs slabs = {load_vectors(stream->inverse, first), load_vectors(stream->to_low, first),
                             load_vectors(stream->to_high, first)};
        const Lanes t_max = lanes_load(&stream->hits->distance[first]);
        for (uint32_t child = 0; child < node->child_count; child++) {
            const Chord chord =
                chord_in_bounds(&slabs, child_corner(node, child, 0), child_corner(node, child, 1), t_max);
            lanes_store(&entries_out->keys[child][first],
                        stream->query == QUERY_ANY ? (Lanes) ~(LaneInts)chord.leave : chord.enter);
            entries_out->rays[child] |=
                (RaySet)(lanes_bits(lanes_at_most(chord.enter, chord.leave * EXIT_SLACK)) & bits) << first;
        }
    }
}

typedef struct Crowd {
    BvhRef node;
    RaySet rays;
} Crowd;

void traverse_scattered(RayStream *stream, RaySet rays, RayStacks *stacks) {
    const BvhRef root = stream->mesh->bvh.root;
    if (root & BVH_LEAF || count_of(rays) < CROWD) {
        for (stacks->rays |= rays; rays; rays &= rays - 1)
            ray_stacks_push(stacks, (size_t)__builtin_ctzll(rays), root, 0);
        return;
    }
    Crowd crowds[MAX_CROWDED_NODES];
    crowds[0] = (Crowd){root, rays};
    for (size_t count = 1; count > 0;) {
        const Crowd crowd = crowds[--count];
        const BvhNode *node = &stream->nodes[crowd.node];
        ChildEntries entries;
        test_children(stream, node, crowd.rays, &entries);
        uint32_t most = 0;
        for (uint32_t child = 0; child < node->child_count; child++) {
            const BvhRef place = node->children[child];
            if (!(place & BVH_LEAF) && count_of(entries.rays[child]) >= CROWD) {
                crowds[count++] = (Crowd){place, entries.rays[child]};
                continue;
            }
            stacks->rays |= entries.rays[child];
            for (RaySet left = entries.rays[child]; left; left &= left - 1) {
                const size_t ray = (size_t)__builtin_ctzll(left);
                most |= ray_stacks_push(stacks, ray, place, (int32_t)bits_of_float(entries.keys[child][ray]));
            }
        }
        if (most >= MAX_DEFERRED / 2)
            single_ray_finish(stream, stacks);
    }
}
