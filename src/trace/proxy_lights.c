#include "trace/proxy_lights.h"

#include "base/random.h"
#include "trace/shader.h"

enum { PICKS = 128, FEWEST_PICKS = 32 };

/* From points that were picked evenly within that share of all the emitters' power. */
static Light light_for(const EmitterPoint *points, size_t count, float share) {
    Light light = {0};
    float area = 0;
    Vec3 facing = vec3_splat(0);
    for (const EmitterPoint *emitter = points; emitter != END_OF(points, count); emitter++) {
        const float own_area = emitter->pdf > 0 ? share / (emitter->pdf * (float)count) : 0;
        area += own_area;
        light.color += emitter->radiance * (own_area / PI);
        light.position = vec3_along(light.position, emitter->position, 1 / (float)count);
        facing =
            vec3_along(facing, emitter->normal, copysignf(1 / (float)count, vec3_dot(emitter->normal, points->normal)));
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
    for (const EmitterPoint *emitter = points; emitter != END_OF(points, count); emitter++)
        light.radius = max_f(light.radius,
                             (count < PICKS ? 1.25F : 1.1F) * vec3_length(vec3_sub(emitter->position, light.position)));
    return light;
}

/* The emitter after the last one of that one's lamp. */
static size_t lamp_end(const TraceScene *world, size_t first) {
    const Emitter *items = world->emitters.items;
    const Material *material = trace_scene_material_at(world, items[first].instance, items[first].triangle);
    size_t end = first + 1;
    while (end < world->emitters.count && items[end].instance == items[first].instance &&
           trace_scene_material_at(world, items[end].instance, items[end].triangle) == material)
        end++;
    return end;
}

static Light light_for_lamp(const TraceScene *world, size_t first, size_t end) {
    const Emitter *items = world->emitters.items;
    const float share = items[end].power_cdf - items[first].power_cdf;
    const uint32_t count = (uint32_t)clamp_f(share * PICKS + 0.5F, FEWEST_PICKS, PICKS);
    float picks[PICKS] = {0};
    Vec2 places[PICKS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        picks[i] = min_f(items[first].power_cdf + share * ((float)i + 0.5F) / (float)count,
                         nextafterf(items[end].power_cdf, 0));
        places[i] = r2_sequence(i, 0);
    }
    EmitterPoint points[PICKS];
    world->shader->sample_emitters(world, picks, places, count, points);
    Light light = light_for(points, count, share);
    light.moves = items[first].flags & EMITTER_MOVES;
    return light;
}

size_t proxy_lights_for_lamps(const TraceScene *world, Light *lights_out) {
    const Emitters *emitters = &world->emitters;
    size_t lamps = 0;
    for (size_t first = 0; first < emitters->count; first = lamp_end(world, first))
        lamps++;
    const size_t lamps_a_light = groups_of(lamps, MAX_LAMP_PROXIES);
    size_t count = 0;
    for (size_t first = 0; first < emitters->count;) {
        size_t brightest[2] = {first, first};
        float most = 0;
        float total = 0;
        for (size_t i = 0; i < lamps_a_light && first < emitters->count; i++) {
            const size_t end = lamp_end(world, first);
            const float share = emitters->items[end].power_cdf - emitters->items[first].power_cdf;
            if (share > most) {
                most = share;
                brightest[0] = first;
                brightest[1] = end;
            }
            total += share;
            first = end;
        }
        if (most > 0) {
            lights_out[count] = light_for_lamp(world, brightest[0], brightest[1]);
            lights_out[count++].color *= total / most;
        }
    }
    return count;
}

/* Each pick joins the sun whose first pick is nearest, or starts another if that is over 30 degrees off. */
size_t proxy_lights_for_sky(const TraceScene *world, Light *suns_out) {
    if (world->environment.rows == 0)
        return 0;
    Light *suns = suns_out;
    Vec2 places[PICKS];
    SkySample samples[PICKS];
    world->shader->sobol_points(0, 0, 0, PICKS, places);
    world->shader->sample_sky(world, places, PICKS, samples);
    Vec3 firsts[MAX_SKY_PROXIES];
    size_t count = 0;
    for (const SkySample *sample = samples; sample < samples + PICKS; sample++) {
        const Rgb light = sample->light * (sample->lamp_share / PICKS);
        const Vec3 toward = sample->direction;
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
    for (Light *sun = suns; sun != END_OF(suns, count); sun++) { /* a disc's mean cosine is 1 - radius^2 / 4 */
        sun->spread = 4 * saturate(1 - vec3_length(sun->direction) / rgb_luminance(sun->color));
        sun->direction = vec3_normalize(sun->direction);
    }
    return count;
}
