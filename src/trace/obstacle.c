#include "trace/obstacle.h"

#include "trace/surface.h"

Vec3 step_past_obstacles(const TraceScene *world, Vec3 from, Vec3 to, float margin) {
    Vec3 step = vec3_sub(to, from);
    for (int wall = 0; wall < 2; wall++) { /* a second one is a corner */
        /* It looks well ahead, since a wall that is met at a slant is near long before it is reached. */
        const Ray ray = {from, vec3_normalize(step), vec3_length(step) + 6 * margin};
        const Hit hit = kernel_nearest_one(world->kernel, &world->tlas, ray);
        if (hit.instance == NO_INSTANCE)
            return vec3_add(from, step);
        Surface surface;
        surface_at(world, &ray, hit, &surface);
        const Vec3 away = vec3_normalize(vec3(surface.normal.x, 0, surface.normal.z));
        const float room = max_f(0, -vec3_dot(ray.direction, away) * hit.distance - margin);
        const float excess = -vec3_dot(step, away) - room;
        if (excess <= 1e-4F * margin)
            return vec3_add(from, step);
        step = vec3_along(step, away, excess);
    }
    return from;
}

static bool is_culled(const Surface *surface) {
    const Material *material = surface->material;
    return surface->instance->mesh ? surface->on_back && material_culls_back_faces(material)
                                   : surface->on_back && material->one_sided;
}

Hit nearest_visible_hit(const TraceScene *world, Ray ray) {
    const Vec3 start = ray.origin;
    for (int tries = 0; tries < 4; tries++) {
        const Hit hit = kernel_nearest_one(world->kernel, &world->tlas, ray);
        if (hit.instance == NO_INSTANCE)
            break;
        Surface surface;
        surface_at(world, &ray, hit, &surface);
        if (!is_culled(&surface))
            return (Hit){hit.instance, vec3_length(vec3_sub(surface.position, start)), hit.triangle, hit.u, hit.v};
        ray.origin = surface_exit(&surface, -1);
    }
    return (Hit){.instance = NO_INSTANCE, .distance = RAY_T_MAX};
}
