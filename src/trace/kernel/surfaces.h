/* The geometry at a packet of hits. */
#pragma once

#include "trace/kernel/packets.h"
#include "trace/surface.h"

/* Every lane names some real instance, element and material, even those that are not active. */
typedef struct SurfacePacket {
    LaneMask active;
    LaneMask on_shape, on_triangle; /* the other active lanes are on points of clouds */
    LaneMask on_back;               /* inside a solid shape, behind a flat one, or behind a triangle by its winding */
    HitPacket hits;
    LaneInts shape, material, flags;   /* see InstanceSummary */
    LaneRecords instances, placements; /* each lane's Instance, and its BvhInstance */
    LaneMatrix to_local;
    Lanes3 scale;     /* see Instance */
    Lanes3 direction; /* of the ray that came */
    Lanes3 position;
    Lanes3 local;          /* the same on the unit shape or the mesh */
    Lanes3 local_normal;   /* there too; it points outward, or by the winding, and is of any length */
    Lanes3 normal;         /* the true one; both are of unit length, on the side that the ray came from */
    Lanes3 shading_normal; /* smoothed across a mesh */
    Lanes3 shadow_origin;  /* where rays toward lights start */
    Lanes ray_epsilon;     /* how far off the surface a new ray must start, so as not to hit it again */
    Lanes curvature;       /* 1 / radius, roughly; it spreads reflected rays */
    Lanes3 corners[3];     /* of a triangle, in the mesh's space */
} SurfacePacket;

/* Starts to fetch the triangles that a wave has hit, of the first mesh in each packet, so that their cache misses
 * overlap. */
#define surfaces_prefetch WITH_SET(surfaces_prefetch, KERNEL_SET)
void surfaces_prefetch(const TraceScene *world, const RayBatch *batch);

/* There must be an active lane. */
#define surfaces_at WITH_SET(surfaces_at, KERNEL_SET)
void surfaces_at(const TraceScene *world, const RayPacket *rays, const HitPacket *hits, LaneMask active,
                 SurfacePacket *surfaces_out);

/* Where rays start that leave on the side that the last ones came from (1), or on the other (-1). */
KERNEL_INLINE Lanes3 surfaces_exit(const SurfacePacket *surfaces, Lanes side) {
    return lanes3_along(surfaces->position, surfaces->normal, side * surfaces->ray_epsilon);
}

/* Like `on_back`, but the solid lies outside a shape that has been cut out of it. */
KERNEL_INLINE LaneMask surfaces_are_inside(const SurfacePacket *surfaces) {
    return surfaces->on_back ^ (surfaces->active & ints_have(surfaces->flags, INSTANCE_IS_SUBTRACTED));
}

KERNEL_INLINE const Instance *surfaces_instance(const TraceScene *world, const SurfacePacket *surfaces, int lane) {
    return &world->instances[surfaces->hits.instance[lane]];
}

KERNEL_INLINE LaneMatrix surfaces_to_world(const SurfacePacket *surfaces) {
    return records_matrix(&surfaces->placements, offsetof(BvhInstance, to_world));
}

/* The weights of a triangle's three corners. */
KERNEL_INLINE Lanes3 hits_barycentrics(const HitPacket *hits) {
    return (Lanes3){1 - hits->u - hits->v, hits->u, hits->v};
}

KERNEL_INLINE Lanes3 triangles_cross(const Lanes3 corners[3]) {
    return lanes3_cross(lanes3_sub(corners[1], corners[0]), lanes3_sub(corners[2], corners[0]));
}

/* As normal_unpack and tangent_unpack. */
KERNEL_INLINE Lanes3 normals_unpack(LaneInts packed) {
    const Lanes3 fields = {lanes_from_ints(packed >> 20 & 1023), lanes_from_ints(packed >> 10 & 1023),
                           lanes_from_ints(packed & 1023)};
    return lanes3_scale(lanes3_sub(fields, lanes3_grey(512)), lanes_splat(1.0F / 511));
}

/* Each lane's mesh and element. Lanes outside a mask, which must have some that are on meshes, repeat its first. */
typedef struct MeshElements {
    const Mesh *meshes[LANE_COUNT];
    uint32_t indices[LANE_COUNT];
} MeshElements;

KERNEL_INLINE MeshElements mesh_elements(const TraceScene *world, const HitPacket *hits, LaneMask mask) {
    const LaneInts instance = ints_filled(mask, hits->instance);
    const LaneInts element = ints_filled(mask, hits->element);
    MeshElements elements;
    memcpy(elements.indices, &element, sizeof elements.indices);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        elements.meshes[lane] = world->instances[instance[lane]].mesh;
    return elements;
}

KERNEL_INLINE void triangles_corners(const MeshElements *triangles, Lanes3 corners_out[3]) {
    LaneRecords vertices[3];
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const Mesh *mesh = triangles->meshes[lane];
        for (int i = 0; i < 3; i++)
            vertices[i].at[lane] = &mesh->positions.items[mesh->triangles.items[triangles->indices[lane]].vertex[i]];
    }
    for (int i = 0; i < 3; i++) {
        vertices[i].is_uniform = false;
        corners_out[i] = records_vec3(&vertices[i], 0);
    }
}

KERNEL_INLINE Surface surfaces_lane(const TraceScene *world, const SurfacePacket *surfaces, int lane) {
    const HitPacket *hits = &surfaces->hits;
    return (Surface){.instance = surfaces_instance(world, surfaces, lane),
                     .placed = &world->tlas.instances[hits->instance[lane]],
                     .material = &world->scene->materials.items[surfaces->material[lane]],
                     .hit = {(uint32_t)hits->instance[lane], hits->distance[lane], (uint32_t)hits->element[lane],
                             hits->u[lane], hits->v[lane]},
                     .position = lanes3_lane(surfaces->position, lane),
                     .local = lanes3_lane(surfaces->local, lane),
                     .normal = lanes3_lane(surfaces->normal, lane),
                     .shading_normal = lanes3_lane(surfaces->shading_normal, lane),
                     .shadow_origin = lanes3_lane(surfaces->shadow_origin, lane),
                     .ray_epsilon = surfaces->ray_epsilon[lane],
                     .curvature = surfaces->curvature[lane],
                     .from_inside = lanes_bits(surfaces_are_inside(surfaces) & surfaces->on_shape) >> lane & 1,
                     .on_back = lanes_bits(surfaces->on_back) >> lane & 1};
}
