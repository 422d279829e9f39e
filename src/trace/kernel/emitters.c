#include "trace/kernel/emitters.h"

#include "trace/curved_shapes.h"
#include "trace/kernel/materials.h"
#include "trace/kernel/shapes.h"

enum { EMITTER_FLOATS = sizeof(Emitter) / sizeof(float), TRAITS_FLOATS = sizeof(MaterialTraits) / sizeof(float) };

LaneInts emitters_pick(const Emitters *emitters, Lanes *number) {
    if (emitters->count == 1)
        return ints_splat(0);
    const float *cdf = &emitters->items->power_cdf;
    const LaneInts picks = lanes_search(cdf, ints_splat(0), EMITTER_FLOATS, emitters->count, *number);
    const Lanes low = lanes_gather(cdf, picks * EMITTER_FLOATS);
    *number = lanes_saturate((*number - low) / (lanes_gather(cdf, (picks + 1) * EMITTER_FLOATS) - low));
    return picks;
}

/* How a map scales the area of a surface that has this unit normal. */
static inline Lanes area_growth(const LaneMatrix *map, Lanes3 normal) {
    const Lanes3 *axes = map->columns;
    const Lanes3 cofactors[3] = {lanes3_cross(axes[1], axes[2]), lanes3_cross(axes[2], axes[0]),
                                 lanes3_cross(axes[0], axes[1])};
    return lanes3_length(lanes3_blend(cofactors, normal));
}

static CurvedShape curved_shape_of(const TraceScene *world, int32_t instance) {
    return (CurvedShape){world->tlas.instances[instance].shape, world->tlas.instances[instance].params};
}

/* How much denser than the mean the points on a unit shape are there. Only the curved ones are sampled unevenly. */
static Lanes relative_density(const TraceScene *world, const SurfacePacket *surfaces, LaneMask mask) {
    Lanes density = lanes_splat(1);
    for (unsigned bits = lanes_bits(mask & ~ints_under(surfaces->shape, SHAPE_TORUS)); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        density[lane] = CURVED_NOMINAL_AREA * curved_sample_pdf(curved_shape_of(world, surfaces->hits.instance[lane]),
                                                                lanes3_lane(surfaces->local, lane));
    }
    return density;
}

/* An emitter's chance goes by its area at rest, which for a solid is the mean over its three axes. */
Lanes emitters_pdf(const TraceScene *world, const SurfacePacket *surfaces) {
    const LaneMask is_emitter = surfaces->active & ints_have(surfaces->flags, INSTANCE_IS_EMITTER);
    if (world->emitters.count == 0 || !lanes_any(is_emitter))
        return lanes_splat(0);
    const Lanes3 normal = lanes3_normalize(surfaces->local_normal);
    const LaneMatrix at_rest = records_matrix(&surfaces->instances, offsetof(Instance, at_rest));
    const LaneMatrix to_world = surfaces_to_world(surfaces);
    const Lanes3 scale = surfaces->scale;
    const Lanes assumed =
        lanes_select(surfaces->on_triangle | shapes_are_flat(surfaces->shape), area_growth(&at_rest, normal),
                     (scale.x * scale.y + scale.y * scale.z + scale.z * scale.x) * (1.0F / 3));
    const Lanes luminance = lanes_gather(&world->materials->emitted_luminance, surfaces->material * TRAITS_FLOATS);
    return lanes_where(is_emitter, luminance * assumed * relative_density(world, surfaces, is_emitter) /
                                       (area_growth(&to_world, normal) * world->emitters.power));
}

static void place_on_curved_shapes(const TraceScene *world, const HitPacket *hits, LaneMask mask, Lanes2 at,
                                   Lanes3 *point_out, Lanes3 *normal_out) {
    for (unsigned bits = lanes_bits(mask); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const CurvedShape solid = curved_shape_of(world, hits->instance[lane]);
        const Vec3 point = curved_sample(solid, (Vec2){at.x[lane], at.y[lane]});
        lanes3_set(point_out, lanes_of_bits(1U << lane), lanes3_splat(point));
        lanes3_set(normal_out, lanes_of_bits(1U << lane), lanes3_splat(curved_normal(solid, point)));
    }
}

/* Points are picked on the whole of a combined solid's leaf. A short ray at each tells whether it has been cut away. */
static LaneMask find_cut_away(const TraceScene *world, const SurfacePacket *surfaces) {
    const LaneMask is_combined = ints_have(surfaces->flags, INSTANCE_IS_COMBINED);
    if (!lanes_any(is_combined))
        return lanes_none();
    RayBatch batch;
    batch_set_packet(&batch, 0, &(RayPacket){surfaces_exit(surfaces, lanes_splat(8)), surfaces->direction},
                     16 * surfaces->ray_epsilon, is_combined);
    world->kernel->nearest(&world->tlas, &batch);
    return is_combined & ~ints_equal(batch_hits(&batch, 0).instance ^ surfaces->hits.instance, 0);
}

/* Sets each lane's point and outward normal, in its shape's own space. */
static void place_on_shapes(const TraceScene *world, const HitPacket *hits, LaneInts shapes, Lanes2 at,
                            Lanes3 *point_out, Lanes3 *normal_out) {
    *point_out = *normal_out = lanes3_grey(0);
    for (LaneMask left = ~lanes_none(); lanes_any(left);) {
        int32_t shape = 0;
        const LaneMask alike = lanes_take_alike(&left, shapes, &shape);
        if (shape_is_curved((Shape)shape)) {
            place_on_curved_shapes(world, hits, alike, at, point_out, normal_out);
            continue;
        }
        if (shape != SHAPE_MESH) {
            lanes3_set(point_out, alike, shape_sample((Shape)shape, at));
            lanes3_set(normal_out, alike, shape_normal((Shape)shape, *point_out));
            continue;
        }
        const MeshElements triangles = mesh_elements(world, hits, alike);
        Lanes3 corners[3];
        triangles_corners(&triangles, corners);
        const Lanes3 area = triangles_cross(corners);
        lanes3_set(point_out, alike, lanes3_blend(corners, hits_barycentrics(hits)));
        lanes3_set(normal_out, alike, lanes3_scale(area, 1 / lanes3_max_abs(area)));
    }
}

void emitters_points(const TraceScene *world, LaneInts picks, Lanes2 at, EmitterPacket *points_out) {
    const LaneRecords emitters = lane_records(world->emitters.items, sizeof(Emitter), picks);
    const Lanes4 emitter = records_float4(&emitters, 0);
    const LaneInts flags = (LaneInts)emitter.w;
    const Lanes root = lanes_sqrt(at.x);
    const HitPacket hits = {(LaneInts)emitter.xyz.x, (LaneInts)emitter.xyz.y, lanes_splat(0), root * (1 - at.y),
                            root * at.y};
    Lanes3 point;
    Lanes3 normal;
    place_on_shapes(world, &hits, flags & EMITTER_SHAPE, at, &point, &normal);

    const LaneRecords placements = lane_records(world->tlas.instances, sizeof(BvhInstance), hits.instance);
    const LaneMatrix to_world = records_matrix(&placements, offsetof(BvhInstance, to_world));
    const LaneMatrix to_local = records_matrix(&placements, offsetof(BvhInstance, to_local));
    const Lanes3 origin = records_float4(&placements, offsetof(BvhInstance, to_world.origin)).xyz;
    points_out->position = lanes3_add(origin, lane_matrix_vector(&to_world, point));
    points_out->normal = lanes3_normalize(lane_matrix_covector(&to_local, normal));

    SurfacePacket surfaces;
    MaterialPacket materials;
    surfaces_at(world, &(RayPacket){points_out->position, lanes3_negate(points_out->normal)}, &hits, ~lanes_none(),
                &surfaces);
    materials_at(world, &surfaces, lanes_splat(0), lanes_none(), &materials);
    const LaneMask is_absent = lanes_all_if(world->is_static_only) & ints_have(flags, EMITTER_MOVES);
    points_out->radiance = lanes3_where(~is_absent & ~find_cut_away(world, &surfaces), materials.emit);
    points_out->pdf = lanes_where(~is_absent, emitters_pdf(world, &surfaces));
    points_out->ray_epsilon = 2 * surfaces.ray_epsilon;
    points_out->is_two_sided = ints_have(flags, EMITTER_IS_TWO_SIDED);
}
