/* The textures that are formulas. */
#include "trace/kernel/textures.h"

/* How much of the way from 0 to x lies in pulses that take the first `duty` of each unit. */
static inline Lanes pulse_integral(Lanes x, Lanes duty) {
    const Lanes whole = lanes_floor(x);
    return whole * duty + lanes_min(x - whole, duty);
}

static inline Lanes pulses_mean(Lanes x, Lanes width, Lanes duty) {
    const Lanes phase = x - lanes_floor(x);
    const Lanes box = lanes_at_least(width, 1e-3F);
    const Lanes mean = (pulse_integral(phase + 0.5F * box, duty) - pulse_integral(phase - 0.5F * box, duty)) / box;
    return lanes_select(lanes_under(width, 1000) & lanes_under(lanes_abs(x), 1e7F), lanes_saturate(mean), duty);
}

static inline Lanes pulse_mean(Lanes x, Lanes width, float duty) {
    return pulses_mean(x, width, lanes_splat(duty));
}

static inline Lanes overlap(float from, float to, Lanes center, Lanes half) {
    return lanes_at_least(lanes_min(to - center, half) - lanes_max(from - center, -half), 0);
}

static Lanes paint_cover(const Texture *texture, Lanes2 at, Lanes2 width) {
    Lanes sum = {0};
    for (const Rectangle *r = texture->rectangles; r != END_OF(texture->rectangles, texture->rectangle_count); r++)
        sum += overlap(r->min.x, r->max.x, at.x, 0.5F * width.x) * overlap(r->min.y, r->max.y, at.y, 0.5F * width.y);
    return lanes_saturate(sum / (width.x * width.y));
}

static inline Lanes plank_tone(Lanes plank) {
    return 0.45F * lanes_unit_from_bits(lanes_hash((LaneUints)ints_from_lanes(plank)));
}

/* Each plank has a tone of its own, which gives way to the mean where the footprint spans several. */
static Lanes planks_cover(Lanes u, Lanes width, float gap) {
    const Lanes first = lanes_floor(u - 0.5F * width);
    const Lanes in_second = lanes_saturate((u + 0.5F * width - first - 1) / width);
    const Lanes tone = lanes_lerp(plank_tone(first), plank_tone(first + 1), in_second);
    const Lanes blurred = lanes_lerp(tone, lanes_splat(0.225F), lanes_smoothstep(0.7F, 2, width));
    return lanes_lerp(blurred, lanes_splat(1), pulse_mean(u, width, gap));
}

Lanes pattern_cover(const Texture *texture, const Footprint *footprint) {
    const Vec3 frequency = texture->frequency;
    const Lanes2 box = footprint_box(footprint);
    const Lanes2 at = {footprint->uv.at.x * frequency.x, footprint->uv.at.y * frequency.y};
    const Lanes2 width = {box.x * frequency.x, box.y * frequency.y};
    switch (texture->kind) {
    case TEXTURE_CHECKER: {
        const Lanes u = pulse_mean(0.5F * at.x, 0.5F * width.x, 0.5F);
        const Lanes v = pulse_mean(0.5F * at.y, 0.5F * width.y, 0.5F);
        return u + v - 2 * u * v;
    }
    case TEXTURE_STRIPES: return pulse_mean(at.x, width.x, texture->width);
    case TEXTURE_GRID: {
        const float duty_v = saturate(texture->width * frequency.y / frequency.x);
        return lanes_lerp(pulse_mean(at.x, width.x, texture->width), lanes_splat(1), pulse_mean(at.y, width.y, duty_v));
    }
    case TEXTURE_PLANKS: return planks_cover(at.x, width.x, texture->width);
    default: return paint_cover(texture, at, width);
    }
}

Lanes solid_cover(const Noise *noise, const Texture *texture, const SurfacePacket *surfaces, Lanes width,
                  LaneMask mask) {
    const LaneMatrix at_rest = records_matrix(&surfaces->instances, offsetof(Instance, at_rest));
    const Lanes3 origin = records_float4(&surfaces->instances, offsetof(Instance, at_rest.origin)).xyz;
    const Lanes3 position = lanes3_add(origin, lane_matrix_vector(&at_rest, surfaces->local));
    const Lanes3 p = lanes3_mul(position, lanes3_splat(texture->frequency));
    const Lanes blur = width * vec3_max_abs(texture->frequency);
    if (texture->kind == TEXTURE_NOISE)
        return lanes_saturate(0.5F + noise_fractal(noise, &p, blur, 3, mask));
    if (texture->kind == TEXTURE_MARBLE) {
        const Lanes across_veins = 0.5F * lanes3_sum(p) + 1.1F * noise_fractal(noise, &p, blur, 4, mask);
        return 0.5F * (pulse_mean(across_veins, blur * 2 + 0.06F, 0.07F) +
                       pulse_mean(across_veins + 0.1F, blur * 2 + 0.3F, 0.3F));
    }
    const Lanes3 along_grain = lanes3_mul(p, lanes3_splat(vec3(1.0F / 3, 1.0F / 24, 1.0F / 3)));
    const Lanes from_heart =
        lanes_sqrt(p.x * p.x + p.z * p.z) + 1.5F * noise_fractal(noise, &along_grain, blur * (1.0F / 3), 2, mask);
    return pulse_mean(from_heart, blur + 0.3F, 0.4F);
}

/* Lines are about as wide on the screen at any distance, but never fill their triangle. */
Lanes wireframe_cover(const SurfacePacket *surfaces, Lanes width) {
    if (!lanes_any(surfaces->on_triangle))
        return lanes_splat(0);
    const LaneMatrix to_world = surfaces_to_world(surfaces);
    Lanes3 edges[3]; /* each faces the corner of its index */
    for (int i = 0; i < 3; i++)
        edges[i] =
            lane_matrix_vector(&to_world, lanes3_sub(surfaces->corners[(i + 1) % 3], surfaces->corners[(i + 2) % 3]));
    const Lanes double_area = lanes3_length(lanes3_cross(edges[0], edges[1]));
    const Lanes3 barycentrics = hits_barycentrics(&surfaces->hits);
    const Lanes weights[3] = {barycentrics.x, barycentrics.y, barycentrics.z};
    Lanes clear = lanes_splat(1);
    for (int i = 0; i < 3; i++) {
        const Lanes inverse_height = lanes3_length(edges[i]) / double_area;
        const Lanes half_line = lanes_min(0.002F * surfaces->hits.distance * inverse_height, lanes_splat(0.1F));
        clear *= 1 - pulses_mean(weights[i] + half_line, width * inverse_height, 2 * half_line);
    }
    return lanes_where(surfaces->on_triangle, 1 - clear);
}
