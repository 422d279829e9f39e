/* GIF's compression (Welch, 1984), made lossy: it takes any string in the dictionary that looks near enough to the
 * pixels, and not only one that matches them. That is what a GIF library cannot do. */
#pragma once

#include "base/text.h"
#include "output/quantizer.h"

enum { GIF_CLEAR_ENTRY = 255, LZW_CODES = 4096, LZW_NEIGHBOURS = 4 };

/* What one pixel of a frame should look like. */
typedef struct PixelGoal {
    Lab color;
    float least_error; /* in squared ΔE, of the nearest entry */
    float most_error;  /* that any entry may have; negative if only the clear one will do */
    float clear_error; /* of leaving the pixel as it is; infinite if that will not do */
    uint8_t nearest;
} PixelGoal;

/* A string: the one that it extends, and one more entry. Code 0 ends a list, as it is never a child. */
typedef struct LzwNode {
    uint16_t parent, first_child, next_sibling;
    uint8_t entry;
} LzwNode;

typedef struct LzwEncoder {
    const Quantizer *palette;
    uint8_t neighbours[QUANTIZER_MAX_COLORS][LZW_NEIGHBOURS]; /* each entry, and those nearest to it */
    LzwNode nodes[LZW_CODES];
} LzwEncoder;

/* The palette has fewer than 256 entries, and must last. */
void lzw_init(LzwEncoder *encoder, const Quantizer *palette);

/* The most bytes that so many pixels take. */
static inline size_t lzw_capacity(size_t pixels) {
    return pixels * 3 / 2 + pixels / 1024 + 16;
}

/* Bits, the lowest of each byte first. */
typedef struct BitWriter {
    uint8_t *start, *out;
    uint32_t bits; /* that do not yet fill a byte */
    int count;
} BitWriter;

/* A stream is made of parts that are coded independently. Each ends by clearing the dictionary, or ends the stream. */
void lzw_start_stream(BitWriter *stream);
void lzw_append_part(BitWriter *stream, const BitWriter *part);
Span lzw_end_stream(BitWriter *stream);

/* Codes 8-bit entries, and tells which each pixel got. On average a pixel's error is less than `slack` above its least.
 */
void lzw_encode_part(LzwEncoder *encoder, const PixelGoal *goals, size_t count, float slack, bool is_last,
                     uint8_t *entries_out, BitWriter *part);
