#include "trace/kernel/sky.h"

#include "trace/kernel/entries.h"
#include "trace/kernel/textures.h"

/* The indices are those of the four corners, row by row. */
static inline Lanes3 bilinear(const Rgb *texels, LaneInts upper, LaneInts lower, LaneInts left, LaneInts right,
                              Lanes2 within) {
    return lanes3_lerp(
        lanes3_lerp(lanes4_gather(texels, upper + left).xyz, lanes4_gather(texels, upper + right).xyz, within.x),
        lanes3_lerp(lanes4_gather(texels, lower + left).xyz, lanes4_gather(texels, lower + right).xyz, within.x),
        within.y);
}

static Lanes3 panorama_radiance(const Image *image, Lanes3 direction) {
    const Lanes2 place = panorama_place(direction);
    const Lanes2 at = {place.x * (float)image->width - 0.5F, place.y * (float)image->height - 0.5F};
    const Lanes2 whole = {lanes_floor(at.x), lanes_floor(at.y)};
    const LaneInts last_column = ints_splat(image->width - 1);
    const LaneInts last_row = ints_splat(image->height - 1);
    const LaneInts column = ints_clamp(ints_from_lanes(whole.x), -1, last_column);
    const LaneInts row = ints_clamp(ints_from_lanes(whole.y), -1, last_row);
    return bilinear(image->pixels, ints_clamp(row, 0, last_row) * (int32_t)image->stride,
                    ints_clamp(row + 1, 0, last_row) * (int32_t)image->stride,
                    ints_select(ints_under(column, 0), last_column, column),
                    ints_select(ints_below(column, last_column), column + 1, ints_splat(0)),
                    (Lanes2){at.x - whole.x, at.y - whole.y});
}

/* A layer of noise on a shallow dome, white at its edges and grey where it is thick. */
static Lanes3 with_clouds(const Sky *sky, const Noise *noise, Lanes3 direction, Lanes spread, LaneMask mask,
                          Lanes3 clear) {
    const Lanes reach = 2.2F / (lanes_abs(direction.y) + 0.12F);
    const Lanes3 point = {direction.x * reach + 3, lanes_splat(0.5F), direction.z * reach};
    const Lanes depth =
        noise_fractal(noise, &point, spread * reach * reach * 0.5F, 5, mask) + (sky->clouds - 0.5F) * 1.2F;
    const Rgb white = rgb_grey(float4_max3(sky->horizon) * 1.25F);
    const Lanes3 cloud = lanes3_lerp(lanes3_from_rgb(white), lanes3_from_rgb((white + sky->zenith) * 0.42F),
                                     lanes_smoothstep(0.2F, 0.8F, depth));
    return lanes3_lerp(clear, cloud, lanes_smoothstep(0, 0.3F, depth) * lanes_smoothstep(0.01F, 0.2F, direction.y));
}

/* Squares with soft edges: one toward the studio's key light, and dimmer ones beside, behind, and low in front, where
 * metal that faces the camera finds it. */
static Lanes softbox_cover(Lanes3 direction, LaneMask mask) {
    static const struct {
        Vec3 toward;
        float level;
    } BOXES[] = {{{-0.48F, 0.712F, 0.512F}, 1},
                 {{0.8F, 0.52F, 0.3F}, 0.5F},
                 {{0.1F, 0.7F, -0.707F}, 0.5F},
                 {{0.1F, 0.26F, 0.96F}, 0.25F},
                 {{-0.96F, 0.26F, -0.1F}, 0.25F}};
    Lanes cover = {0};
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT_OF(BOXES); i++) {
        const Vec3 toward = BOXES[i].toward;
        const LaneMask is_near = mask & lanes_over(lanes3_dot(direction, lanes3_splat(toward)), 0.89F);
        if (!lanes_any(is_near))
            continue;
        const Vec3 across = vec3_normalize(vec3(toward.z, 0, -toward.x));
        const Lanes sideways = lanes_abs(lanes3_dot(direction, lanes3_splat(across)));
        const Lanes upward = lanes_abs(lanes3_dot(direction, lanes3_splat(vec3_cross(across, toward))));
        cover += lanes_where(is_near, lanes_smoothstep(0.36F, 0.3F, sideways) * lanes_smoothstep(0.27F, 0.21F, upward) *
                                          BOXES[i].level);
        mask &= ~is_near;
    }
    return cover;
}

Lanes3 sky_radiance(const Sky *sky, const Noise *noise, const Lanes3 *direction, Lanes spread, LaneMask mask) {
    if (sky->panorama.pixels)
        return lanes3_mul(panorama_radiance(&sky->panorama, *direction), lanes3_from_rgb(sky->zenith));
    const LaneMask is_above = mask & lanes_positive(direction->y);
    const Lanes3 clear = sky_gradient(sky, direction->y);
    if (!lanes_any(is_above))
        return clear;
    if (sky->softboxes[0] > 0)
        return lanes3_along(clear, lanes3_from_rgb(sky->softboxes), softbox_cover(*direction, is_above));
    return sky->clouds > 0 ? with_clouds(sky, noise, *direction, spread, is_above, clear) : clear;
}

void shader_sky_radiances(const Sky *sky, const Noise *noise, const Vec3 *directions, size_t count,
                          Rgb *radiances_out) {
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const LaneRecords records = lane_records_from(directions, sizeof *directions, first, count);
        const Lanes3 direction = records_vec3(&records, 0);
        lanes4_store(&radiances_out[first], count - first,
                     (Lanes4){sky_radiance(sky, noise, &direction, lanes_splat(0), ~lanes_none()), lanes_splat(0)});
    }
}

/* Between the sphere and the square from -1 to 1, by way of an octahedron whose lower half is folded out (Cigolle et
 * al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014). This is that fold. */
static inline Lanes2 octahedral_fold(Lanes x, Lanes z, LaneMask is_below) {
    return (Lanes2){lanes_select(is_below, lanes_times_sign(1 - lanes_abs(z), x), x),
                    lanes_select(is_below, lanes_times_sign(1 - lanes_abs(x), z), z)};
}

static Lanes3 blurred_level(const BlurredSky *blurred, Lanes2 at, LaneInts level) {
    const LaneInts last = ints_splat(BLURRED_SKY_SIDE - 2);
    const LaneInts column = ints_clamp(ints_from_lanes(at.x), 0, last);
    const LaneInts row = ints_clamp(ints_from_lanes(at.y), 0, last);
    const LaneInts upper = level * BLURRED_SKY_NODES + row * BLURRED_SKY_SIDE;
    return bilinear(blurred->nodes, upper, upper + BLURRED_SKY_SIDE, column, column + 1,
                    (Lanes2){at.x - lanes_from_ints(column), at.y - lanes_from_ints(row)});
}

Lanes3 sky_blurred(const TraceScene *world, const Lanes3 *direction, Lanes spread, Lanes roughness, LaneMask mask) {
    if (!lanes_any(mask & lanes_positive(roughness)))
        return sky_radiance(&world->scene->sky, world->noise, direction, spread, mask);
    const Lanes scale = 1 / lanes3_sum(lanes3_abs(*direction));
    const Lanes2 square = octahedral_fold(direction->x * scale, direction->z * scale, lanes_under(direction->y, 0));
    const Lanes2 at = {(square.x + 1) * (0.5F * (BLURRED_SKY_SIDE - 1)),
                       (square.y + 1) * (0.5F * (BLURRED_SKY_SIDE - 1))};
    const Lanes place =
        lanes_saturate((roughness - BLURRED_SKY_FINEST) * (1 / (1 - BLURRED_SKY_FINEST))) * (BLURRED_SKY_LEVELS - 1);
    const LaneInts level = ints_clamp(ints_from_lanes(place), 0, ints_splat(BLURRED_SKY_LEVELS - 1));
    const Lanes coarser_share = place - lanes_from_ints(level);
    Lanes3 radiance = blurred_level(world->blurred_sky, at, level);
    if (lanes_any(mask & lanes_positive(coarser_share))) {
        const LaneInts coarser = ints_clamp(level + 1, 0, ints_splat(BLURRED_SKY_LEVELS - 1));
        radiance = lanes3_lerp(radiance, blurred_level(world->blurred_sky, at, coarser), coarser_share);
    }
    const LaneMask is_finer = mask & lanes_under(roughness, BLURRED_SKY_FINEST);
    if (!lanes_any(is_finer))
        return radiance;
    const Lanes3 sharp = sky_radiance(&world->scene->sky, world->noise, direction, spread, is_finer);
    return lanes3_select(is_finer, lanes3_lerp(sharp, radiance, lanes_square(roughness * (1 / BLURRED_SKY_FINEST))),
                         radiance);
}

static Lanes3 node_directions(int first) {
    const Lanes index = lanes_from_ints(lanes_index() + first);
    const Lanes row = lanes_floor((index + 0.5F) * (1.0F / BLURRED_SKY_SIDE));
    const Lanes x = (index - row * BLURRED_SKY_SIDE) * (2.0F / (BLURRED_SKY_SIDE - 1)) - 1;
    const Lanes z = row * (2.0F / (BLURRED_SKY_SIDE - 1)) - 1;
    const Lanes height = 1 - lanes_abs(x) - lanes_abs(z);
    const Lanes2 level = octahedral_fold(x, z, lanes_under(height, 0));
    return lanes3_normalize((Lanes3){level.x, height, level.y});
}

void shader_blur_sky(const SkyBin *bins, size_t count, BlurredSky *blurred_out) {
    for (int first = 0; first < BLURRED_SKY_NODES; first += LANE_COUNT) {
        const Lanes3 direction = node_directions(first);
        Lanes4 sums[BLURRED_SKY_LEVELS] = {0};
        for (const SkyBin *bin = bins; bin != END_OF(bins, count); bin++) {
            const Lanes cosine = lanes_saturate(lanes3_dot(direction, lanes3_splat(bin->direction)));
            if (!lanes_any(lanes_positive(cosine)))
                continue;
#pragma GCC unroll 8
            for (int level = 0; level < BLURRED_SKY_LEVELS; level++) {
                const float alpha2 =
                    square(square(lerp(BLURRED_SKY_FINEST, 1, (float)level / (BLURRED_SKY_LEVELS - 1))));
                const Lanes weight =
                    cosine / lanes_square(alpha2 + (1 - alpha2) * 0.5F * (1 - cosine)); /* GGX's D, in proportion */
                sums[level].xyz = lanes3_along(sums[level].xyz, lanes3_from_rgb(bin->light), weight);
                sums[level].w += bin->solid_angle * weight;
            }
        }
        for (int level = 0; level < BLURRED_SKY_LEVELS; level++)
            lanes4_store(&blurred_out->nodes[level * BLURRED_SKY_NODES + first], (size_t)(BLURRED_SKY_NODES - first),
                         (Lanes4){lanes3_scale(sums[level].xyz, 1 / sums[level].w), lanes_splat(0)});
    }
}
