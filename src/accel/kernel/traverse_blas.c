/* A batch in a mesh's tree. Rays that go alike stay together until few remain, and then each goes on alone (Benthin et
 * al., "Combining Single and Packet-Ray Tracing", 2012). */
#include "accel/kernel/traversal.h"
#include "base/lanes_math.h"

enum { CORNER_RAYS = 15 };

/* The shaft is centred on a ray from the middle of the batch, as the first is usually in a corner. Any would be
 * correct. */
static Shaft bounding_shaft(const RayStream *stream, RaySet rays, int z) {
    const int x = axis_after(z);
    const int y = axis_after(x);
    const int middle = __builtin_ctzll(rays >> CORNER_RAYS ? rays >> CORNER_RAYS << CORNER_RAYS : rays);
    const float inverse = stream->inverse[z][middle];
    Shaft shaft = {z,
                   {stream->origin[x][middle], stream->origin[y][middle], stream->origin[z][middle]},
                   {stream->direction[x][middle] * inverse, stream->direction[y][middle] * inverse},
                   0,
                   0};
    Lanes radius = lanes_splat(0);
    Lanes widening = radius;
    for (unsigned bits; rays;) {
        const size_t first = take_packet(&rays, &bits);
        const Lanes slope_x = lanes_load(&stream->direction[x][first]) * lanes_load(&stream->inverse[z][first]);
        const Lanes slope_y = lanes_load(&stream->direction[y][first]) * lanes_load(&stream->inverse[z][first]);
        const Lanes ahead = shaft.origin.z - lanes_load(&stream->origin[z][first]);
        const Lanes off =
            lanes_max(lanes_abs(lanes_madd(slope_x, ahead, lanes_load(&stream->origin[x][first]) - shaft.origin.x)),
                      lanes_abs(lanes_madd(slope_y, ahead, lanes_load(&stream->origin[y][first]) - shaft.origin.y)));
        radius = lanes_select(lanes_of_bits(bits),
                              lanes_max(radius, lanes_madd(lanes_abs(ahead), lanes_splat(0x1p-16F), off)), radius);
        widening = lanes_select(
            lanes_of_bits(bits),
            lanes_max(widening, lanes_max(lanes_abs(slope_x - shaft.slope.x), lanes_abs(slope_y - shaft.slope.y))),
            widening);
    }
    shaft.radius = -lanes_least(-radius) * 1.001F;
    shaft.widening = -lanes_least(-widening) * 1.001F + 0x1p-16F;
    return shaft;
}

KERNEL_INLINE void test_triangles(const RayStream *stream, const TriangleBlock *block, unsigned slots, int z,
                                  size_t first, unsigned rays) {
    const int x = axis_after(z);
    const int y = axis_after(x);
    const Lanes inverse_z = lanes_load(&stream->inverse[z][first]);
    const Shear shear = {{lanes_load(&stream->origin[x][first]), lanes_load(&stream->origin[y][first]),
                          lanes_load(&stream->origin[z][first])},
                         lanes_load(&stream->direction[x][first]) * -inverse_z,
                         lanes_load(&stream->direction[y][first]) * -inverse_z,
                         inverse_z};
    RayBatch *hits = stream->hits;
    for (; slots; slots &= slots - 1) {
        const int slot = __builtin_ctz(slots);
        Lanes3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] =
                lanes3_splat(vec3(block->corners[i][x][slot], block->corners[i][y][slot], block->corners[i][z][slot]));
        const Crossings crossings = cross_triangles(&shear, corners);
        if (!(lanes_bits(crossings.inside) & rays))
            continue;
        const TriangleHits found = triangle_hits(&shear, crossings, lanes_load(&hits->distance[first]));
        const LaneMask hit = found.counts & lanes_of_bits(rays);
        record_hits(stream, first, hit, found.distance, stream->instance);
        store_where(hit, &hits->u[first], found.u);
        store_where(hit, &hits->v[first], found.v);
        store_id_where(hit, &hits->triangle[first], block->ids[slot]);
    }
}

/* A packet costs a test for each triangle, and lone rays one each. */
KERNEL_INLINE void test_leaf(RayStream *stream, BvhRef leaf, const Shaft *shaft, RaySet rays) {
    RaySet lone = rays;
    if (stream->mesh->blocks && count_of(rays) > MAX_SINGLE_RAYS) {
        const TriangleBlock *block = &stream->mesh->blocks[bvh_leaf_first(leaf)];
        const unsigned slots = shaft_cull(shaft, block) & ((1U << bvh_leaf_size(leaf)) - 1);
        if (!slots)
            return;
        for (unsigned bits; rays;) {
            const size_t first = take_packet(&rays, &bits);
            if (count_of(bits) * (LANE_COUNT < BVH_WIDTH ? 2 : 1) < count_of(slots))
                continue;
            test_triangles(stream, block, slots, shaft->axis, first, bits);
            lone ^= (RaySet)bits << first;
        }
    }
    if (lone & ~stream->prepared)
        single_ray_prepare(stream, lone);
    if (lone)
        single_ray_test_leaf(stream, leaf, lone);
}

/* A stack is sorted before it is used, but only as far down as a node is wide. */
KERNEL_INLINE void defer(RayStream *stream, RayStacks *stacks, BvhRef subtree, int32_t entry, RaySet rays) {
    bool is_full = false;
    stacks->rays |= rays;
    for (; rays; rays &= rays - 1)
        is_full |= ray_stacks_push(stacks, (size_t)__builtin_ctzll(rays), subtree, entry) >= BVH_WIDTH;
    if (is_full)
        single_ray_finish(stream, stacks);
}

/* A packet's rays must share the triangle test's axis. Returns those that run near enough to the first ray to do so. */
static RaySet choose_axes(RayStream *stream, RaySet rays, int *axis_out) {
    const int leader = __builtin_ctzll(rays);
    const Vec3 lead = {stream->direction[0][leader], stream->direction[1][leader], stream->direction[2][leader]};
    const int shared = *axis_out = vec3_longest_axis(lead);
    RaySet followers = 0;
    for (unsigned bits; rays;) {
        const size_t first = take_packet(&rays, &bits);
        const Lanes3 direction = load_vectors(stream->direction, first);
        const Lanes3 size = {lanes_abs(direction.x), lanes_abs(direction.y), lanes_abs(direction.z)};
        const Lanes longest = lanes_max(size.x, lanes_max(size.y, size.z));
        const LaneInts own = ints_select(lanes_at_most(longest, size.x), ints_splat(0),
                                         ints_either(lanes_at_most(longest, size.y), 1, 2));
        const Lanes along = lanes3_dot(direction, lanes3_splat(lead));
        const LaneMask follows =
            lanes_below(0.9F * vec3_length(lead) * lanes_sqrt(lanes3_dot(direction, direction)), along);
        store_ints(&stream->axis[first], ints_select(follows, ints_splat(shared), own));
        followers |= (RaySet)(lanes_bits(follows) & bits) << first;
    }
    return followers;
}

static void traverse_together(RayStream *stream, RaySet all, int axis, RayStacks *stacks) {
    const Shaft shaft = bounding_shaft(stream, all, axis);
    BvhRef place = stream->mesh->bvh.root;
    Traversal traversal;
    traversal_start(&traversal, stream, all);
    traversal.stack.entries[0] = 0; /* for the root */
    for (RaySet rays = all; rays; rays = traversal_next(&traversal, &place))
        if (place & BVH_LEAF) {
            test_leaf(stream, place, &shaft, rays);
            traversal.frustum.t_max = largest_t_max(stream, all);
        } else if (count_of(rays) > MAX_SINGLE_RAYS)
            traversal_descend(&traversal, place, rays);
        else
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the entry is the one that was just popped
            defer(stream, stacks, place, traversal.stack.entries[traversal.top], rays);
}

void traverse_blas(RayStream *stream, RaySet all) {
    int axis = 0;
    stream->prepared = 0;
    find_slabs(stream, all);
    RaySet together = choose_axes(stream, all, &axis);
    together = count_of(together) > count_of(all) / 2 && count_of(together) > MAX_SINGLE_RAYS ? together : 0;
    RayStacks stacks;
    ray_stacks_clear(&stacks);
    if (together)
        traverse_together(stream, together, axis, &stacks);
    if (all & ~together)
        traverse_scattered(stream, all & ~together, &stacks);
    if (stacks.rays)
        single_ray_finish(stream, &stacks);
}
