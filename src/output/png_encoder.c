#include "output/png_encoder.h"

/* Deflate's fixed codes make what it cannot compress longer by at most an eighth. */
size_t png_capacity(int width, int height) {
    const size_t filtered = (1 + sizeof(Rgba8) * (size_t)width) * (size_t)height;
    return filtered + filtered / 7 + 256;
}

#ifdef HAVE_ZLIB

#define ZLIB_CONST
#include <zlib.h>

enum { FILTER_PAETH = 4, COLOR_TYPE_RGB = 2, COLOR_TYPE_RGBA = 6, CHUNK_HEAD = 8, MEMORY_LEVEL = 8 };

typedef int16_t Short8 __attribute__((vector_size(16)));
typedef uint8_t Byte8 __attribute__((vector_size(8)));

struct PngEncoder {
    z_stream stream;
    Rgba8 *decoded;    /* the row above, as the reader will have it */
    uint8_t *filtered; /* all the rows */
    uint8_t *file;
};

static voidpf allocate(voidpf arena, uInt count, uInt size) {
    return arena_alloc(arena, count, size);
}

static void leave_to_arena(voidpf arena, voidpf block) {
    (void)arena;
    (void)block;
}

/* On rendered pictures, looking only for runs is within a tenth of zlib's default in size, and three times as fast. */
PngEncoder *png_encoder_create(Arena *arena, int width, int height) {
    PngEncoder *encoder = ARENA_ARRAY(arena, PngEncoder, 1);
    if (!encoder)
        return NULL;
    encoder->stream = (z_stream){.zalloc = allocate, .zfree = leave_to_arena, .opaque = arena};
    if (deflateInit2(&encoder->stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MEMORY_LEVEL, Z_RLE) != Z_OK)
        return NULL;
    encoder->decoded = ARENA_ARRAY(arena, Rgba8, (size_t)width);
    encoder->filtered = ARENA_ARRAY(arena, uint8_t, png_capacity(width, height + 1));
    encoder->file = ARENA_ARRAY(arena, uint8_t, png_capacity(width, height));
    return arena->failed ? NULL : encoder;
}

static Short8 select8(Short8 mask, Short8 yes, Short8 no) {
    return (mask & yes) | (~mask & no);
}

static Short8 abs8(Short8 v) {
    return (v ^ (v >> 15)) - (v >> 15);
}

/* PNG, section 9.4. */
static Short8 paeth(Short8 left, Short8 above, Short8 corner) {
    const Short8 from_left = abs8(above - corner);
    const Short8 from_above = abs8(left - corner);
    const Short8 from_corner = abs8(left + above - corner - corner);
    return select8((from_left <= from_above) & (from_left <= from_corner), left,
                   select8(from_above <= from_corner, above, corner));
}

static Short8 load_pixel(const Rgba8 *pixel) {
    Byte8 bytes = {0};
    memcpy(&bytes, pixel, sizeof *pixel);
    return __builtin_convertvector(bytes, Short8);
}

static void store_pixel(void *to, Short8 channels) {
    const Byte8 bytes = __builtin_convertvector(channels, Byte8);
    memcpy(to, &bytes, sizeof(Rgba8));
}

/* A difference within the tolerance is sent as none, and any other exactly: a wrong pixel would spoil the predictions
 * that follow it. Alpha is always exact. */
static uint8_t *filter_row(const Rgba8 *row, int width, size_t channels, int tolerance, Rgba8 *decoded, uint8_t *out) {
    const int16_t slack = (int16_t)tolerance;
    const Short8 tolerances = {slack, slack, slack};
    Short8 left = {0};
    Short8 corner = {0};
    *out++ = FILTER_PAETH;
    for (int x = 0; x < width; x++, out += channels) {
        const Short8 above = load_pixel(&decoded[x]);
        const Short8 predicted = paeth(left, above, corner);
        const Short8 difference = load_pixel(&row[x]) - predicted;
        const Short8 sent = difference & (abs8(difference) > tolerances);
        store_pixel(out, sent);
        left = predicted + sent;
        store_pixel(&decoded[x], left);
        corner = above;
    }
    return out;
}

static uint8_t *put_u32(uint8_t *out, size_t value) {
    for (int shift = 24; shift >= 0; shift -= 8)
        *out++ = (uint8_t)(value >> shift);
    return out;
}

/* Its data is in place already, after room for the head. Returns its end. */
static uint8_t *finish_chunk(uint8_t *chunk, const char type[4], size_t length) {
    memcpy(put_u32(chunk, length), type, 4);
    return put_u32(chunk + CHUNK_HEAD + length, crc32(0, chunk + 4, (uInt)length + 4));
}

static uint8_t *put_header(uint8_t *out, const Bitmap *bitmap, bool has_alpha) {
    static const uint8_t SIGNATURE[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    const uint8_t format[] = {8, has_alpha ? COLOR_TYPE_RGBA : COLOR_TYPE_RGB, 0, 0, 0};
    memcpy(out, SIGNATURE, sizeof SIGNATURE);
    out += sizeof SIGNATURE;
    memcpy(put_u32(put_u32(out + CHUNK_HEAD, (size_t)bitmap->width), (size_t)bitmap->height), format, sizeof format);
    return finish_chunk(out, "IHDR", 8 + sizeof format);
}

Span png_encode(PngEncoder *encoder, const Bitmap *bitmap, int tolerance) {
    const bool has_alpha = !bitmap_is_opaque(bitmap);
    uint8_t *end = encoder->filtered;
    memset(encoder->decoded, 0, (size_t)bitmap->width * sizeof(Rgba8));
    for (int y = 0; y < bitmap->height; y++)
        end = filter_row(bitmap_row(bitmap, y), bitmap->width, has_alpha ? 4 : 3, tolerance, encoder->decoded, end);
    uint8_t *chunk = put_header(encoder->file, bitmap, has_alpha);
    z_stream *stream = &encoder->stream;
    deflateReset(stream);
    stream->next_in = encoder->filtered;
    stream->avail_in = (uInt)(end - encoder->filtered);
    stream->next_out = chunk + CHUNK_HEAD;
    stream->avail_out = (uInt)(png_capacity(bitmap->width, bitmap->height) - 64);
    deflate(stream, Z_FINISH);
    end = finish_chunk(finish_chunk(chunk, "IDAT", stream->total_out), "IEND", 0);
    return (Span){(const char *)encoder->file, (size_t)(end - encoder->file)};
}

#else

PngEncoder *png_encoder_create(Arena *arena, int width, int height) {
    (void)arena;
    (void)width;
    (void)height;
    return NULL;
}

Span png_encode(PngEncoder *encoder, const Bitmap *bitmap, int tolerance) {
    (void)encoder;
    (void)bitmap;
    (void)tolerance;
    return (Span){0};
}

#endif
