#include "trace/corona.h"

#include "trace/light.h"
#include "trace/shader.h"

enum { PROBES = 12 };

/* The mean over a small disc, so that a corona fades, and does not blink, as its light goes behind an edge. */
static Rgb visibility(const TraceScene *world, Ray ray, float disc_angle) {
    const Vec3 direction = ray.direction;
    const Vec3 across = vec3_perpendicular(direction);
    const Vec3 up = vec3_cross(direction, across);
    Ray rays[PROBES];
    for (int i = 0; i < PROBES; i++) {
        const float radius = disc_angle * sqrtf(((float)i + 0.5F) / PROBES);
        const float turn = 2.39996F * (float)i; /* the golden angle */
        const Vec3 probe = vec3_along(vec3_along(direction, across, radius * cosf(turn)), up, radius * sinf(turn));
        rays[i] = (Ray){ray.origin, vec3_normalize(probe), ray.t_max};
    }
    Rgb shares[PROBES];
    world->shader->transmittances(world, rays, PROBES, 0.1F, shares);
    Rgb sum = rgb_grey(0);
    for (int i = 0; i < PROBES; i++)
        sum += shares[i];
    return sum / PROBES;
}

void coronas_find(const TraceContext *context, Coronas *coronas_out) {
    const CameraRays *camera = &context->camera;
    coronas_out->shader = context->world->shader;
    coronas_out->count = 0;
    coronas_out->tone_mapped = context->tone_mapped;
    for (size_t i = 0; i < context->world->lights.own_count; i++) {
        const Light *light = &context->world->lights.own[i];
        const bool sun = light->kind == LIGHT_SUN;
        const Vec3 offset = sun ? vec3_scale(light->direction, -1) : vec3_sub(light->position, camera->position);
        const float brightest = float4_max3(light->color);
        Corona corona;
        if (light->corona == 0 || brightest == 0 || (sun && camera->parallel_scale > 0) ||
            !camera_project(camera, offset, &corona.center))
            continue;
        Ray ray = camera_ray(camera, corona.center);
        const float distance = sun ? 1 : vec3_length(vec3_sub(light->position, ray.origin));
        const float scale = camera->parallel_scale > 0 ? camera->parallel_scale : distance;
        const float angle = min_f(sun ? radians(light->corona) : light->corona / scale, 1.5F);
        ray.t_max = sun ? RAY_T_MAX : distance * 0.999F - light->radius;
        const float fog = sun ? 1 : expf(-context->world->scene->fog.density * distance);
        corona.radius = (Vec2){angle / camera->step.x, angle / camera->step.y};
        corona.color = light_toward(light, vec3_scale(ray.direction, -1)) *
                       visibility(context->world, ray, angle * 0.06F) * (fog / brightest);
        if (float4_max3(corona.color) > 0)
            coronas_out->items[coronas_out->count++] = corona;
    }
}

void coronas_draw(const Coronas *coronas, int y, int width, Rgb *row) {
    for (const Corona *corona = coronas->items; corona < coronas->items + coronas->count; corona++) {
        const float down = ((float)y + 0.5F - corona->center.y) / corona->radius.y;
        if (!(fabsf(down) < 1))
            continue;
        const float half_chord = sqrtf(1 - down * down) * corona->radius.x;
        const int end = min_i(floor_to_int(corona->center.x + half_chord) + 1, width);
        const int first = max_i(floor_to_int(corona->center.x - half_chord), 0);
        coronas->shader->draw_corona(corona, coronas->tone_mapped, down, first, end, row);
    }
}
