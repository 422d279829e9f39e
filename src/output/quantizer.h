/* Chooses a palette for some pictures, by least squared error in L*a*b*, and finds a colour's nearest entry. Nothing
 * allocates after quantizer_init. */
#pragma once

#include "output/bitmap.h"

enum { QUANTIZER_MAX_COLORS = 256 };

typedef struct ColorCount ColorCount;

typedef struct QuantizerSettings {
    int max_colors;
    int levels;       /* that the format has for each channel: 256, or sixel's 101 */
    float least_gain; /* the squared ΔE, summed over the pixels, that one more colour must save */
} QuantizerSettings;

typedef struct Quantizer {
    int count;
    Srgb8 codes[QUANTIZER_MAX_COLORS]; /* each channel below `levels`; darkest first */
    Lab labs[QUANTIZER_MAX_COLORS];
    Float4 planes[QUANTIZER_MAX_COLORS / 4][3]; /* the same, as the L*, a* and b* of four entries at a time */
    ColorCount *samples;
    uint32_t *table; /* a hash table: of samples while they are counted, and then of answers already found */
} Quantizer;

/* If memory runs out, the arena says so. */
void quantizer_init(Quantizer *quantizer, Arena *arena);

/* The bitmaps have one size. Pixels that are not solid do not count. There is always at least one entry. */
void quantizer_train(Quantizer *quantizer, const Bitmap *bitmaps, size_t count, QuantizerSettings settings);

/* Many threads may call this at once. */
uint8_t quantizer_nearest(const Quantizer *quantizer, Rgba8 pixel);
