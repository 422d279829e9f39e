#include "output/gif/gif_writer.h"

#include "base/file.h"
#include "output/gif/lzw.h"

enum { BLOCK_BYTES = 255, MOST_HEADER_BYTES = 1024, DISPOSE_KEEP = 1, DISPOSE_CLEAR = 2 };

/* A frame is coded in parts, on several threads. One of this size fills the dictionary about once in any case. */
enum { PIXELS_A_PART = 40000, MAX_PARTS = 16 };

/* In squared ΔE, as lzw_encode_part takes it. */
static const float LEAST_SLACK = 0.15F;
static const float FIRST_SLACK = 1;
static const float MOST_SLACK = 16;

/* No pixel's added error is more than this many times the slack. */
static const float PEAK_SLACK = 2.5F;

/* Bytes fall about as this power of the slack. */
static const float ELASTICITY = 0.35F;

typedef struct GifWriter {
    GifSettings settings;
    Quantizer palette;
    Pool *pool;
    LzwEncoder lzw[MAX_PARTS];
    BitWriter parts[MAX_PARTS];
    uint8_t *shown; /* the entry that each pixel of the canvas has */
    PixelGoal *goals;
    uint8_t *entries, *part_codes, *codes, *bytes;
    float slack;
} GifWriter;

/* The part of the canvas that a frame draws. */
typedef struct FrameBox {
    int left, top, width, height;
} FrameBox;

typedef struct FrameJob {
    GifWriter *writer;
    const Bitmap *frame, *before;
    FrameBox box;
    size_t parts;
} FrameJob;

static uint8_t *put_bytes(uint8_t *out, const void *bytes, size_t count) {
    memcpy(out, bytes, count);
    return out + count;
}

static uint8_t *put_u16(uint8_t *out, long value) {
    return put_bytes(out, (const uint8_t[]){(uint8_t)value, (uint8_t)(value >> 8)}, 2);
}

static uint8_t *put_header(const GifWriter *writer, const Bitmap *frame, uint8_t *out) {
    static const char LOOP_FOREVER[] = "\x21\xFF\x0BNETSCAPE2.0\x03\x01\0\0";
    static const uint8_t HAS_256_COLORS[] = {0xF7, GIF_CLEAR_ENTRY, 0};
    out = put_u16(put_u16(put_bytes(out, "GIF89a", 6), frame->width), frame->height);
    out = put_bytes(out, HAS_256_COLORS, sizeof HAS_256_COLORS);
    for (int entry = 0; entry < QUANTIZER_MAX_COLORS; entry++)
        out = put_bytes(out, entry < writer->palette.count ? &writer->palette.codes[entry] : &(Srgb8){0}, 3);
    return put_bytes(out, LOOP_FOREVER, sizeof LOOP_FOREVER);
}

static bool is_same(Rgba8 a, Rgba8 b) {
    return rgba8_key(a) == rgba8_key(b);
}

/* Round the pixels that differ from `before` or, without it, that are solid. It is never empty. */
static FrameBox box_to_draw(const Bitmap *frame, const Bitmap *before) {
    int left = frame->width - 1;
    int top = frame->height - 1;
    int right = 0;
    int bottom = 0;
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++)
            if (before ? !is_same(bitmap_row(frame, y)[x], bitmap_row(before, y)[x])
                       : rgba8_is_solid(bitmap_row(frame, y)[x])) {
                left = min_i(left, x);
                right = max_i(right, x);
                top = min_i(top, y);
                bottom = y;
            }
    return (FrameBox){left, top, max_i(right - left, 0) + 1, max_i(bottom - top, 0) + 1};
}

/* `shown` is the pixel's entry on the canvas, or GIF_CLEAR_ENTRY. A pixel that rests may change only for the better. */
static PixelGoal goal_for(const GifWriter *writer, Rgba8 pixel, uint8_t shown, bool rests) {
    if (!rgba8_is_solid(pixel))
        return (PixelGoal){.most_error = -1};
    const Lab *labs = writer->palette.labs;
    PixelGoal goal = {.color = lab_from_rgba8(pixel), .nearest = quantizer_nearest(&writer->palette, pixel)};
    goal.least_error = lab_distance2(goal.color, labs[goal.nearest]);
    goal.most_error = goal.least_error + (writer->settings.is_exact ? 0 : PEAK_SLACK * writer->slack);
    goal.clear_error = shown == GIF_CLEAR_ENTRY ? INFINITY : lab_distance2(goal.color, labs[shown]);
    if (rests) {
        goal.most_error = max_f(goal.least_error, min_f(goal.most_error, goal.clear_error));
        goal.clear_error = goal.least_error;
    } else if (goal.clear_error > goal.most_error) {
        goal.clear_error = INFINITY;
    }
    return goal;
}

static void code_part_task(void *context, size_t part) {
    const FrameJob *job = context;
    GifWriter *writer = job->writer;
    const FrameBox box = job->box;
    const int top = box.top + (int)((size_t)box.height * part / job->parts);
    const int bottom = box.top + (int)((size_t)box.height * (part + 1) / job->parts);
    const size_t first = (size_t)(top - box.top) * (size_t)box.width;
    PixelGoal *goal = writer->goals + first;
    for (int y = top; y < bottom; y++)
        for (int x = box.left; x < box.left + box.width; x++) {
            const Rgba8 pixel = bitmap_row(job->frame, y)[x];
            *goal++ = job->before ? goal_for(writer, pixel, writer->shown[y * job->frame->width + x],
                                             is_same(pixel, bitmap_row(job->before, y)[x]))
                                  : goal_for(writer, pixel, GIF_CLEAR_ENTRY, false);
        }
    uint8_t *bytes = writer->part_codes + lzw_capacity(first) + part * lzw_capacity(0);
    const uint8_t *entry = writer->entries + first;
    writer->parts[part] = (BitWriter){bytes, bytes, 0, 0};
    lzw_encode_part(&writer->lzw[part], writer->goals + first, (size_t)(goal - writer->goals) - first, writer->slack,
                    part + 1 == job->parts, writer->entries + first, &writer->parts[part]);
    for (int y = top; y < bottom; y++)
        for (int x = box.left; x < box.left + box.width; x++, entry++)
            if (*entry != GIF_CLEAR_ENTRY)
                writer->shown[y * job->frame->width + x] = *entry;
}

/* The number of parts does not depend on the threads, so neither do the bytes. */
static Span code_frame(GifWriter *writer, const Bitmap *frame, const Bitmap *before, FrameBox box) {
    const size_t worthwhile = groups_of((size_t)box.width * (size_t)box.height, PIXELS_A_PART);
    FrameJob job = {writer, frame, before, box, min_size(worthwhile, (size_t)min_i(box.height, MAX_PARTS))};
    pool_run(writer->pool, job.parts, code_part_task, &job);
    BitWriter stream = {writer->codes, writer->codes, 0, 0};
    lzw_start_stream(&stream);
    for (size_t part = 0; part < job.parts; part++)
        lzw_append_part(&stream, &writer->parts[part]);
    return lzw_end_stream(&stream);
}

/* Delays are in hundredths of a second. Each is rounded so that their sum keeps time. */
static uint8_t *put_frame(GifWriter *writer, const Bitmap *frames, size_t index, uint8_t *out) {
    const GifSettings *settings = &writer->settings;
    const Bitmap *before = index > 0 && !settings->has_alpha ? &frames[index - 1] : NULL;
    const FrameBox box = box_to_draw(&frames[index], before);
    const Span codes = code_frame(writer, &frames[index], before, box);
    const long delay = lrint((double)(index + 1) * 100 / settings->fps) - lrint((double)index * 100 / settings->fps);
    const uint8_t control[] = {0x21, 0xF9, 4, (uint8_t)((settings->has_alpha ? DISPOSE_CLEAR : DISPOSE_KEEP) << 2 | 1)};
    out = put_u16(put_bytes(out, control, sizeof control), delay < UINT16_MAX ? delay : UINT16_MAX);
    out = put_bytes(out, (const uint8_t[]){GIF_CLEAR_ENTRY, 0, ','}, 3);
    out = put_u16(put_u16(put_u16(put_u16(out, box.left), box.top), box.width), box.height);
    out = put_bytes(out, (const uint8_t[]){0, 8}, 2); /* no palette of its own; 8 bits an entry */
    for (size_t done = 0; done < codes.length; done += BLOCK_BYTES) {
        const size_t length = min_size(codes.length - done, BLOCK_BYTES);
        *out = (uint8_t)length;
        out = put_bytes(out + 1, codes.start + done, length);
    }
    *out = 0;
    return out + 1;
}

/* Gently, so that the grain does not pulse. */
static void adjust_slack(GifWriter *writer, size_t frame_bytes, size_t written, size_t frames_left) {
    const float bytes_left = max_f((float)writer->settings.bytes - (float)written, 1);
    const float excess = (float)frame_bytes * (float)frames_left / bytes_left;
    writer->slack =
        clamp_f(writer->slack * clamp_f(powf(excess, 0.5F / ELASTICITY), 0.8F, 1.5F), LEAST_SLACK, MOST_SLACK);
}

static bool write_frames(GifWriter *writer, int fd, const Bitmap *frames, size_t count, Error *error) {
    quantizer_train(&writer->palette, frames, count, (QuantizerSettings){GIF_CLEAR_ENTRY, 256, 0});
    for (size_t part = 0; part < MAX_PARTS; part++)
        lzw_init(&writer->lzw[part], &writer->palette);
    size_t written = 0;
    for (size_t index = 0; index < count; index++) {
        /* Whatever rests keeps the first frame's pixels to the end. */
        writer->slack = index == 0 ? LEAST_SLACK : index == 1 ? FIRST_SLACK : writer->slack;
        uint8_t *end =
            put_frame(writer, frames, index, index ? writer->bytes : put_header(writer, frames, writer->bytes));
        const size_t size = (size_t)(put_bytes(end, ";", index + 1 == count) - writer->bytes);
        if (!file_write(fd, (const char *)writer->bytes, size, error))
            return false;
        written += size;
        adjust_slack(writer, size, written, count - index - 1);
    }
    return true;
}

bool gif_write(int fd, const Bitmap *frames, size_t count, GifSettings settings, Pool *pool, Error *error) {
    const size_t area = bitmap_area(frames);
    const size_t capacity = lzw_capacity(area) + MAX_PARTS * lzw_capacity(0);
    Arena arena = {0};
    GifWriter *writer = ARENA_ARRAY(&arena, GifWriter, 1);
    if (writer) {
        writer->settings = settings;
        writer->pool = pool;
        quantizer_init(&writer->palette, &arena);
        writer->shown = ARENA_ARRAY(&arena, uint8_t, area);
        writer->goals = ARENA_ARRAY(&arena, PixelGoal, area);
        writer->entries = ARENA_ARRAY(&arena, uint8_t, area);
        writer->part_codes = ARENA_ARRAY(&arena, uint8_t, capacity);
        writer->codes = ARENA_ARRAY(&arena, uint8_t, capacity);
        writer->bytes = ARENA_ARRAY(&arena, uint8_t, capacity / 128 * 129 + 2 * MOST_HEADER_BYTES);
    }
    const bool ok = writer && !arena.failed ? write_frames(writer, fd, frames, count, error) : FAIL_MEMORY(error);
    arena_free(&arena);
    return ok;
}
