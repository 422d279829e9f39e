#include "trace/kernel/vertex_attributes.h"

_Static_assert(sizeof(VertexColor) == sizeof(int32_t), "a lane holds a vertex's colour");

static inline uint32_t vertex_of(const Mesh *mesh, int32_t element, int corner) {
    return mesh_is_cloud(mesh) ? (uint32_t)element : mesh->triangles.items[element].vertex[corner];
}

Lanes4 vertex_colors_at(const TraceScene *world, const SurfacePacket *surfaces, LaneMask mask) {
    VertexColor corners[3][LANE_COUNT] = {0};
    for (unsigned bits = lanes_bits(mask & ~surfaces->on_shape); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const Mesh *mesh = surfaces_instance(world, surfaces, lane)->mesh;
        const int32_t element = surfaces->hits.element[lane];
        for (int i = 0; i < 3 && mesh->colors.count + mesh->corner_colors.count > 0; i++)
            corners[i][lane] = mesh->corner_colors.count ? mesh->corner_colors.items[element].corner[i]
                                                         : mesh->colors.items[vertex_of(mesh, element, i)];
    }
    const Lanes3 barycentrics = hits_barycentrics(&surfaces->hits);
    const Lanes weights[3] = {barycentrics.x, barycentrics.y, barycentrics.z};
    Lanes4 sum = {lanes3_grey(0), lanes_splat(0)};
    for (int i = 0; i < 3; i++) {
        LaneInts colors;
        memcpy(&colors, corners[i], sizeof colors);
        const Lanes weight = lanes_where(ints_have(ints_byte(colors, offsetof(VertexColor, known)), 1), weights[i]);
        sum = (Lanes4){lanes3_along(sum.xyz, lanes3_from_srgb(colors), weight), sum.w + weight};
    }
    return sum;
}

Lanes vertex_alphas_at(const TraceScene *world, const SurfacePacket *surfaces, LaneMask mask) {
    LaneInts corners[3] = {ints_splat(255), ints_splat(255), ints_splat(255)};
    for (unsigned bits = lanes_bits(mask & ~surfaces->on_shape); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const Mesh *mesh = surfaces_instance(world, surfaces, lane)->mesh;
        for (int i = 0; i < 3 && mesh->alphas.count > 0; i++)
            corners[i][lane] = mesh->alphas.items[vertex_of(mesh, surfaces->hits.element[lane], i)];
    }
    const Lanes3 missing = {lanes_from_ints(255 - corners[0]), lanes_from_ints(255 - corners[1]),
                            lanes_from_ints(255 - corners[2])};
    return lanes_saturate(1 - lanes3_dot(missing, hits_barycentrics(&surfaces->hits)) * (1.0F / 255));
}

/* Replaces the tangent and the sign of the bitangent where a mesh has its own. */
static void read_tangents(const TraceScene *world, const SurfacePacket *surfaces, LaneMask mask, Lanes3 *tangent,
                          Lanes *handedness) {
    LaneInts corners[3] = {0};
    for (unsigned bits = lanes_bits(mask & surfaces->on_triangle); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const Mesh *mesh = surfaces_instance(world, surfaces, lane)->mesh;
        for (int i = 0; i < 3 && mesh->tangents.count > 0; i++)
            corners[i][lane] = (int32_t)mesh->tangents.items[vertex_of(mesh, surfaces->hits.element[lane], i)];
    }
    const LaneMask is_known = ints_have(corners[0], TANGENT_MIRRORED - 1) &
                              ints_have(corners[1], TANGENT_MIRRORED - 1) & ints_have(corners[2], TANGENT_MIRRORED - 1);
    if (!lanes_any(is_known))
        return;
    const Lanes3 tangents[3] = {normals_unpack(corners[0]), normals_unpack(corners[1]), normals_unpack(corners[2])};
    const LaneMatrix to_world = surfaces_to_world(surfaces);
    const Lanes3 *axes = to_world.columns;
    const Lanes determinant = lanes3_dot(lanes3_cross(axes[0], axes[1]), axes[2]);
    lanes3_set(tangent, is_known,
               lane_matrix_vector(&to_world, lanes3_blend(tangents, hits_barycentrics(&surfaces->hits))));
    lanes_set(handedness, is_known,
              lanes_times_sign(lanes_either(ints_have(corners[0], TANGENT_MIRRORED), -1, 1), determinant));
}

LaneMatrix tangent_frames_at(const TraceScene *world, const SurfacePacket *surfaces, const UvPacket *uv,
                             LaneMask mask) {
    const Lanes side = lanes_either(surfaces->on_back, -1, 1);
    const Lanes3 along_u = lanes3_cross(uv->gradient_v, lanes3_scale(surfaces->normal, side)); /* v stays the same */
    Lanes handedness = lanes_sign(lanes3_dot(along_u, uv->gradient_u));
    Lanes3 tangent = lanes3_scale(along_u, handedness);
    read_tangents(world, surfaces, mask, &tangent, &handedness);
    tangent = lanes3_normalize(lanes3_reject(tangent, surfaces->shading_normal));
    return (LaneMatrix){{lanes3_scale(tangent, side),
                         lanes3_scale(lanes3_cross(surfaces->shading_normal, tangent), handedness),
                         surfaces->shading_normal}};
}
