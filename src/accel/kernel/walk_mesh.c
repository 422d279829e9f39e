/* A batch in a mesh's tree. Rays that go alike stay together until few remain, and then each goes on alone (Benthin et
 * al., "Combining Single and Packet-Ray Tracing", 2012). */
#include "accel/kernel/walk.h"

enum { CORNER_RAYS = 15 };

/* Round a ray that is not the first, which is in a corner of most batches; any ray would be correct. */
static Shaft shaft_round(const Bundle *bundle, RaySet rays, int z) {
    const int x = axis_after(z);
    const int y = axis_after(x);
    const int middle = __builtin_ctzll(rays >> CORNER_RAYS ? rays >> CORNER_RAYS << CORNER_RAYS : rays);
    const float inverse = bundle->inverse[z][middle];
    Shaft shaft = {z,
                   {bundle->origin[x][middle], bundle->origin[y][middle], bundle->origin[z][middle]},
                   {bundle->direction[x][middle] * inverse, bundle->direction[y][middle] * inverse},
                   0,
                   0};
    Lanes radius = lanes_splat(0);
    Lanes flare = radius;
    for (unsigned bits; rays;) {
        const size_t first = take_packet(&rays, &bits);
        const Lanes slope_x = lanes_load(&bundle->direction[x][first]) * lanes_load(&bundle->inverse[z][first]);
        const Lanes slope_y = lanes_load(&bundle->direction[y][first]) * lanes_load(&bundle->inverse[z][first]);
        const Lanes ahead = shaft.origin.z - lanes_load(&bundle->origin[z][first]);
        const Lanes off =
            lanes_max(lanes_abs(lanes_madd(slope_x, ahead, lanes_load(&bundle->origin[x][first]) - shaft.origin.x)),
                      lanes_abs(lanes_madd(slope_y, ahead, lanes_load(&bundle->origin[y][first]) - shaft.origin.y)));
        radius = lanes_select(lanes_of_bits(bits),
                              lanes_max(radius, lanes_madd(lanes_abs(ahead), lanes_splat(0x1p-16F), off)), radius);
        flare = lanes_select(
            lanes_of_bits(bits),
            lanes_max(flare, lanes_max(lanes_abs(slope_x - shaft.slope.x), lanes_abs(slope_y - shaft.slope.y))), flare);
    }
    shaft.radius = -lanes_least(-radius) * 1.001F;
    shaft.flare = -lanes_least(-flare) * 1.001F + 0x1p-16F;
    return shaft;
}

KERNEL_INLINE void test_triangles(const Bundle *bundle, const TriangleBlock *block, unsigned slots, int z, size_t first,
                                  unsigned rays) {
    const int x = axis_after(z);
    const int y = axis_after(x);
    const Lanes inverse_z = lanes_load(&bundle->inverse[z][first]);
    const Shear shear = {{lanes_load(&bundle->origin[x][first]), lanes_load(&bundle->origin[y][first]),
                          lanes_load(&bundle->origin[z][first])},
                         lanes_load(&bundle->direction[x][first]) * -inverse_z,
                         lanes_load(&bundle->direction[y][first]) * -inverse_z,
                         inverse_z};
    RayBatch *hits = bundle->hits;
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
        record_hits(bundle, first, hit, found.distance, bundle->instance);
        store_where(hit, &hits->u[first], found.u);
        store_where(hit, &hits->v[first], found.v);
        store_id_where(hit, &hits->triangle[first], block->ids[slot]);
    }
}

/* A packet costs a test for each triangle, and lone rays one each. */
KERNEL_INLINE void test_leaf(const Bundle *bundle, BvhRef leaf, const Shaft *shaft, RaySet rays) {
    RaySet lone = rays;
    if (bundle->mesh->blocks && count_of(rays) > FEW) {
        const TriangleBlock *block = &bundle->mesh->blocks[bvh_leaf_first(leaf)];
        const unsigned slots = shaft_cull(shaft, block) & ((1U << bvh_leaf_size(leaf)) - 1);
        if (!slots)
            return;
        for (unsigned bits; rays;) {
            const size_t first = take_packet(&rays, &bits);
            if (count_of(bits) * (LANE_COUNT < BVH_WIDTH ? 2 : 1) < count_of(slots))
                continue;
            test_triangles(bundle, block, slots, shaft->axis, first, bits);
            lone ^= (RaySet)bits << first;
        }
    }
    if (lone)
        lone_test_leaf(bundle, leaf, lone);
}

KERNEL_INLINE void put_off(const Bundle *bundle, Errands *errands, BvhRef subtree, RaySet rays) {
    bool is_full = false;
    errands->rays |= rays;
    for (; rays; rays &= rays - 1) {
        const int ray = __builtin_ctzll(rays);
        errands->subtrees[ray][errands->counts[ray]++] = subtree;
        is_full |= errands->counts[ray] == MOST_PUT_OFF;
    }
    if (is_full)
        lone_finish(bundle, errands);
}

/* A packet's rays must share the triangle test's axis. Returns those that run near enough to the first ray to do so. */
static RaySet choose_axes(Bundle *bundle, RaySet rays, int *axis_out) {
    const int leader = __builtin_ctzll(rays);
    const Vec3 lead = {bundle->direction[0][leader], bundle->direction[1][leader], bundle->direction[2][leader]};
    const int shared = *axis_out = vec3_longest_axis(lead);
    RaySet followers = 0;
    for (unsigned bits; rays;) {
        const size_t first = take_packet(&rays, &bits);
        const Lanes3 direction = load_vectors(bundle->direction, first);
        const Lanes3 size = {lanes_abs(direction.x), lanes_abs(direction.y), lanes_abs(direction.z)};
        const Lanes longest = lanes_max(size.x, lanes_max(size.y, size.z));
        const Lanes own = lanes_select(lanes_at_most(longest, size.x), lanes_splat(0),
                                       lanes_select(lanes_at_most(longest, size.y), lanes_splat(1), lanes_splat(2)));
        const Lanes along = lanes3_dot(direction, lanes3_splat(lead));
        const LaneMask follows =
            lanes_below(0.9F * vec3_length(lead) * lanes_sqrt(lanes3_dot(direction, direction)), along);
        lanes_store(&bundle->axis[first], lanes_select(follows, lanes_splat((float)shared), own));
        followers |= (RaySet)(lanes_bits(follows) & bits) << first;
    }
    return followers;
}

void walk_mesh(Bundle *bundle, RaySet all) {
    int axis = 0;
    RaySet rays = choose_axes(bundle, all, &axis);
    rays = count_of(rays) > count_of(all) / 2 && count_of(rays) > FEW ? rays : 0;
    BvhRef place = bundle->mesh->bvh.root;
    find_slabs(bundle, all);
    Errands errands;
    errands.rays = 0;
    memset(errands.counts, 0, sizeof errands.counts);
    put_off(bundle, &errands, place, all & ~rays);
    const RaySet together = rays;
    const Shaft shaft = rays ? shaft_round(bundle, rays, axis) : (Shaft){0};
    Walk walk;
    for (walk_start(&walk, bundle, rays); rays; rays = walk_on(&walk, &place))
        if (place & BVH_LEAF) {
            test_leaf(bundle, place, &shaft, rays);
            walk.frustum.reach = farthest_reach(bundle, together);
        } else if (count_of(rays) > FEW)
            walk_into(&walk, place, rays);
        else
            put_off(bundle, &errands, place, rays);
    if (errands.rays)
        lone_finish(bundle, &errands);
}
