#include "trace/stand_ins.h"

#include "base/random.h"
#include "trace/arrival.h"
#include "trace/dice.h"

enum { PICKS = 128 };

/* A run of picks that fell on one material of one object. */
static Light light_for(const Glow *glows, size_t count) {
    Light light = {0};
    float area = 0;
    Vec3 facing = vec3_splat(0);
    for (const Glow *glow = glows; glow < glows + count; glow++) {
        const float own_area = glow->density > 0 ? 1 / (glow->density * PICKS) : 0;
        area += own_area;
        light.color += glow->radiance * (own_area / PI);
        light.position = vec3_along(light.position, glow->position, 1 / (float)count);
        facing = vec3_along(facing, glow->normal, copysignf(1 / (float)count, vec3_dot(glow->normal, glows->normal)));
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
    for (const Glow *glow = glows; glow < glows + count; glow++)
        light.radius = max_f(light.radius, 1.1F * vec3_length(vec3_sub(glow->position, light.position)));
    return light;
}

static bool of_one_lamp(const Stage *stage, Hit a, Hit b) {
    return a.instance == b.instance &&
           stage_material_at(stage, a.instance, a.triangle) == stage_material_at(stage, b.instance, b.triangle);
}

static size_t place_for_emitters(const Stage *stage, Light *lights_out) {
    if (stage->emitters.count == 0)
        return 0;
    Glow glows[PICKS];
    for (uint32_t i = 0; i < PICKS; i++)
        glows[i] = emitters_pick(stage, ((float)i + 0.5F) / PICKS, even_in_square(i, 0));
    size_t count = 0;
    for (size_t first = 0, end = 0; first < PICKS; first = end) {
        while (end < PICKS && of_one_lamp(stage, glows[first].hit, glows[end].hit))
            end++;
        Light light = light_for(&glows[first], end - first);
        light.moves = stage->world.instances[glows[first].hit.instance].moves;
        for (size_t i = 0; i < count; i++) /* the brightest stay */
            if (rgb_luminance(light.color) > rgb_luminance(lights_out[i].color)) {
                const Light dimmer = lights_out[i];
                lights_out[i] = light;
                light = dimmer;
            }
        if (count < MAX_LAMP_STAND_INS)
            lights_out[count++] = light;
    }
    return count;
}

/* Each pick joins the sun whose first pick is nearest, or starts another if that is over 30 degrees off. */
static size_t place_for_sky(const Stage *stage, Light *suns) {
    Vec3 firsts[MAX_SKY_STAND_INS];
    size_t count = 0;
    for (uint32_t i = 0; i < PICKS && stage->sky_peaks.rows > 0; i++) {
        const Arrival arrival = arrival_from_sky(stage, dice_pair(&(Dice){.index = i}), vec3_splat(0));
        const Rgb light = arrival.light * (sky_peak_share(arrival.density) / PICKS);
        const Vec3 toward = arrival.ray.direction;
        size_t own = 0;
        for (size_t k = 1; k < count; k++)
            own = vec3_dot(firsts[k], toward) > vec3_dot(firsts[own], toward) ? k : own;
        if (count == 0 || (count < MAX_SKY_STAND_INS && vec3_dot(firsts[own], toward) < 0.866F)) {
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

size_t stand_ins_place(const Stage *stage, Light *lights_out) {
    const size_t count = place_for_emitters(stage, lights_out);
    return count + place_for_sky(stage, lights_out + count);
}
