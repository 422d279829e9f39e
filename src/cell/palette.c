#include "cell/palette.h"

const char *const COLOR_NAMES[] = {"auto", "truecolor", "256", "16", "8", "mono", NULL};

enum {
    L_BOXES = 64,
    AB_BOXES = 96, /* from -120 to 120 */
    CANDIDATES = 40,
    FEW_CANDIDATES = 16,
    CHOICE_MADE = 1 << 24,
    QUARTERS_SHIFT = 25,
};

/* How much the grain of a dither counts against it, beside the error of its mean (after Yliluoma's positional
 * dithering). At 0, a grey may be made of red and cyan. The grain of a shade is finer than that of whole cells. */
static const float SHADE_GRAIN_WEIGHT = 0.035F;
static const float CELL_GRAIN_WEIGHT = 0.15F;

/* The 256 colours have few dark ones, and without bolder mixes a night sky falls into bands. The eye sees little of a
 * grain that differs in hue alone, so that counts this much less. */
static const Lab GRAIN_SCALE_256 = {1.15F, 0.3F, 0.3F, 0};

static Srgb8 xterm_color(unsigned entry) {
    static const Srgb8 BASIC[16] = {{0, 0, 0},       {205, 0, 0},   {0, 205, 0},   {205, 205, 0},
                                    {0, 0, 238},     {205, 0, 205}, {0, 205, 205}, {229, 229, 229},
                                    {127, 127, 127}, {255, 0, 0},   {0, 255, 0},   {255, 255, 0},
                                    {92, 92, 255},   {255, 0, 255}, {0, 255, 255}, {255, 255, 255}};
    static const uint8_t CUBE[6] = {0, 95, 135, 175, 215, 255};
    if (entry < 16)
        return BASIC[entry];
    if (entry < 232)
        return (Srgb8){CUBE[(entry - 16) / 36], CUBE[(entry - 16) / 6 % 6], CUBE[(entry - 16) % 6]};
    const uint8_t grey = (uint8_t)(8 + 10 * (entry - 232));
    return (Srgb8){grey, grey, grey};
}

void palette_init(Palette *palette, ColorMode mode, bool mixes_in_quarters, Arena *arena) {
    palette->mixes_in_quarters = mixes_in_quarters;
    palette->mode = mode;
    palette->first_entry = mode == COLOR_TRUE || mode == COLOR_256 ? 16 : 0;
    palette->entry_count = mode == COLOR_MONO ? 2 : mode == COLOR_8 ? 8 : mode == COLOR_16 ? 16 : 240;
    for (unsigned entry = 0; entry < 256; entry++) {
        palette->colors[entry] = mode == COLOR_MONO ? rgb_grey(entry > 0) : rgb_from_srgb8(xterm_color(entry));
        palette->labs[entry] = lab_from_rgb(palette->colors[entry]);
    }
    palette->choices = ARENA_ARRAY(arena, _Atomic uint32_t, (size_t)L_BOXES *(size_t)AB_BOXES *(size_t)AB_BOXES);
}

/* The nearest entries, nearest first. Returns how many. */
static unsigned nearest_entries(const Palette *palette, Lab color, uint8_t entries_out[CANDIDATES + 1]) {
    float distances[CANDIDATES + 1];
    unsigned count = 0;
    for (unsigned entry = palette->first_entry; entry < palette->first_entry + palette->entry_count; entry++) {
        const float distance = lab_distance2(color, palette->labs[entry]);
        unsigned place = count;
        for (; place > 0 && distances[place - 1] > distance; place--) {
            distances[place] = distances[place - 1];
            entries_out[place] = entries_out[place - 1];
        }
        distances[place] = distance;
        entries_out[place] = (uint8_t)entry;
        count += count < CANDIDATES;
    }
    return count;
}

/* Where the colour falls between the two. Channels are weighed by their slope toward L*a*b*, which is steep in the
 * dark. */
static float share_between(const Palette *palette, uint8_t first, uint8_t second, Rgb color) {
    const Rgb weights = rgb(0.3F, 0.55F, 0.15F) / (float4_max(color, rgb_grey(0)) + 0.1F);
    const Rgb span = palette->colors[second] - palette->colors[first];
    return saturate(float4_dot3((color - palette->colors[first]) * weights, span) /
                    max_f(float4_dot3(span * weights, span), 1e-9F));
}

/* The nearest entry, and the best pair, in a byte each; and the pair's share in quarters. */
static uint32_t choose(const Palette *palette, Lab wanted) {
    uint8_t entries[CANDIDATES + 1] = {0};
    const unsigned count = nearest_entries(palette, wanted, entries);
    const Rgb color = rgb_from_lab(wanted);
    const bool is_bold = palette->mode == COLOR_256 && palette->mixes_in_quarters;
    const Lab scale = is_bold ? GRAIN_SCALE_256 : float4_splat(1);
    const float grain_weight = palette->mixes_in_quarters ? SHADE_GRAIN_WEIGHT : CELL_GRAIN_WEIGHT;
    uint32_t best_pair = 0;
    float best_cost = INFINITY;
    const unsigned reach = is_bold ? CANDIDATES : FEW_CANDIDATES;
    for (unsigned i = 0; i < count && i < reach * 2 / 5; i++)
        for (unsigned j = i + 1; j < count && j < reach; j++) {
            const uint8_t first = entries[i] < entries[j] ? entries[i] : entries[j];
            const uint8_t second = entries[i] < entries[j] ? entries[j] : entries[i];
            const float exact_share = share_between(palette, first, second, color);
            const uint32_t quarters = (uint32_t)lrintf(exact_share * 4);
            const float share = palette->mixes_in_quarters ? (float)quarters / 4 : exact_share;
            const float grain_cost = grain_weight * share * (1 - share) *
                                     lab_distance2(palette->labs[first] * scale, palette->labs[second] * scale);
            if (grain_cost >= best_cost)
                continue;
            const bool is_pure = share == 0 || share == 1;
            const Lab mean = is_pure
                                 ? palette->labs[share == 0 ? first : second]
                                 : lab_from_rgb(float4_lerp(palette->colors[first], palette->colors[second], share));
            const float cost = lab_distance2(mean, wanted) + grain_cost;
            if (cost < best_cost) {
                best_cost = cost;
                best_pair = quarters << QUARTERS_SHIFT | (uint32_t)first << 8 | second;
            }
        }
    return CHOICE_MADE | (uint32_t)entries[0] << 16 | best_pair;
}

/* A choice depends on its box alone, so threads that race to fill it in write the same value. */
static uint32_t choice_for(const Palette *palette, Lab color) {
    const Float4 box_size = {100.0F / (L_BOXES - 1), 2.5F, 2.5F, 1};
    const Float4 zero_box = {0, AB_BOXES / 2.0F, AB_BOXES / 2.0F, 0};
    const Float4 last_box = {L_BOXES - 1, AB_BOXES - 1, AB_BOXES - 1, 0};
    const Int4 box = __builtin_convertvector(
        float4_min(float4_max(color / box_size + zero_box + 0.5F, float4_splat(0)), last_box), Int4);
    _Atomic uint32_t *slot = &palette->choices[(box[1] * AB_BOXES + box[2]) * L_BOXES + box[0]];
    uint32_t choice = atomic_load_explicit(slot, memory_order_relaxed);
    if (!choice) {
        choice = choose(palette, (__builtin_convertvector(box, Float4) - zero_box) * box_size);
        atomic_store_explicit(slot, choice, memory_order_relaxed);
    }
    return choice;
}

uint8_t palette_nearest(const Palette *palette, Lab color) {
    return (uint8_t)(choice_for(palette, color) >> 16);
}

Mix palette_mix(const Palette *palette, Lab color) {
    const uint32_t choice = choice_for(palette, color);
    const uint8_t first = (uint8_t)(choice >> 8);
    const uint8_t second = (uint8_t)choice;
    if (palette->mixes_in_quarters)
        return (Mix){first, second, (float)(choice >> QUARTERS_SHIFT) / 4};
    return (Mix){first, second, share_between(palette, first, second, rgb_from_lab(color))};
}

Lab palette_lab(const Palette *palette, Ink ink) {
    if (ink >= INK_INDEXED)
        return palette->labs[ink & 0xFF];
    return lab_from_rgb(rgb_from_srgb8((Srgb8){(uint8_t)(ink >> 16), (uint8_t)(ink >> 8), (uint8_t)ink}));
}

Ink palette_ink(const Palette *palette, Lab color) {
    if (palette->mode == COLOR_MONO)
        return INK_DEFAULT;
    return palette->mode == COLOR_TRUE ? ink_from_srgb8(srgb8_from_rgb(rgb_from_lab(color)))
                                       : ink_indexed(palette_nearest(palette, color));
}
