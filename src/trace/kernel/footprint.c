#include "trace/kernel/footprint.h"

#include "trace/kernel/shapes.h"

/* The functions for each kind of surface give gradients in the shape's own space. */

static void uv_set_lanes(UvPacket *uv, LaneMask mask, const UvPacket *value) {
    lanes_set(&uv->at.x, mask, value->at.x);
    lanes_set(&uv->at.y, mask, value->at.y);
    lanes3_set(&uv->gradient_u, mask, value->gradient_u);
    lanes3_set(&uv->gradient_v, mask, value->gradient_v);
    lanes_set(&uv->origin.x, mask, value->origin.x);
    lanes_set(&uv->origin.y, mask, value->origin.y);
    lanes_set(&uv->size.x, mask, value->size.x);
    lanes_set(&uv->size.y, mask, value->size.y);
}

/* Two of the shape's own axes, in lengths from its origin. Seen from outside, with Y up, u runs to the right. A mesh's
 * winding is not trusted, and a cloud is mapped from above. */
static UvPacket planar_uv(const SurfacePacket *surfaces) {
    const Lanes3 normal = lanes3_select(
        surfaces->on_shape, surfaces->local_normal,
        lanes3_select(surfaces->on_triangle, lanes3_abs(surfaces->local_normal), lanes3_splat(vec3(0, 1, 0))));
    const LongestAxis facing = lanes3_longest_axis(normal);
    const Lanes side = lanes_sign(lanes_by_axis(facing, normal.x, normal.y, normal.z));
    const Lanes3 scale = surfaces->scale;
    const Lanes2 half = {lanes_select(facing.is_x, scale.z, scale.x), lanes_select(facing.is_y, scale.z, scale.y)};
    const Lanes u = half.x * lanes_by_axis(facing, -side, lanes_splat(1), side);
    const Lanes v = half.y * lanes_select(facing.is_y, -side, lanes_splat(1));
    const Lanes3 gradient_u = {lanes_where(~facing.is_x, u), lanes_splat(0), lanes_where(facing.is_x, u)};
    const Lanes3 gradient_v = {lanes_splat(0), lanes_where(~facing.is_y, v), lanes_where(facing.is_y, v)};
    const Lanes start = lanes_either(shapes_are_flat(surfaces->shape), 0, -1);
    return (UvPacket){{lanes3_dot(gradient_u, surfaces->local), lanes3_dot(gradient_v, surfaces->local)},
                      gradient_u,
                      gradient_v,
                      {start * half.x, start * half.y},
                      {(1 - start) * half.x, (1 - start) * half.y}};
}

/* Longitude, from +Z toward +X, and latitude or height. */
static UvPacket round_uv(const SurfacePacket *surfaces) {
    const Lanes3 p = surfaces->local;
    const Lanes3 scale = surfaces->scale;
    const Lanes ring2 = lanes_at_least(p.x * p.x + p.z * p.z, 1e-12F);
    const Lanes inverse_ring = lanes_rsqrt(ring2);
    const LaneMask on_sphere = ints_equal(surfaces->shape, SHAPE_SPHERE);
    const Lanes height = lanes_either(on_sphere, PI, 2) * scale.y;
    const Lanes latitude = lanes_select(on_sphere, lanes_atan2(p.y, ring2 * inverse_ring), p.y);
    const Lanes zero = lanes_splat(0);
    return (UvPacket){{lanes_atan2(p.x, p.z) * scale.x, latitude * scale.y},
                      lanes3_scale((Lanes3){p.z, zero, -p.x}, scale.x * inverse_ring * inverse_ring),
                      {zero, lanes_select(on_sphere, scale.y * inverse_ring, scale.y), zero},
                      {-PI * scale.x, -0.5F * height},
                      {2 * PI * scale.x, height}};
}

/* A mesh that lacks the second set is mapped by its first. */
static UvPacket mesh_uv(const TraceScene *world, const SurfacePacket *surfaces, LaneMask mask, int uv_set) {
    const MeshElements triangles = mesh_elements(world, &surfaces->hits, mask);
    LaneRecords records;
    records.is_uniform = false;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const Mesh *mesh = triangles.meshes[lane];
        const bool takes_second = mesh->second_uvs.count > 0 && (uv_set == 1 || mesh->uvs.count == 0);
        records.at[lane] = &(takes_second ? mesh->second_uvs.items : mesh->uvs.items)[triangles.indices[lane]];
    }
    const Lanes4 front = records_float4(&records, offsetof(CornerUvs, corner[0]));
    const Lanes4 back = records_float4(&records, offsetof(CornerUvs, corner[1]));
    const Lanes2 first = {front.xyz.x, front.xyz.y};
    const Lanes2 to_second = {back.xyz.x - first.x, back.xyz.y - first.y};
    const Lanes2 to_third = {back.xyz.z - first.x, back.w - first.y};
    const Lanes3 *corners = surfaces->corners;
    const Lanes3 normal =
        lanes3_scale(surfaces->local_normal, 1 / lanes3_dot(triangles_cross(corners), surfaces->local_normal));
    const Lanes3 second = lanes3_cross(lanes3_sub(corners[2], corners[0]), normal); /* gradients of the barycentrics */
    const Lanes3 third = lanes3_cross(normal, lanes3_sub(corners[1], corners[0]));
    const HitPacket *hits = &surfaces->hits;
    return (UvPacket){{first.x + to_second.x * hits->u + to_third.x * hits->v,
                       first.y + to_second.y * hits->u + to_third.y * hits->v},
                      lanes3_along(lanes3_scale(second, to_second.x), third, to_third.x),
                      lanes3_along(lanes3_scale(second, to_second.y), third, to_third.y),
                      {lanes_splat(0), lanes_splat(0)},
                      {lanes_splat(1), lanes_splat(1)}};
}

static void find_uv(const TraceScene *world, const SurfacePacket *surfaces, LaneMask mask, int uv_set,
                    UvPacket *uv_out) {
    const LaneMask is_mapped = mask & surfaces->on_triangle & ints_have(surfaces->flags, INSTANCE_HAS_UVS);
    const LaneMask is_round =
        mask & (shapes_are_round(surfaces->shape, surfaces->local) | ints_equal(surfaces->shape, SHAPE_TORUS) |
                (ints_equal(surfaces->shape, SHAPE_CONE) & lanes_positive(surfaces->curvature)));
    *uv_out = lanes_any(is_mapped) ? mesh_uv(world, surfaces, is_mapped, uv_set) : planar_uv(surfaces);
    if (lanes_any(is_mapped) && lanes_any(mask & ~is_mapped)) {
        const UvPacket planar = planar_uv(surfaces);
        uv_set_lanes(uv_out, ~is_mapped, &planar);
    }
    if (lanes_any(is_round)) {
        const UvPacket round = round_uv(surfaces);
        uv_set_lanes(uv_out, is_round, &round);
    }
    uv_out->gradient_u = lane_matrix_covector(&surfaces->to_local, uv_out->gradient_u);
    uv_out->gradient_v = lane_matrix_covector(&surfaces->to_local, uv_out->gradient_v);
}

static Lanes2 step_in_uv(const UvPacket *uv, Lanes3 direction, Lanes length) {
    return (Lanes2){lanes3_dot(direction, uv->gradient_u) * length, lanes3_dot(direction, uv->gradient_v) * length};
}

void footprint_find(const TraceScene *world, const SurfacePacket *surfaces, Lanes width, LaneMask mask, int uv_set,
                    Footprint *footprint_out) {
    find_uv(world, surfaces, mask, uv_set, &footprint_out->uv);
    /* Seen head on, the ellipse is a circle, and a nudge gives it some direction. */
    const Lanes3 nudged = lanes3_add(surfaces->direction, lanes3_splat(vec3(3e-4F, 2e-4F, 1e-4F)));
    const Lanes3 across = lanes3_normalize(lanes3_cross(nudged, surfaces->normal));
    footprint_out->long_axis =
        step_in_uv(&footprint_out->uv, lanes3_cross(surfaces->normal, across), width / surfaces_facing(surfaces));
    footprint_out->short_axis = step_in_uv(&footprint_out->uv, across, width);
}
