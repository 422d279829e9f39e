#include "trace/patch.h"

/* A plane ends, for its patch, at 5000 times the radius of the focus. */
static const float PLANE_END = 1 - 1e-4F;

/* The focus, in a plane's own space. */
static Focus focus_on(const BvhInstance *plane, const Instance *instance, Focus focus) {
    return (Focus){affine_vector(&plane->to_local, vec3_sub(focus.center, plane->to_world.origin)),
                   focus.radius / instance->scale.x};
}

/* From (-1, 1) to all numbers: the inverse of the kernel's plane_place. */
static float drawn_out(float x) {
    return fabsf(x) <= 0.5F ? 2 * x : copysignf(0.5F / (1 - min_f(fabsf(x), PLANE_END)), x);
}

/* In the shape's own space. The normal is outward, or by a triangle's winding. */
typedef struct PatchPoint {
    Vec3 point, normal;
    Hit hit;
} PatchPoint;

static PatchPoint spot_on_solid(Shape shape, uint32_t face, Vec2 place) {
    const Vec3 p = cube_point_on((FacePlace){face, place});
    const Vec3 normal = cube_point_on((FacePlace){face, {0.5F, 0.5F}});
    if (shape == SHAPE_SPHERE)
        return (PatchPoint){.point = vec3_normalize(p), .normal = p};
    if (shape == SHAPE_BOX)
        return (PatchPoint){.point = p, .normal = normal};
    return (PatchPoint){.point = vec3(p.x / square_over_disc(p), p.y, p.z / square_over_disc(p)),
                        .normal = face / 2 == 1 ? normal : vec3(p.x, 0, p.z)};
}

static PatchPoint spot_on_mesh(const Mesh *mesh, Patch patch, Vec2 place) {
    const uint32_t element = patch.index / 2;
    if (mesh_is_cloud(mesh))
        return (PatchPoint){
            mesh->positions.items[element], normal_unpack(mesh->point_normals.items[element]), {.triangle = element}};
    Vec3 corners[3];
    float weights[3];
    mesh_corners(mesh, element, corners);
    weights[patch.apex] = 1 - place.x;
    weights[(patch.apex + 1) % 3] = place.x * (1 - place.y);
    weights[(patch.apex + 2) % 3] = place.x * place.y;
    const Vec3 point = vec3_along(vec3_along(corners[0], vec3_sub(corners[1], corners[0]), weights[1]),
                                  vec3_sub(corners[2], corners[0]), weights[2]);
    const Vec3 cross = triangle_cross(corners);
    return (PatchPoint){point,
                        vec3_scale(cross, 1 / max_f(vec3_max_abs(cross), 1e-37F)),
                        {.triangle = element, .u = weights[1], .v = weights[2]}};
}

static PatchPoint spot_on(const TraceScene *world, Patch patch, Vec2 place, Focus focus) {
    const Instance *instance = &world->instances[patch.instance];
    if (instance->mesh)
        return spot_on_mesh(instance->mesh, patch, place);
    if (instance->object->shape == SHAPE_QUAD)
        return (PatchPoint){.point = {place.x, place.y, 0}, .normal = {0, 0, 1}};
    if (shape_is_curved(instance->object->shape)) {
        const CurvedShape solid = {instance->object->shape, instance->object->params};
        const Vec3 point = curved_point_on(solid, (FacePlace){patch.index / 2, place});
        return (PatchPoint){.point = point, .normal = curved_normal(solid, point)};
    }
    if (instance->object->shape != SHAPE_PLANE)
        return spot_on_solid(instance->object->shape, patch.index / 2, place);
    const Focus own = focus_on(&world->tlas.instances[patch.instance], instance, focus);
    return (PatchPoint){.point = {own.center.x + own.radius * drawn_out(2 * place.x - 1), 0,
                                  own.center.z + own.radius * drawn_out(2 * place.y - 1)},
                        .normal = {0, 1, 0}};
}

Vec3 patch_position(const TraceScene *world, Patch patch, Vec2 place, Focus focus) {
    return affine_point(&world->tlas.instances[patch.instance].to_world, spot_on(world, patch, place, focus).point);
}

Surface patch_surface(const TraceScene *world, Patch patch, Vec2 place, Focus focus) {
    const BvhInstance *placed = &world->tlas.instances[patch.instance];
    PatchPoint spot = spot_on(world, patch, place, focus);
    const Vec3 normal = vec3_normalize(affine_covector(&placed->to_local, spot.normal));
    const Ray ray = {affine_point(&placed->to_world, spot.point), vec3_scale(normal, patch.index % 2 ? 1 : -1), 0};
    spot.hit.instance = patch.instance;
    Surface surface;
    surface_at(world, &ray, spot.hit, &surface);
    return surface;
}
