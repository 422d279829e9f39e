/* The kernel's entry: a batch in the trees of instances. */
#include "accel/kernel/chords.h"
#include "accel/kernel/instance_space.h"
#include "accel/kernel/traversal.h"

static LevelOfDetail local_detail(const LevelOfDetail *detail, const BvhInstance *instance) {
    return (LevelOfDetail){affine_vector(&instance->to_local, vec3_sub(detail->eye, instance->to_world.origin)),
                           detail->size * vec3_length(instance->to_local.x), detail->size_per_distance};
}

static void test_mesh(const RayStream *outer, const Tlas *tlas, uint32_t id, RaySet rays) {
    const BvhInstance *instance = &tlas->instances[id];
    RayStream stream;
    stream.hits = outer->hits;
    stream.query = outer->query;
    stream.nodes = instance->mesh->bvh.nodes;
    stream.mesh = instance->mesh;
    stream.instance = id;
    RaySet finite = 0;
    for (unsigned bits; rays;) {
        const size_t first = take_packet(&rays, &bits);
        const Lanes3 direction = map_vectors(&instance->to_local, load_vectors(outer->direction, first));
        finite |= (RaySet)(bits & load_packet(&stream, first, local_origins(outer, instance, first), direction))
                  << first;
    }
    if (instance->mesh->cloud) {
        const LevelOfDetail detail = local_detail(&tlas->detail, instance);
        traverse_cloud(&stream, &detail, finite);
    } else if (finite && instance->mesh->bvh.root != BVH_NONE) {
        traverse_blas(&stream, finite);
    }
}

KERNEL_INLINE Lanes intersect_by_chords(const BvhInstance *instance, Lanes3 origin, Lanes3 direction) {
    Chords chords;
    chords_in_shape(instance, &origin, &direction, &chords);
    return chords_first_hit(&chords);
}

static void test_instance(const RayStream *stream, const Tlas *tlas, uint32_t id, RaySet rays) {
    const BvhInstance *instance = &tlas->instances[id];
    if (instance->csg) {
        traverse_csg(stream, tlas->instances, instance->csg, rays);
        return;
    }
    if (instance->shape == SHAPE_MESH) {
        test_mesh(stream, tlas, id, rays);
        return;
    }
    for (unsigned bits; rays;) {
        const size_t first = take_packet(&rays, &bits);
        const Lanes3 origin = local_origins(stream, instance, first);
        const Lanes3 direction = map_vectors(&instance->to_local, load_vectors(stream->direction, first));
        Lanes distance;
        switch (instance->shape) {
        case SHAPE_SPHERE: distance = intersect_sphere(origin, direction); break;
        case SHAPE_PLANE: distance = intersect_plane(origin, direction); break;
        case SHAPE_QUAD: distance = intersect_quad(origin, direction); break;
        case SHAPE_BOX: distance = chord_first_hit(chord_in_cube(origin, direction)); break;
        case SHAPE_CYLINDER: distance = chord_first_hit(chord_in_cylinder(origin, direction)); break;
        default: distance = intersect_by_chords(instance, origin, direction);
        }
        const LaneMask is_nearer = lanes_below(distance, lanes_load(&stream->hits->distance[first]));
        record_hits(stream, first, lanes_of_bits(bits) & lanes_positive(distance) & is_nearer, distance, id);
    }
}

static void traverse_instances(RayStream *stream, const Tlas *tlas, const InstanceTree *tree, RaySet rays) {
    for (size_t i = 0; i < tree->plane_count; i++)
        test_instance(stream, tlas, tree->planes[i], rays);
    BvhRef place = tree->bvh.root;
    if (place == BVH_NONE)
        return;
    stream->nodes = tree->bvh.nodes;
    Traversal traversal;
    for (traversal_start(&traversal, stream, place & BVH_LEAF ? 0 : rays); rays;
         rays = traversal_next(&traversal, &place))
        if (place & BVH_LEAF)
            test_instance(stream, tlas, tree->boxes[bvh_leaf_first(place)].id, rays);
        else
            traversal_descend(&traversal, place, rays);
}

/* Spare lanes repeat the first ray, since what the batch holds there may be slow to compute with. */
KERNEL_INLINE Lanes3 load_given(const RayVectors vectors, size_t first, LaneMask given) {
    const Lanes3 all = load_vectors(vectors, first);
    return (Lanes3){lanes_select(given, all.x, lanes_splat(vectors[0][0])),
                    lanes_select(given, all.y, lanes_splat(vectors[1][0])),
                    lanes_select(given, all.z, lanes_splat(vectors[2][0]))};
}

static void trace(const Tlas *tlas, RayBatch *batch, Query query) {
    const RayBatch *given = batch;
    RayStream stream;
    stream.hits = batch;
    stream.query = query;
    stream.mesh = NULL;
    RaySet rays = 0;
    for (size_t first = 0; first < batch->count; first += LANE_COUNT) {
        const LaneMask used = lanes_of_bits((1U << min_size(batch->count - first, LANE_COUNT)) - 1);
        const Lanes t_max =
            lanes_min(lanes_splat(RAY_T_MAX), lanes_select(used, lanes_load(&batch->distance[first]), lanes_splat(-1)));
        const unsigned finite = load_packet(&stream, first, load_given(given->origin, first, used),
                                            load_given(given->direction, first, used));
        rays |= (RaySet)(finite & lanes_bits(lanes_positive(t_max))) << first;
        lanes_store(&batch->distance[first], t_max);
        memset(&batch->instance[first], 0xFF, sizeof(Lanes));
    }
    if (!(tlas->parts[TLAS_STATIC].bvh.root & tlas->parts[TLAS_DYNAMIC].bvh.root & BVH_LEAF))
        find_slabs(&stream, rays);
    for (int part = 0; part < TLAS_PART_COUNT; part++)
        traverse_instances(&stream, tlas, &tlas->parts[part], rays);
}

static void trace_nearest(const Tlas *tlas, RayBatch *batch) {
    trace(tlas, batch, QUERY_NEAREST);
}

static void trace_any(const Tlas *tlas, RayBatch *batch) {
    trace(tlas, batch, QUERY_ANY);
}

const Kernel WITH_SET(kernel, KERNEL_SET) = {KERNEL_KIND, trace_nearest, trace_any};
