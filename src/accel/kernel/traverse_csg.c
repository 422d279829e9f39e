/* Rays against a CSG tree, a packet at a time. Each ray steps from one crossing of a leaf's surface to the next, until
 * it finds that it has entered or left the whole solid. Nothing is sorted or stored, so a tree may be of any size. */
#include "accel/kernel/chords.h"
#include "accel/kernel/instance_space.h"

enum { CACHED_LEAVES = 8 };

/* Crossings within this share of the numbers involved count as one. So a cut that is flush with a face goes through
 * it, and solids that touch are joined, whichever way their distances were rounded. */
static const float COINCIDENCE = 0x1p-16F;

/* A crossing of a leaf's surface. A float holds any instance's id exactly. */
typedef struct LeafCrossing {
    Lanes distance, instance;
    Lanes triangle_bits, u, v; /* on a mesh */
} LeafCrossing;

typedef struct Sweep {
    const RayStream *stream;
    const BvhInstance *instances;
    size_t first; /* the packet's first ray */
    Lanes3 origin, inverse_direction;
    Lanes at;          /* how far each ray has got */
    Lanes slack;       /* the part of the coincidence distance that does not grow along the ray */
    LeafCrossing next; /* the nearest beyond `at` that could take the ray in or out */
    uint32_t cached_ids[CACHED_LEAVES];
    Chords cached[CACHED_LEAVES];
} Sweep;

/* Of crossings that coincide, the first leaf's counts, so that materials do not flicker. */
KERNEL_INLINE LaneMask offer_crossing(Sweep *sweep, LaneMask rays, Lanes distance, uint32_t instance) {
    const Lanes padded = lanes_madd(distance, lanes_splat(1 + COINCIDENCE / 2), sweep->slack * 0.5F);
    const LaneMask is_next = rays & lanes_below(sweep->at, distance) & lanes_below(padded, sweep->next.distance);
    sweep->next.distance = lanes_select(is_next, distance, sweep->next.distance);
    sweep->next.instance = lanes_select(is_next, lanes_splat((float)instance), sweep->next.instance);
    return is_next;
}

KERNEL_INLINE LaneMask classify_chord(Sweep *sweep, LaneMask rays, Chord chord, uint32_t instance) {
    const LaneMask has_entered = lanes_at_most(chord.enter, sweep->at);
    rays &= lanes_below(chord.enter, chord.leave);
    offer_crossing(sweep, rays, lanes_select(has_entered, chord.leave, chord.enter), instance);
    return rays & has_entered & lanes_below(sweep->at, chord.leave);
}

static LaneMask classify_shape(Sweep *sweep, uint32_t id, LaneMask rays) {
    Chords *chords = &sweep->cached[id % CACHED_LEAVES];
    if (sweep->cached_ids[id % CACHED_LEAVES] != id) {
        const BvhInstance *instance = &sweep->instances[id];
        const Lanes3 origin = local_origins(sweep->stream, instance, sweep->first);
        const Lanes3 direction = map_vectors(&instance->to_local, load_vectors(sweep->stream->direction, sweep->first));
        chords_in_shape(instance, &origin, &direction, chords);
        sweep->cached_ids[id % CACHED_LEAVES] = id;
    }
    const LaneMask in_first = classify_chord(sweep, rays, chords->first, id);
    return in_first | classify_chord(sweep, rays, chords->second, id);
}

static bool meets_back(const CsgMesh *mesh, uint32_t triangle, Vec3 direction) {
    const uint32_t *vertex = mesh->triangles[triangle].vertex;
    const Vec3 corner = mesh->positions[vertex[0]];
    const Vec3 normal =
        vec3_cross(vec3_sub(mesh->positions[vertex[1]], corner), vec3_sub(mesh->positions[vertex[2]], corner));
    return vec3_dot(normal, direction) * mesh->orientation > 0;
}

/* A ray is inside a closed mesh if it meets the next triangle from behind. */
static LaneMask classify_mesh(Sweep *sweep, const CsgNode *leaf, LaneMask rays) {
    const BvhInstance *instance = &sweep->instances[leaf->instance];
    RayBatch hits;
    RayStream stream;
    stream.hits = &hits;
    stream.query = QUERY_NEAREST;
    stream.nodes = instance->mesh->bvh.nodes;
    stream.mesh = instance->mesh;
    stream.instance = leaf->instance;
    const Lanes3 direction = map_vectors(&instance->to_local, load_vectors(sweep->stream->direction, sweep->first));
    const Lanes3 origin = lanes3_along(local_origins(sweep->stream, instance, sweep->first), direction, sweep->at);
    const unsigned traced = lanes_bits(rays) & load_packet(&stream, 0, origin, direction);
    lanes_store(hits.distance, lanes_splat(RAY_T_MAX));
    memset(hits.instance, 0xFF, sizeof hits.instance);
    memset(hits.triangle, 0, sizeof hits.triangle);
    lanes_store(hits.u, lanes_splat(0));
    lanes_store(hits.v, lanes_splat(0));
    if (traced && instance->mesh->bvh.root != BVH_NONE)
        traverse_blas(&stream, traced);
    unsigned found = 0;
    unsigned inside = 0;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        if (hits.instance[lane] != NO_INSTANCE) {
            const Vec3 heading = {direction.x[lane], direction.y[lane], direction.z[lane]};
            found |= 1U << lane;
            inside |= (unsigned)meets_back(leaf->mesh, hits.triangle[lane], heading) << lane;
        }
    const Lanes distance = sweep->at + lanes_max(lanes_load(hits.distance), sweep->at * 0x1p-22F);
    const LaneMask is_next = offer_crossing(sweep, lanes_of_bits(found), distance, leaf->instance);
    Lanes triangle_bits;
    memcpy(&triangle_bits, hits.triangle, sizeof triangle_bits);
    sweep->next.triangle_bits = lanes_select(is_next, triangle_bits, sweep->next.triangle_bits);
    sweep->next.u = lanes_select(is_next, lanes_load(hits.u), sweep->next.u);
    sweep->next.v = lanes_select(is_next, lanes_load(hits.v), sweep->next.v);
    return lanes_of_bits(inside);
}

/* Whether the box holds any of the ray from where it is to its next crossing so far. */
KERNEL_INLINE LaneMask may_reach(const Sweep *sweep, Bounds box) {
    const Lanes3 low = lanes3_sub(lanes3_splat(box.min), sweep->origin);
    const Lanes3 high = lanes3_sub(lanes3_splat(box.max), sweep->origin);
    const Lanes3 inverse = sweep->inverse_direction;
    const Lanes zero = lanes_splat(0);
    const Chord x = chord_between(low.x, high.x, inverse.x, zero, zero);
    const Chord y = chord_between(low.y, high.y, inverse.y, zero, zero);
    const Chord z = chord_between(low.z, high.z, inverse.z, zero, zero);
    const Chord chord = chord_overlap(chord_overlap(x, y), chord_overlap(z, (Chord){sweep->at, sweep->next.distance}));
    return lanes_at_most(chord.enter, chord.leave * EXIT_SLACK);
}

/* Returns those of the rays that are inside the node, and brings their next crossings nearer. Where the first operand
 * settles the answer, it does so until its own next crossing, and the second is left alone. */
static LaneMask classify(Sweep *sweep, const CsgNode *node, LaneMask rays) {
    rays &= csg_is_empty(node) ? lanes_of_bits(0) : may_reach(sweep, node->bounds);
    if (!lanes_bits(rays))
        return rays;
    if (node->operation == CSG_NONE)
        return node->mesh ? classify_mesh(sweep, node, rays) : classify_shape(sweep, node->instance, rays);
    const LaneMask in_first = classify(sweep, node->operands[0], rays);
    const LaneMask undecided = node->operation == CSG_UNION ? rays & ~in_first : in_first;
    const LaneMask in_second = lanes_bits(undecided) ? classify(sweep, node->operands[1], undecided) : undecided;
    return node->operation == CSG_UNION          ? in_first | in_second
           : node->operation == CSG_INTERSECTION ? in_second
                                                 : in_first & ~in_second;
}

static void record_crossings(const Sweep *sweep, LaneMask rays, const LeafCrossing *crossing) {
    RayBatch *hits = sweep->stream->hits;
    for (unsigned bits = lanes_bits(rays); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const size_t ray = sweep->first + (size_t)lane;
        hits->distance[ray] = sweep->stream->query == QUERY_ANY ? -1 : crossing->distance[lane];
        hits->instance[ray] = (uint32_t)crossing->instance[lane];
        hits->triangle[ray] = bits_of_float(crossing->triangle_bits[lane]);
        hits->u[ray] = crossing->u[lane];
        hits->v[ray] = crossing->v[lane];
    }
}

static void sweep_packet(Sweep *sweep, const CsgNode *root, LaneMask rays) {
    const Lanes t_max = lanes_load(&sweep->stream->hits->distance[sweep->first]);
    sweep->at = lanes_splat(0);
    sweep->next = (LeafCrossing){.distance = t_max};
    const LaneMask started_inside = classify(sweep, root, rays);
    while (lanes_bits(rays &= lanes_below(sweep->next.distance, t_max))) {
        const LeafCrossing crossing = sweep->next;
        sweep->at = lanes_madd(crossing.distance, lanes_splat(1 + COINCIDENCE), sweep->slack);
        sweep->next.distance = lanes_max(t_max, sweep->at);
        const LaneMask has_crossed = rays & (classify(sweep, root, rays) ^ started_inside);
        record_crossings(sweep, has_crossed, &crossing);
        rays &= ~has_crossed;
    }
}

void traverse_csg(const RayStream *stream, const BvhInstance *instances, const CsgNode *root, RaySet rays) {
    Sweep sweep;
    sweep.stream = stream;
    sweep.instances = instances;
    const float size = csg_is_endless(root) ? 0 : vec3_max_abs(bounds_size(root->bounds));
    for (unsigned bits; rays;) {
        sweep.first = take_packet(&rays, &bits);
        const Lanes3 direction = load_vectors(stream->direction, sweep.first);
        sweep.origin = load_vectors(stream->origin, sweep.first);
        sweep.inverse_direction =
            (Lanes3){lanes_reciprocal(direction.x), lanes_reciprocal(direction.y), lanes_reciprocal(direction.z)};
        const Lanes magnitude = size + lanes_sqrt(lanes3_dot(sweep.origin, sweep.origin)) * 0.125F;
        sweep.slack = COINCIDENCE * magnitude / lanes_sqrt(lanes3_dot(direction, direction) + 1e-37F);
        memset(sweep.cached_ids, 0xFF, sizeof sweep.cached_ids);
        sweep_packet(&sweep, root, lanes_of_bits(bits));
    }
}
