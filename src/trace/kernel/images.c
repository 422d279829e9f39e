/* Anisotropic filtering of images, by trilinear taps along the footprint (McCormack et al., "Feline", 1999). */
#include "trace/kernel/textures.h"

enum { MAX_TAPS = 8 };

/* A level of a mipmap for each lane. */
typedef struct LevelPacket {
    LaneInts first_texel, width, height;
} LevelPacket;

/* The two texels on an axis that a place is between. */
typedef struct TexelPair {
    LaneInts low, high;
    Lanes weight; /* of the high one */
} TexelPair;

/* Four texels for each lane, and where its point is between them. */
typedef struct BilinearTap {
    LaneInts indices[4];
    Lanes2 place;
    Lanes weight;
} BilinearTap;

static inline Lanes4 lanes4_along(Lanes4 sum, Lanes4 value, Lanes weight) {
    return (Lanes4){lanes3_along(sum.xyz, value.xyz, weight), sum.w + value.w * weight};
}

static inline LaneInts halved(int size, LaneInts level) {
    const LaneInts shifted = ints_splat(size) >> level;
    return ints_select(ints_equal(shifted, 0), ints_splat(1), shifted);
}

static inline LevelPacket level_packet(const Mipmap *mipmap, Lanes level) {
    const LaneInts index = ints_clamp(ints_from_lanes(level), 0, ints_splat(mipmap->level_count - 1));
    return (LevelPacket){ints_gather(mipmap->first_texels, index), halved(mipmap->levels[0].width, index),
                         halved(mipmap->levels[0].height, index)};
}

/* `at` is in repeats of the image. */
static inline TexelPair texel_pair(Lanes at, Wrap wrap, LaneInts size, LaneMask is_nearest) {
    if (wrap == WRAP_REPEAT)
        at -= lanes_floor(at);
    else if (wrap == WRAP_MIRROR)
        at = lanes_abs(at - 2 * lanes_floor(0.5F * at + 0.5F));
    const Lanes place = lanes_saturate(at) * lanes_from_ints(size) - 0.5F;
    const Lanes whole = lanes_floor(place);
    const LaneInts last = size - 1;
    const LaneInts low = ints_clamp(ints_from_lanes(whole), -1, last);
    const bool repeats = wrap == WRAP_REPEAT;
    return (TexelPair){ints_select(ints_under(low, 0), repeats ? last : ints_splat(0), low),
                       ints_select(ints_below(low, last), low + 1, repeats ? ints_splat(0) : last),
                       lanes_select(is_nearest, lanes_floor(place - whole + 0.5F), place - whole)};
}

static inline Lanes4 texels_at(const Mipmap *mipmap, LaneInts indices) {
    const LaneInts texels = ints_gather(mipmap->levels[0].texels, indices);
    const Lanes alpha = lanes_from_ints(ints_byte(texels, 3)) * (1.0F / 255);
    if (!mipmap->holds_numbers)
        return (Lanes4){lanes3_from_srgb(texels), alpha};
    const Lanes3 codes = {lanes_from_ints(ints_byte(texels, 0)), lanes_from_ints(ints_byte(texels, 1)),
                          lanes_from_ints(ints_byte(texels, 2))};
    return (Lanes4){lanes3_scale(codes, lanes_splat(1.0F / 255)), alpha};
}

/* Waiting for memory takes most of the time, so all taps prefetch before any reads. Idle lanes read the first texel. */
static void prepare_tap(const Mipmap *mipmap, const Texture *texture, const LevelPacket *level, Lanes2 at,
                        LaneMask is_nearest, Lanes weight, BilinearTap *tap_out) {
    const TexelPair x = texel_pair(at.x, texture->wraps[0], level->width, is_nearest);
    const TexelPair y = texel_pair(1 - at.y, texture->wraps[1], level->height, is_nearest);
    const LaneInts upper = level->first_texel + y.low * level->width;
    const LaneInts lower = level->first_texel + y.high * level->width;
    const LaneMask is_used = lanes_positive(weight);
    const LaneInts used = ints_either(is_used, -1, 0);
    *tap_out = (BilinearTap){
        {(upper + x.low) & used, (upper + x.high) & used, (lower + x.low) & used, (lower + x.high) & used},
        {x.weight, y.weight},
        weight};
    for (unsigned bits = lanes_bits(is_used); bits; bits &= bits - 1) {
        __builtin_prefetch(&mipmap->levels[0].texels[tap_out->indices[0][__builtin_ctz(bits)]]);
        __builtin_prefetch(&mipmap->levels[0].texels[tap_out->indices[2][__builtin_ctz(bits)]]);
    }
}

static inline Lanes4 add_tap(const Mipmap *mipmap, const BilinearTap *tap, Lanes4 sum) {
    const Lanes upper_weight = tap->weight * (1 - tap->place.y);
    const Lanes lower_weight = tap->weight * tap->place.y;
    sum = lanes4_along(sum, texels_at(mipmap, tap->indices[0]), upper_weight * (1 - tap->place.x));
    sum = lanes4_along(sum, texels_at(mipmap, tap->indices[1]), upper_weight * tap->place.x);
    sum = lanes4_along(sum, texels_at(mipmap, tap->indices[2]), lower_weight * (1 - tap->place.x));
    return lanes4_along(sum, texels_at(mipmap, tap->indices[3]), lower_weight * tap->place.x);
}

/* A step in the surface's coordinates as one in the image's. */
static inline Lanes2 in_repeats(const Texture *texture, const UvPacket *uv, Lanes2 step) {
    const bool is_stretched = texture->frequency.x == 0 && texture->frequency.y == 0;
    const Lanes2 scaled = is_stretched ? (Lanes2){step.x / uv->size.x, step.y / uv->size.y}
                                       : (Lanes2){step.x * texture->frequency.x, step.y * texture->frequency.y};
    if (texture->rotation == 0)
        return scaled;
    const Lanes2 turn = lanes_on_circle(lanes_splat(1), lanes_splat(texture->rotation / (2 * PI)));
    return (Lanes2){turn.x * scaled.x - turn.y * scaled.y, turn.y * scaled.x + turn.x * scaled.y};
}

static inline Lanes length_in_texels(const Mipmap *mipmap, Lanes2 repeats) {
    return lanes_sqrt(lanes_square(repeats.x * (float)mipmap->levels[0].width) +
                      lanes_square(repeats.y * (float)mipmap->levels[0].height));
}

Lanes4 image_filtered(const Mipmap *mipmap, const Texture *texture, const Footprint *footprint, LaneMask mask) {
    const UvPacket *uv = &footprint->uv;
    const Lanes2 center = in_repeats(texture, uv, (Lanes2){uv->at.x - uv->origin.x, uv->at.y - uv->origin.y});
    const Lanes2 long_axis = in_repeats(texture, uv, footprint->long_axis);
    const Lanes length = length_in_texels(mipmap, long_axis);
    const Lanes breadth = lanes_at_least(length_in_texels(mipmap, in_repeats(texture, uv, footprint->short_axis)), 1);
    const Lanes taps = lanes_where(mask, lanes_floor(lanes_clamp(length / breadth + 0.5F, 1, MAX_TAPS)));
    const Lanes share = 1 / lanes_at_least(taps, 1);
    const Lanes level = lanes_where(
        mask, lanes_clamp(lanes_log2(lanes_max(length * share, breadth)), 0, (float)mipmap->level_count - 1));
    const Lanes coarser_share = level - lanes_floor(level);
    const LevelPacket finer = level_packet(mipmap, level);
    const LevelPacket coarser = level_packet(mipmap, level + 1);
    const LaneMask is_nearest = lanes_all_if(texture->is_nearest) & lanes_under(level, 1);
    BilinearTap prepared[2 * MAX_TAPS];
    size_t count = 0;
    for (int tap = 0; tap < MAX_TAPS && lanes_any(lanes_over(taps, (float)tap)); tap++) {
        const Lanes weight = lanes_where(lanes_over(taps, (float)tap), share);
        const Lanes along = ((float)tap + 0.5F) * share - 0.5F;
        const Lanes2 at = {center.x + texture->offset.x + along * long_axis.x,
                           center.y + texture->offset.y + along * long_axis.y};
        prepare_tap(mipmap, texture, &finer, at, is_nearest, weight * (1 - coarser_share), &prepared[count++]);
        if (lanes_any(lanes_positive(weight * coarser_share)))
            prepare_tap(mipmap, texture, &coarser, at, lanes_none(), weight * coarser_share, &prepared[count++]);
    }
    Lanes4 sum = {lanes3_grey(0), lanes_splat(0)};
    for (size_t i = 0; i < count; i++)
        sum = add_tap(mipmap, &prepared[i], sum);
    return sum;
}
