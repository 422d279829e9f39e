#include "trace/proxy_lights.h"

#include "base/random.h"
#include "trace/light_sample.h"
#include "trace/sobol.h"

enum { PICKS = 128 };

/* A run of picks that fell on one material of one object. */
static Light light_for(const EmitterPoint *glows, size_t count) {
    Light light = {0};
    float area = 0;
    Vec3 facing = vec3_splat(0);
    for (const EmitterPoint *emitter = glows; emitter < glows + count; emitter++) {
        const float own_area = emitter->pdf > 0 ? 1 / (emitter->pdf * PICKS) : 0;
        area += own_area;
        light.color += emitter->radiance * (own_area / PI);
        light.position = vec3_along(light.position, emitter->position, 1 / (float)count);
        facing =
            vec3_along(facing, emitter->normal, copysignf(1 / (float)count, vec3_dot(emitter->normal, glows->normal)));
    }
    light.spread = area / PI; /* exact on the axis of a disc */
    if (vec3_length(facing) > 0.98F) {
        light.kind = LIGHT_PANEL;
        light.direction = vec3_normalize(facing);
        light.radius = 0.02F * sqrtf(area);
        return light;
    }
    /* Seen from any side, a convex body covers a quarter of its area on average (Cauchy). */
    light.kind = LIGHT_POINT;
    light.color /= 4;
    light.spread = 0;
    for (const EmitterPoint *emitter = glows; emitter < glows + count; emitter++)
        light.radius = max_f(light.radius, 1.1F * vec3_length(vec3_sub(emitter->position, light.position)));
    return light;
}

static bool of_one_lamp(const TraceScene *world, Hit a, Hit b) {
    return a.instance == b.instance && trace_scene_material_at(world, a.instance, a.triangle) ==
                                           trace_scene_material_at(world, b.instance, b.triangle);
}

static size_t place_for_emitters(const TraceScene *world, Light *lights_out) {
    if (world->emitters.count == 0)
        return 0;
    EmitterPoint glows[PICKS];
    for (uint32_t i = 0; i < PICKS; i++)
        glows[i] = emitters_sample(world, ((float)i + 0.5F) / PICKS, r2_sequence(i, 0));
    size_t count = 0;
    for (size_t first = 0, end = 0; first < PICKS; first = end) {
        while (end < PICKS && of_one_lamp(world, glows[first].hit, glows[end].hit))
            end++;
        Light light = light_for(&glows[first], end - first);
        light.moves = world->tlas.instances[glows[first].hit.instance].moves;
        for (size_t i = 0; i < count; i++) /* the brightest stay */
            if (rgb_luminance(light.color) > rgb_luminance(lights_out[i].color)) {
                const Light dimmer = lights_out[i];
                lights_out[i] = light;
                light = dimmer;
            }
        if (count < MAX_EMITTER_PROXIES)
            lights_out[count++] = light;
    }
    return count;
}

/* Each pick joins the sun whose first pick is nearest, or starts another if that is over 30 degrees off. */
static size_t place_for_sky(const TraceScene *world, Light *suns) {
    Vec3 firsts[MAX_SKY_PROXIES];
    size_t count = 0;
    for (uint32_t i = 0; i < PICKS && world->environment.rows > 0; i++) {
        const LightSample light_sample =
            sample_environment(world, sobol_next_2d(&(SobolSequence){.index = i}), vec3_splat(0));
        const Rgb light = light_sample.light * (environment_mis_weight(light_sample.pdf) / PICKS);
        const Vec3 toward = light_sample.ray.direction;
        size_t own = 0;
        for (size_t k = 1; k < count; k++)
            own = vec3_dot(firsts[k], toward) > vec3_dot(firsts[own], toward) ? k : own;
        if (count == 0 || (count < MAX_SKY_PROXIES && vec3_dot(firsts[own], toward) < 0.866F)) {
            firsts[own = count++] = toward;
            suns[own] = (Light){.kind = LIGHT_SUN};
        }
        suns[own].color += light;
        suns[own].direction = vec3_along(suns[own].direction, toward, -rgb_luminance(light));
    }
    for (Light *sun = suns; sun < suns + count; sun++) { /* a disc's mean cosine is 1 - radius^2 / 4 */
        sun->spread = 4 * saturate(1 - vec3_length(sun->direction) / rgb_luminance(sun->color));
        sun->direction = vec3_normalize(sun->direction);
    }
    return count;
}

size_t proxy_lights_place(const TraceScene *world, Light *lights_out) {
    const size_t count = place_for_emitters(world, lights_out);
    return count + place_for_sky(world, lights_out + count);
}
