#include "trace/surface.h"

/* 32 units in the last place of the largest number that went into a hit. */
static const float CLEARANCE = 0x1p-18F;

static inline Vec3 unit_axis(int axis, float sign) {
    return vec3(axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0);
}

static inline Vec3 shape_normal(Shape shape, Vec3 p) {
    switch (shape) {
    case SHAPE_SPHERE: return p;
    case SHAPE_QUAD: return vec3(0, 0, 1);
    case SHAPE_BOX: {
        const int axis = vec3_longest_axis(p);
        return unit_axis(axis, vec3_axis(p, axis));
    }
    case SHAPE_CYLINDER: return on_cap(p) ? vec3(0, p.y, 0) : vec3(p.x, 0, p.z);
    default: return vec3(0, 1, 0);
    }
}

static inline Vec3 world_normal(const Surface *surface, Vec3 local_normal) {
    return vec3_normalize(affine_covector(&surface->placed->to_local, local_normal));
}

static void corners_of(const Surface *surface, Vec3 corners_out[3]) {
    mesh_corners(surface->instance->mesh, surface->hit.triangle, corners_out);
}

static inline Vec3 face_normal(const Vec3 corners[3]) {
    const Vec3 area = triangle_cross(corners);
    return vec3_scale(area, 1 / max_f(vec3_max_abs(area), 1e-37F));
}

/* Shadow rays start from the curved surface that the normals imply, or a coarse mesh would shade itself in steps
 * (Hanika, "Hacking the Shadow Terminator", Ray Tracing Gems II). */
static void describe_triangle(Surface *surface, Vec3 direction) {
    const Hit *hit = &surface->hit;
    const float weights[3] = {1 - hit->u - hit->v, hit->u, hit->v};
    Vec3 corners[3];
    corners_of(surface, corners);
    Vec3 face = face_normal(corners);
    const Vec3 farthest = vec3_max(vec3_abs(corners[0]), vec3_max(vec3_abs(corners[1]), vec3_abs(corners[2])));
    surface->ray_epsilon += CLEARANCE * vec3_max_abs(farthest) * vec3_max_abs(surface->instance->scale);
    surface->normal = world_normal(surface, face);
    surface->on_back = vec3_dot(surface->normal, direction) > 0;
    if (surface->on_back) {
        surface->normal = vec3_scale(surface->normal, -1);
        face = vec3_scale(face, -1);
    }
    surface->local =
        vec3_along(vec3_along(vec3_scale(corners[0], weights[0]), corners[1], weights[1]), corners[2], weights[2]);
    Vec3 smooth = vec3_splat(0);
    Vec3 lift = vec3_splat(0);
    for (int i = 0; i < 3; i++) {
        const Vec3 stored = normal_unpack(surface->instance->mesh->normals.items[hit->triangle].corner[i]);
        const Vec3 normal = vec3_scale(stored, copysignf(1, vec3_dot(stored, face)));
        smooth = vec3_along(smooth, normal, weights[i]);
        lift = vec3_along(lift, normal, weights[i] * max_f(0, vec3_dot(vec3_sub(corners[i], surface->local), normal)));
    }
    surface->shading_normal = world_normal(surface, smooth);
    surface->shadow_origin = vec3_add(surface_exit(surface, 1), affine_vector(&surface->placed->to_world, lift));
}

/* It is shaded as a disc in the surface that the cloud samples, and new rays start clear of its neighbours. */
static void describe_point(Surface *surface, Vec3 direction) {
    const Mesh *mesh = surface->instance->mesh;
    const uint32_t point = surface->hit.triangle;
    const Vec3 normal = world_normal(surface, normal_unpack(mesh->point_normals.items[point]));
    surface->local = mesh->positions.items[point];
    surface->on_back = vec3_dot(normal, direction) > 0;
    surface->shading_normal = surface->normal = vec3_scale(normal, surface->on_back ? -1 : 1);
    surface->ray_epsilon += 2 * mesh->radii.items[point] * vec3_max_abs(surface->instance->scale);
    surface->shadow_origin = surface_exit(surface, 2);
}

static void describe_shape(Surface *surface, Vec3 direction) {
    const BvhInstance *placed = surface->placed;
    const Shape shape = placed->shape;
    surface->local = affine_vector(&placed->to_local, vec3_sub(surface->position, placed->to_world.origin));
    const Vec3 outward = world_normal(surface, shape_normal(shape, surface->local));
    surface->on_back = surface->from_inside = vec3_dot(outward, direction) > 0;
    surface->shading_normal = surface->normal = vec3_scale(outward, surface->from_inside ? -1 : 1);
    surface->shadow_origin = surface_exit(surface, 1);
    if (shape == SHAPE_SPHERE || (shape == SHAPE_CYLINDER && !on_cap(surface->local)))
        surface->curvature = 1 / surface->instance->scale.x;
}

void surfaces_prefetch(const TraceScene *world, const RayBatch *batch) {
    for (int pass = 0; pass < 2 && world->scene->meshes.count > 0; pass++)
        for (size_t i = 0; i < batch->count; i++) {
            const Mesh *mesh = batch->instance[i] == NO_INSTANCE ? NULL : world->instances[batch->instance[i]].mesh;
            if (!mesh || mesh_is_cloud(mesh))
                continue;
            const Triangle *triangle = &mesh->triangles.items[batch->triangle[i]];
            __builtin_prefetch(pass == 0 ? (const void *)triangle : &mesh->normals.items[batch->triangle[i]]);
            for (int corner = 0; corner < 3 * pass; corner++)
                __builtin_prefetch(&mesh->positions.items[triangle->vertex[corner]]);
        }
}

void surface_at(const TraceScene *world, const Ray *ray, Hit hit, Surface *surface_out) {
    Surface *surface = surface_out;
    surface->instance = &world->instances[hit.instance];
    surface->placed = &world->tlas.instances[hit.instance];
    surface->material = trace_scene_material_at(world, hit.instance, hit.triangle);
    surface->hit = hit;
    surface->ray_epsilon = CLEARANCE * (vec3_max_abs(ray->origin) + hit.distance + surface->instance->extent);
    /* A little short, or in a corner it might be rounded to the far side of the other wall. */
    surface->position = vec3_along(ray->origin, ray->direction, max_f(hit.distance - surface->ray_epsilon / 4, 0));
    surface->curvature = 0;
    surface->from_inside = false;
    if (!surface->instance->mesh)
        describe_shape(surface, ray->direction);
    else if (mesh_is_cloud(surface->instance->mesh))
        describe_point(surface, ray->direction);
    else
        describe_triangle(surface, ray->direction);
}

void surface_edge_distances(const Surface *surface, float distances_out[3], float heights_out[3]) {
    const float weights[3] = {1 - surface->hit.u - surface->hit.v, surface->hit.u, surface->hit.v};
    Vec3 corners[3];
    corners_of(surface, corners);
    for (int i = 0; i < 3; i++)
        corners[i] = affine_vector(&surface->placed->to_world, corners[i]);
    const float double_area = vec3_length(triangle_cross(corners));
    for (int i = 0; i < 3; i++) {
        heights_out[i] = double_area / max_f(vec3_length(vec3_sub(corners[(i + 1) % 3], corners[(i + 2) % 3])), 1e-30F);
        distances_out[i] = weights[i] * heights_out[i];
    }
}

/* Two of the shape's own axes, in lengths from its origin. Seen from outside, with Y up, u runs to the right. */
static inline Uv planar_uv(const Surface *surface, Vec3 local_normal) {
    const int facing = vec3_longest_axis(local_normal);
    const float side = copysignf(1, vec3_axis(local_normal, facing));
    const int u_axis = facing == 0 ? 2 : 0;
    const int v_axis = facing == 1 ? 2 : 1;
    const Vec2 scale = {vec3_axis(surface->instance->scale, u_axis), vec3_axis(surface->instance->scale, v_axis)};
    const Vec3 u = unit_axis(u_axis, scale.x * (facing == 0 ? -side : facing == 1 ? 1 : side));
    const Vec3 v = unit_axis(v_axis, scale.y * (facing == 1 ? -side : 1));
    return (Uv){{vec3_dot(u, surface->local), vec3_dot(v, surface->local)},
                u,
                v,
                {-scale.x, -scale.y},
                {2 * scale.x, 2 * scale.y}};
}

/* Longitude, from +Z toward +X, and latitude or height. */
static Uv round_uv(const Surface *surface) {
    const Vec3 p = surface->local;
    const Vec3 scale = surface->instance->scale;
    const float ring2 = max_f(p.x * p.x + p.z * p.z, 1e-12F);
    const bool sphere = surface->placed->shape == SHAPE_SPHERE;
    const float height = (sphere ? PI : 2) * scale.y;
    const float latitude = sphere ? asinf(clamp_f(p.y, -1, 1)) : p.y;
    return (Uv){{atan2f(p.x, p.z) * scale.x, latitude * scale.y},
                vec3_scale(vec3(p.z, 0, -p.x), scale.x / ring2),
                vec3(0, sphere ? scale.y / sqrtf(ring2) : scale.y, 0),
                {-PI * scale.x, -height / 2},
                {2 * PI * scale.x, height}};
}

static Uv mesh_uv(const Surface *surface) {
    const Mesh *mesh = surface->instance->mesh;
    if (mesh_is_cloud(mesh))
        return planar_uv(surface, vec3(0, 1, 0));
    Vec3 corners[3];
    corners_of(surface, corners);
    const Vec3 normal = face_normal(corners);
    if (mesh->uvs.count == 0)
        return planar_uv(surface, vec3_abs(normal));
    const Vec2 *uv = mesh->uvs.items[surface->hit.triangle].corner;
    const Vec2 to_second = {uv[1].x - uv[0].x, uv[1].y - uv[0].y};
    const Vec2 to_third = {uv[2].x - uv[0].x, uv[2].y - uv[0].y};
    const Vec3 edges[2] = {vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])};
    const float inverse_area = 1 / vec3_dot(vec3_cross(edges[0], edges[1]), normal);
    const Vec3 second = vec3_scale(vec3_cross(edges[1], normal), inverse_area); /* gradients of the corners' weights */
    const Vec3 third = vec3_scale(vec3_cross(normal, edges[0]), inverse_area);
    const Hit *hit = &surface->hit;
    return (Uv){
        {uv[0].x + to_second.x * hit->u + to_third.x * hit->v, uv[0].y + to_second.y * hit->u + to_third.y * hit->v},
        vec3_along(vec3_scale(second, to_second.x), third, to_third.x),
        vec3_along(vec3_scale(second, to_second.y), third, to_third.y),
        {0, 0},
        {1, 1}};
}

/* Its gradients are in the shape's own space. */
static Uv local_uv(const Surface *surface) {
    const Shape shape = surface->placed->shape;
    if (shape == SHAPE_MESH)
        return mesh_uv(surface);
    if (shape == SHAPE_SPHERE || (shape == SHAPE_CYLINDER && !on_cap(surface->local)))
        return round_uv(surface);
    Uv uv = planar_uv(surface, shape_normal(shape, surface->local));
    if (shape == SHAPE_QUAD || shape == SHAPE_PLANE) {
        uv.size = (Vec2){-uv.origin.x, -uv.origin.y};
        uv.origin = (Vec2){0, 0};
    }
    return uv;
}

Uv surface_uv(const Surface *surface) {
    Uv uv = local_uv(surface);
    uv.gradient_u = affine_covector(&surface->placed->to_local, uv.gradient_u);
    uv.gradient_v = affine_covector(&surface->placed->to_local, uv.gradient_v);
    return uv;
}
