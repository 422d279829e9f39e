/* The kernel: hybrid traversal (Benthin et al., "Combining Single and Packet-Ray Tracing", 2012). A packet goes down
 * the tree with a ray in each lane. Where few of its rays remain, each goes on alone with a child in each lane. Both
 * levels of the hierarchy share the two loops. Compiled once for each instruction set; see lanes.h. */
#include "accel/intersect.h"
#include "accel/kernel.h"

#ifndef KERNEL_SYMBOL
#define KERNEL_SYMBOL kernel_plain
#define KERNEL_KIND KERNEL_PLAIN
#endif

enum { STACK_SIZE = BVH_MAX_DEPTH * (BVH_WIDTH - 1) + 1 };

/* Covers the rounding of the box test (Ize, "Robust BVH Ray Traversal", 2013) and of the triangle test's projection. */
static const float EXIT_SLACK = 1 + 0x1p-19F;

typedef enum Level { LEVEL_INSTANCES, LEVEL_TRIANGLES, LEVEL_BALLS } Level;
typedef enum Query { QUERY_NEAREST, QUERY_ANY } Query;

/* What a packet has hit so far. A lane that needs no more has a negative distance, and so enters no box. */
typedef struct Hits {
    Lanes distance, u, v;
    LaneInts instance, triangle;
} Hits;

/* A packet in one tree, in that tree's space. */
typedef struct Walk {
    Lanes3 origin, direction, inverse;
    RayFrame frame; /* for triangles */
    Hits *hits;
    const BvhNode *nodes;
    const Instance *instances;
    const BvhBox *boxes;
    const TriangleBlock *blocks;
    const BallBlock *balls;
    uint32_t instance; /* whose triangles these are */
} Walk;

static void walk_mesh_nearest(const Walk *walk, BvhRef root, LaneMask active);
static void walk_mesh_any(const Walk *walk, BvhRef root, LaneMask active);

KERNEL_INLINE void record_hits(Hits *hits, LaneMask hit, Lanes distance, uint32_t instance, Query query) {
    hits->distance = lanes_select(hit, query == QUERY_ANY ? lanes_splat(-1) : distance, hits->distance);
    hits->instance = (hit & (int32_t)instance) | (~hit & hits->instance);
}

KERNEL_INLINE Lanes3 map_vectors(const Affine *map, Lanes3 v) {
    const Lanes3 x = lanes3_scale(lanes3_splat(map->x), v.x);
    return lanes3_along(lanes3_along(x, lanes3_splat(map->y), v.y), lanes3_splat(map->z), v.z);
}

KERNEL_INLINE void enter_mesh(const MeshTree *mesh, uint32_t id, Lanes3 origin, Lanes3 direction, Hits *hits,
                              LaneMask active, Query query) {
    const Walk walk = {.origin = origin,
                       .direction = direction,
                       .inverse = lanes3_reciprocal(direction),
                       .frame = ray_frame(origin, direction),
                       .hits = hits,
                       .nodes = mesh->bvh.nodes,
                       .blocks = mesh->blocks,
                       .balls = mesh->balls,
                       .instance = id};
    (query == QUERY_ANY ? walk_mesh_any : walk_mesh_nearest)(&walk, mesh->bvh.root, active);
}

KERNEL_INLINE void test_instance(const Walk *walk, uint32_t id, LaneMask active, Query query) {
    const Instance *instance = &walk->instances[id];
    /* Subtracting first keeps the detail of things far from the origin. */
    const Lanes3 offset = lanes3_sub(walk->origin, lanes3_splat(instance->to_world.origin));
    const Lanes3 origin = map_vectors(&instance->to_local, offset);
    const Lanes3 direction = map_vectors(&instance->to_local, walk->direction);
    Lanes distance;
    switch (instance->shape) {
    case SHAPE_SPHERE: distance = intersect_sphere(origin, direction); break;
    case SHAPE_PLANE: distance = intersect_plane(origin, direction); break;
    case SHAPE_QUAD: distance = intersect_quad(origin, direction); break;
    case SHAPE_BOX: distance = intersect_box(origin, direction); break;
    case SHAPE_CYLINDER: distance = intersect_cylinder(origin, direction); break;
    default: enter_mesh(instance->mesh, id, origin, direction, walk->hits, active, query); return;
    }
    record_hits(walk->hits, active & (distance > 0) & (distance < walk->hits->distance), distance, id, query);
}

KERNEL_INLINE void test_block_with_packet(const Walk *walk, BvhRef leaf, LaneMask active, Query query) {
    const TriangleBlock *block = &walk->blocks[bvh_leaf_first(leaf)];
    Hits *hits = walk->hits;
    for (uint32_t slot = 0; slot < bvh_leaf_size(leaf); slot++) {
        Lanes3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] =
                lanes3_splat(vec3(block->corners[i][0][slot], block->corners[i][1][slot], block->corners[i][2][slot]));
        TriangleHits found;
        const LaneMask hit = active & intersect_triangles(&walk->frame, corners, hits->distance, &found);
        if (!lanes_bits(hit))
            continue;
        record_hits(hits, hit, found.distance, walk->instance, query);
        hits->u = lanes_select(hit, found.u, hits->u);
        hits->v = lanes_select(hit, found.v, hits->v);
        hits->triangle = (hit & (int32_t)block->ids[slot]) | (~hit & hits->triangle);
    }
}

/* For one ray against an element in each lane. Returns the lane of the nearest hit. */
KERNEL_INLINE uint32_t record_nearest(const Walk *walk, int lane, LaneMask hit, Lanes found, Query query) {
    const Lanes distances = lanes_select(hit, found, lanes_splat(INFINITY));
    const int slot = __builtin_ctz(lanes_bits(distances == lanes_least(distances)));
    walk->hits->distance[lane] = query == QUERY_ANY ? -1 : distances[slot];
    walk->hits->instance[lane] = (int32_t)walk->instance;
    return (uint32_t)slot;
}

KERNEL_INLINE void test_block_with_ray(const Walk *walk, BvhRef leaf, int lane, Query query) {
    const TriangleBlock *block = &walk->blocks[bvh_leaf_first(leaf)];
    const RayFrame frame = {lanes3_spread(&walk->frame.origin, lane), lanes3_spread(&walk->frame.across, lane),
                            lanes3_spread(&walk->frame.up, lane), lanes3_spread(&walk->frame.along, lane)};
    Hits *hits = walk->hits;
    for (uint32_t first = 0; first < bvh_leaf_size(leaf); first += LANE_COUNT) {
        Lanes3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = (Lanes3){lanes_load(&block->corners[i][0][first]), lanes_load(&block->corners[i][1][first]),
                                  lanes_load(&block->corners[i][2][first])};
        TriangleHits found;
        const LaneMask hit = intersect_triangles(&frame, corners, lanes_splat(hits->distance[lane]), &found);
        if (!lanes_bits(hit))
            continue;
        const uint32_t slot = record_nearest(walk, lane, hit, found.distance, query);
        hits->u[lane] = found.u[slot];
        hits->v[lane] = found.v[slot];
        hits->triangle[lane] = (int32_t)block->ids[first + slot];
    }
}

/* A ray at a time: balls are small, so few of a packet's rays reach the same leaf. */
KERNEL_INLINE void test_balls_with_ray(const Walk *walk, BvhRef leaf, int lane, Query query) {
    const BallBlock *block = &walk->balls[bvh_leaf_first(leaf)];
    Hits *hits = walk->hits;
    for (uint32_t first = 0; first < bvh_leaf_size(leaf); first += LANE_COUNT) {
        const Lanes3 centers = {lanes_load(&block->centers[0][first]), lanes_load(&block->centers[1][first]),
                                lanes_load(&block->centers[2][first])};
        const Lanes found = intersect_ball(lanes3_spread(&walk->origin, lane), lanes3_spread(&walk->direction, lane),
                                           centers, lanes_load(&block->inverse_radii[first]));
        const LaneMask hit = (found > 0) & (found < hits->distance[lane]);
        if (lanes_bits(hit))
            hits->triangle[lane] = (int32_t)block->ids[first + record_nearest(walk, lane, hit, found, query)];
    }
}

/* Where rays enter boxes, given the distances to the planes that face them and to those behind; infinity if never. */
KERNEL_INLINE Lanes box_entry(Lanes3 front, Lanes3 back, Lanes reach) {
    const Lanes enter = lanes_max(lanes_max(front.x, front.y), lanes_max(front.z, lanes_splat(0)));
    const Lanes leave = lanes_min(lanes_min(back.x, back.y), lanes_min(back.z, reach));
    return lanes_select(enter <= leave * EXIT_SLACK, enter, lanes_splat(INFINITY));
}

typedef struct RayStop {
    BvhRef ref;
    float entry;
} RayStop;

/* One ray, with its values in every lane. */
typedef struct LoneRay {
    Lanes3 origin, inverse;
    int front[3]; /* which plane of each pair faces it */
} LoneRay;

/* Pushes the children that the ray enters, the nearest on top, and returns the new top. */
KERNEL_INLINE RayStop *push_children(const BvhNode *node, const LoneRay *ray, float reach, RayStop *top, Query query) {
    RayStop *const base = top;
    for (int first = 0; first < BVH_WIDTH; first += LANE_COUNT) {
        Lanes3 sides[2];
        for (int back = 0; back < 2; back++) {
            const Lanes3 planes = {lanes_load(&node->planes[0][ray->front[0] ^ back][first]),
                                   lanes_load(&node->planes[1][ray->front[1] ^ back][first]),
                                   lanes_load(&node->planes[2][ray->front[2] ^ back][first])};
            sides[back] = lanes3_mul(lanes3_sub(planes, ray->origin), ray->inverse);
        }
        const Lanes entries = box_entry(sides[0], sides[1], lanes_splat(reach));
        for (unsigned bits = lanes_bits(entries < INFINITY); bits; bits &= bits - 1) {
            const int child = __builtin_ctz(bits);
            const RayStop stop = {node->children[first + child], entries[child]};
            RayStop *place = top++;
            for (; query == QUERY_NEAREST && place > base && place[-1].entry < stop.entry; place--)
                place[0] = place[-1];
            *place = stop;
        }
    }
    return top;
}

KERNEL_INLINE void walk_ray(const Walk *walk, BvhRef root, int lane, Level level, Query query) {
    const LoneRay ray = {lanes3_spread(&walk->origin, lane),
                         lanes3_spread(&walk->inverse, lane),
                         {walk->inverse.x[lane] < 0, walk->inverse.y[lane] < 0, walk->inverse.z[lane] < 0}};
    RayStop stack[STACK_SIZE];
    RayStop *top = stack;
    *top++ = (RayStop){root, 0};
    float reach = walk->hits->distance[lane];
    while (top > stack) {
        const RayStop stop = *--top;
        if (stop.entry > reach)
            continue;
        if (!(stop.ref & BVH_LEAF)) {
            top = push_children(&walk->nodes[stop.ref], &ray, reach, top, query);
            continue;
        }
        if (level == LEVEL_TRIANGLES)
            test_block_with_ray(walk, stop.ref, lane, query);
        else if (level == LEVEL_BALLS)
            test_balls_with_ray(walk, stop.ref, lane, query);
        else
            test_instance(walk, walk->boxes[bvh_leaf_first(stop.ref)].id, lanes_index() == lane, query);
        reach = walk->hits->distance[lane];
        if (query == QUERY_ANY && reach < 0)
            return;
    }
}

typedef struct PacketStop {
    Lanes entries; /* infinite for the rays that do not come here */
    BvhRef ref;
    float least_entry;
} PacketStop;

KERNEL_INLINE PacketStop *push_children_for_packet(const BvhNode *node, const Walk *walk, Lanes reach, PacketStop *top,
                                                   Query query) {
    PacketStop *const base = top;
    for (uint32_t child = 0; child < node->child_count; child++) {
        Lanes3 sides[2];
        for (int i = 0; i < 2; i++) {
            const Vec3 corner = {node->planes[0][i][child], node->planes[1][i][child], node->planes[2][i][child]};
            sides[i] = lanes3_mul(lanes3_sub(lanes3_splat(corner), walk->origin), walk->inverse);
        }
        const Lanes3 front = {lanes_min(sides[0].x, sides[1].x), lanes_min(sides[0].y, sides[1].y),
                              lanes_min(sides[0].z, sides[1].z)};
        const Lanes3 back = {lanes_max(sides[0].x, sides[1].x), lanes_max(sides[0].y, sides[1].y),
                             lanes_max(sides[0].z, sides[1].z)};
        const Lanes entries = box_entry(front, back, reach);
        if (!lanes_bits(entries < INFINITY))
            continue;
        const float least_entry = query == QUERY_NEAREST ? lanes_least(entries) : 0;
        PacketStop *place = top++;
        for (; query == QUERY_NEAREST && place > base && place[-1].least_entry < least_entry; place--)
            place[0] = place[-1];
        *place = (PacketStop){entries, node->children[child], least_entry};
    }
    return top;
}

/* A packet costs a vector test for each child or triangle, and lone rays one each, with more branches. */
KERNEL_INLINE bool better_alone(unsigned rays, BvhRef ref, Level level) {
    const uint32_t count = (uint32_t)__builtin_popcount(rays);
    if (ref & BVH_LEAF)
        return level == LEVEL_BALLS ||
               (level == LEVEL_TRIANGLES && count * (BVH_WIDTH / LANE_COUNT) < bvh_leaf_size(ref));
    return count <= (level == LEVEL_INSTANCES ? 1 : LANE_COUNT / 3);
}

KERNEL_INLINE void walk_packet(const Walk *walk, BvhRef root, LaneMask rays, Level level, Query query) {
    PacketStop stack[STACK_SIZE];
    PacketStop *top = stack;
    if (root != BVH_NONE)
        *top++ = (PacketStop){lanes_select(rays, lanes_splat(0), lanes_splat(INFINITY)), root, 0};
    while (top > stack) {
        top--;
        const BvhRef ref = top->ref;
        const LaneMask active = top->entries <= walk->hits->distance;
        const unsigned bits = lanes_bits(active);
        if (!bits)
            continue;
        if (better_alone(bits, ref, level)) {
            for (unsigned left = bits; left; left &= left - 1)
                walk_ray(walk, ref, __builtin_ctz(left), level, query);
        } else if (!(ref & BVH_LEAF)) {
            const Lanes reach = lanes_select(active, walk->hits->distance, lanes_splat(-1));
            top = push_children_for_packet(&walk->nodes[ref], walk, reach, top, query);
        } else if (level == LEVEL_TRIANGLES) {
            test_block_with_packet(walk, ref, active, query);
        } else if (level == LEVEL_INSTANCES) {
            test_instance(walk, walk->boxes[bvh_leaf_first(ref)].id, active, query);
        }
    }
}

/* x * 0 is zero for finite x alone. A NaN would pass the test of an unused child's box. */
KERNEL_INLINE LaneMask finite_rays(const Walk *walk) {
    const Lanes sum = lanes3_dot(walk->origin, walk->direction);
    return sum * 0 == 0;
}

KERNEL_INLINE void walk_mesh(const Walk *walk, BvhRef root, LaneMask active, Query query) {
    if (walk->balls)
        walk_packet(walk, root, active & finite_rays(walk), LEVEL_BALLS, query);
    else
        walk_packet(walk, root, active & finite_rays(walk), LEVEL_TRIANGLES, query);
}

static void walk_mesh_nearest(const Walk *walk, BvhRef root, LaneMask active) {
    walk_mesh(walk, root, active, QUERY_NEAREST);
}

static void walk_mesh_any(const Walk *walk, BvhRef root, LaneMask active) {
    walk_mesh(walk, root, active, QUERY_ANY);
}

KERNEL_INLINE Hits trace_packet(const World *world, Lanes3 origin, Lanes3 direction, Lanes reach, LaneMask active,
                                Query query) {
    Hits hits = {.distance = lanes_min(lanes_splat(RAY_ENDLESS), reach), .instance = (LaneInts){0} - 1};
    Walk walk;
    walk.origin = origin;
    walk.direction = direction;
    walk.inverse = lanes3_reciprocal(direction);
    walk.hits = &hits;
    walk.instances = world->instances;
    active &= finite_rays(&walk);
    for (int part = 0; part < WORLD_PART_COUNT; part++) {
        const InstanceTree *tree = &world->parts[part];
        walk.nodes = tree->bvh.nodes;
        walk.boxes = tree->boxes;
        for (size_t i = 0; i < tree->plane_count; i++)
            test_instance(&walk, tree->planes[i], active, query);
        walk_packet(&walk, tree->bvh.root, active, LEVEL_INSTANCES, query);
    }
    return hits;
}

/* Spare lanes repeat the first ray, since what the batch holds there may be slow to compute with. */
KERNEL_INLINE Lanes load_rays(const float *values, LaneMask active) {
    return lanes_select(active, lanes_load(values), lanes_splat(values[0]));
}

KERNEL_INLINE Lanes3 load_vectors(float values[3][RAY_BATCH_SIZE], size_t first, LaneMask active) {
    return (Lanes3){load_rays(&values[0][first], active), load_rays(&values[1][first], active),
                    load_rays(&values[2][first], active)};
}

KERNEL_INLINE void trace_batch(const World *world, RayBatch *batch, Query query) {
    for (size_t first = 0; first < batch->count; first += LANE_COUNT) {
        const LaneMask active = lanes_index() < (int32_t)(batch->count - first);
        const Hits hits = trace_packet(world, load_vectors(batch->origin, first, active),
                                       load_vectors(batch->direction, first, active),
                                       load_rays(&batch->distance[first], active), active, query);
        memcpy(&batch->instance[first], &hits.instance, sizeof(Lanes));
        memcpy(&batch->triangle[first], &hits.triangle, sizeof(Lanes));
        if (query == QUERY_NEAREST) {
            memcpy(&batch->distance[first], &hits.distance, sizeof(Lanes));
            memcpy(&batch->u[first], &hits.u, sizeof(Lanes));
            memcpy(&batch->v[first], &hits.v, sizeof(Lanes));
        }
    }
}

static void trace_nearest(const World *world, RayBatch *batch) {
    trace_batch(world, batch, QUERY_NEAREST);
}

static void trace_any(const World *world, RayBatch *batch) {
    trace_batch(world, batch, QUERY_ANY);
}

static Hit trace_nearest_one(const World *world, Ray ray) {
    const Hits hits = trace_packet(world, lanes3_splat(ray.origin), lanes3_splat(ray.direction), lanes_splat(ray.reach),
                                   lanes_index() == 0, QUERY_NEAREST);
    return (Hit){(uint32_t)hits.instance[0], hits.distance[0], (uint32_t)hits.triangle[0], hits.u[0], hits.v[0]};
}

const Kernel KERNEL_SYMBOL = {KERNEL_KIND, trace_nearest, trace_any, trace_nearest_one};
