#include "trace/kernel/surfaces.h"

#include "trace/curved_shapes.h"
#include "trace/kernel/curved_normals.h"
#include "trace/kernel/shapes.h"

/* 32 units in the last place of the largest number that went into a hit. */
static const float RELATIVE_EPSILON = 0x1p-18F;

static void describe_curved_shapes(Shape shape, LaneMask mask, SurfacePacket *surfaces) {
    const Lanes3 params = records_vec3(&surfaces->placements, offsetof(BvhInstance, params));
    const CurvedNormals own = curved_normals(shape, params, surfaces->local);
    lanes3_set(&surfaces->local_normal, mask, own.normal);
    lanes_set(&surfaces->curvature, mask, own.curvature / surfaces->scale.x);
}

static void describe_shapes(SurfacePacket *surfaces) {
    const Lanes3 origin = records_float4(&surfaces->placements, offsetof(BvhInstance, to_world.origin)).xyz;
    surfaces->local = lane_matrix_vector(&surfaces->to_local, lanes3_sub(surfaces->position, origin));
    for (LaneMask left = surfaces->on_shape; lanes_any(left);) {
        int32_t shape = 0;
        const LaneMask alike = lanes_take_alike(&left, surfaces->shape, &shape);
        if (shape_is_curved((Shape)shape))
            describe_curved_shapes((Shape)shape, alike, surfaces);
        else
            lanes3_set(&surfaces->local_normal, alike, shape_normal((Shape)shape, surfaces->local));
    }
    const LaneMask is_round = shapes_are_round(surfaces->shape, surfaces->local);
    if (lanes_any(is_round))
        lanes_set(&surfaces->curvature, is_round, 1 / surfaces->scale.x);
}

static void describe_triangles(const MeshElements *triangles, SurfacePacket *surfaces) {
    const LaneMask mask = surfaces->on_triangle;
    Lanes3 *corners = surfaces->corners;
    triangles_corners(triangles, corners);
    const Lanes3 area = triangles_cross(corners); /* its square might not fit in a float */
    lanes3_set(&surfaces->local_normal, mask, lanes3_scale(area, 1 / lanes_at_least(lanes3_max_abs(area), 1e-37F)));
    lanes3_set(&surfaces->local, mask, lanes3_blend(corners, hits_barycentrics(&surfaces->hits)));
    const Lanes farthest =
        lanes_max(lanes3_max_abs(corners[0]), lanes_max(lanes3_max_abs(corners[1]), lanes3_max_abs(corners[2])));
    surfaces->ray_epsilon += lanes_where(mask, RELATIVE_EPSILON * farthest * lanes3_largest(surfaces->scale));
}

/* Shadow rays start from the curved surface that the normals imply, or a coarse mesh would shade itself in steps
 * (Hanika, "Hacking the Shadow Terminator", Ray Tracing Gems II). */
static void smooth_triangles(const MeshElements *triangles, Lanes side, SurfacePacket *surfaces) {
    LaneRecords records;
    records.is_uniform = false;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        records.at[lane] = &triangles->meshes[lane]->normals.items[triangles->indices[lane]];
    const Lanes3 packed = records_vec3(&records, 0);
    Lanes3 normals[3] = {normals_unpack((LaneInts)packed.x), normals_unpack((LaneInts)packed.y),
                         normals_unpack((LaneInts)packed.z)};
    Lanes heights[3];
    for (int i = 0; i < 3; i++) {
        normals[i] = lanes3_times_sign(normals[i], side * lanes3_dot(normals[i], surfaces->local_normal));
        heights[i] = lanes_at_least(lanes3_dot(lanes3_sub(surfaces->corners[i], surfaces->local), normals[i]), 0);
    }
    const Lanes3 weights = hits_barycentrics(&surfaces->hits);
    const Lanes3 smooth = lane_matrix_covector(&surfaces->to_local, lanes3_blend(normals, weights));
    const Lanes3 lift = lanes3_blend(normals, lanes3_mul(weights, (Lanes3){heights[0], heights[1], heights[2]}));
    const LaneMatrix to_world = surfaces_to_world(surfaces);
    lanes3_set(&surfaces->shading_normal, surfaces->on_triangle, lanes3_normalize(smooth));
    lanes3_accumulate(&surfaces->shadow_origin, surfaces->on_triangle, lane_matrix_vector(&to_world, lift));
}

/* A point is shaded as a disc in the surface that the cloud samples, and new rays start clear of its neighbours,
 * or of the box that was hit in their place; see LevelOfDetail. */
static void describe_points(const TraceScene *world, LaneMask mask, Lanes box_radius, SurfacePacket *surfaces) {
    const MeshElements points = mesh_elements(world, &surfaces->hits, mask);
    LaneRecords positions;
    positions.is_uniform = false;
    LaneInts normal = {0};
    Lanes radius = {0};
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const Mesh *cloud = points.meshes[lane];
        positions.at[lane] = &cloud->positions.items[points.indices[lane]];
        normal[lane] = (int32_t)cloud->point_normals.items[points.indices[lane]];
        radius[lane] = cloud->radii.items[points.indices[lane]];
    }
    lanes3_set(&surfaces->local, mask, records_vec3(&positions, 0));
    lanes3_set(&surfaces->local_normal, mask, normals_unpack(normal));
    surfaces->ray_epsilon += lanes_where(mask, 2 * lanes_max(radius, box_radius) * lanes3_largest(surfaces->scale));
}

static void find_instances(const TraceScene *world, const HitPacket *hits, SurfacePacket *surfaces, Lanes *extent_out) {
    const LaneInts instance = ints_filled(surfaces->active, hits->instance);
    lane_records_set(&surfaces->instances, world->instances, sizeof(Instance), instance);
    lane_records_set(&surfaces->placements, world->tlas.instances, sizeof(BvhInstance), instance);
    surfaces->to_local = records_matrix(&surfaces->placements, offsetof(BvhInstance, to_local));
    surfaces->scale = records_float4(&surfaces->instances, offsetof(Instance, scale)).xyz;
    const Lanes4 summary = records_float4(&surfaces->instances, offsetof(Instance, summary));
    surfaces->shape = (LaneInts)summary.xyz.x;
    surfaces->material = (LaneInts)summary.xyz.y;
    surfaces->flags = (LaneInts)summary.xyz.z;
    *extent_out = summary.w;
    const LaneMask on_mesh = surfaces->active & ints_equal(surfaces->shape, SHAPE_MESH);
    surfaces->on_shape = surfaces->active & ~on_mesh;
    surfaces->on_triangle = on_mesh & ~ints_have(surfaces->flags, INSTANCE_IS_CLOUD);
    surfaces->hits = (HitPacket){
        instance, ints_select(on_mesh, hits->element, ints_splat(0)), lanes_where(surfaces->active, hits->distance),
        lanes_where(surfaces->on_triangle, hits->u), lanes_where(surfaces->on_triangle, hits->v)};
    const LaneMask has_submeshes = on_mesh & ints_have(surfaces->flags, INSTANCE_HAS_SUBMESHES);
    for (unsigned bits = lanes_bits(has_submeshes); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        surfaces->material[lane] =
            (int32_t)object_material_at(world->instances[instance[lane]].object, (uint32_t)hits->element[lane]);
    }
}

void surfaces_prefetch(const TraceScene *world, const RayBatch *batch) {
    for (size_t packet = 0; packet * LANE_COUNT < batch->count && world->scene->meshes.count > 0; packet++) {
        const HitPacket hits = batch_hits(batch, packet);
        if (!lanes_any(hits_found(&hits)))
            continue;
        const int32_t instance = hits.instance[lanes_first(hits_found(&hits))];
        const Mesh *mesh = world->instances[instance].mesh;
        if (!mesh || mesh_is_cloud(mesh))
            continue;
        for (unsigned bits = lanes_bits(ints_equal(hits.instance, instance)); bits; bits &= bits - 1) {
            const uint32_t triangle = batch->triangle[packet * LANE_COUNT + (size_t)__builtin_ctz(bits)];
            __builtin_prefetch(&mesh->triangles.items[triangle]);
            __builtin_prefetch(&mesh->normals.items[triangle]);
        }
    }
}

void surfaces_at(const TraceScene *world, const RayPacket *rays, const HitPacket *hits, LaneMask active,
                 SurfacePacket *surfaces_out) {
    SurfacePacket *surfaces = surfaces_out;
    Lanes extent;
    surfaces->active = active;
    surfaces->direction = rays->direction;
    find_instances(world, hits, surfaces, &extent);
    const Lanes distance = surfaces->hits.distance;
    surfaces->ray_epsilon = RELATIVE_EPSILON * (lanes3_max_abs(rays->origin) + distance + extent);
    /* A little short, or in a corner it might be rounded to the far side of the other wall. */
    surfaces->position =
        lanes3_along(rays->origin, rays->direction, lanes_at_least(distance - surfaces->ray_epsilon * 0.25F, 0));
    surfaces->local = surfaces->local_normal = lanes3_grey(0);
    surfaces->curvature = lanes_splat(0);

    const LaneMask on_point = active & ~surfaces->on_shape & ~surfaces->on_triangle;
    const bool has_triangles = lanes_any(surfaces->on_triangle);
    MeshElements triangles;
    if (lanes_any(surfaces->on_shape))
        describe_shapes(surfaces);
    if (has_triangles) {
        triangles = mesh_elements(world, &surfaces->hits, surfaces->on_triangle);
        describe_triangles(&triangles, surfaces);
    }
    if (lanes_any(on_point))
        describe_points(world, on_point, hits->u, surfaces);

    const Lanes3 outward = lanes3_normalize(lane_matrix_covector(&surfaces->to_local, surfaces->local_normal));
    surfaces->on_back = active & lanes_positive(lanes3_dot(outward, rays->direction));
    const Lanes side = lanes_either(surfaces->on_back, -1, 1);
    surfaces->shading_normal = surfaces->normal = lanes3_scale(outward, side);
    surfaces->shadow_origin = surfaces_exit(surfaces, lanes_either(on_point, 2, 1));
    if (has_triangles)
        smooth_triangles(&triangles, side, surfaces);
}
