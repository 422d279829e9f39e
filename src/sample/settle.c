#include "sample/settle.h"

#include "base/clock.h"

enum {
    SLICES = 6, /* of a budget; the deadline is checked between them */
};

/* In ΔE, between neighbours. A step this small is not seen as jagged. */
static const float EDGE_CONTRAST = 3;

/* The blocks from the settling's next one on. */
typedef struct SettleJob {
    const Settling *settling;
    Source source;
    uint32_t samples;
    uint32_t stride; /* of the lattice of offsets inside a pixel */
} SettleJob;

static size_t blocks_across(const Settling *settling) {
    return groups_of((size_t)settling->colors.width, BLOCK_SIDE);
}

static size_t block_count(const Settling *settling) {
    return blocks_across(settling) * groups_of((size_t)settling->colors.height, BLOCK_SIDE);
}

static size_t tiles_across(const Settling *settling) {
    return groups_of((size_t)settling->colors.width, TILE_SIZE);
}

static size_t tile_count(const Settling *settling) {
    return tiles_across(settling) * groups_of((size_t)settling->colors.height, TILE_SIZE);
}

void settling_init(Settling *settling, int width, int height, Arena *arena) {
    *settling = (Settling){.colors = image_create(arena, width, height)};
    settling->edges = arena_alloc(arena, tile_count(settling), sizeof *settling->edges);
}

void settling_restart(Settling *settling, int samples) {
    settling->samples = samples;
    settling->step = SETTLE_EVERY_PIXEL;
    settling->next_block = 0;
    settling->has_edges = false;
}

double settling_share_done(const Settling *settling) {
    const double of_step = (double)settling->next_block / (double)block_count(settling);
    return settling->step == SETTLE_DONE ? 1 : settling->samples ? of_step : ((int)settling->step + of_step) / 2;
}

/* The pixels of a block that this step traces: a word for each row. */
typedef struct BlockPixels {
    Point origin;
    uint32_t rows[BLOCK_SIDE];
} BlockPixels;

static BlockPixels pixels_of(const Settling *settling, size_t block) {
    const int left = (int)(block % blocks_across(settling)) * BLOCK_SIDE;
    const int top = (int)(block / blocks_across(settling)) * BLOCK_SIDE;
    const uint32_t columns = (1U << min_i(BLOCK_SIDE, settling->colors.width - left)) - 1;
    const uint64_t *edges =
        settling->edges[(size_t)top / TILE_SIZE * tiles_across(settling) + (size_t)left / TILE_SIZE];
    BlockPixels pixels = {.origin = {(uint16_t)left, (uint16_t)top}};
    for (int y = 0; y < min_i(BLOCK_SIDE, settling->colors.height - top); y++)
        pixels.rows[y] = settling->step == SETTLE_EDGES
                             ? columns & (uint32_t)(edges[top % TILE_SIZE + y] >> left % TILE_SIZE)
                             : columns;
    return pixels;
}

static size_t count_of(const BlockPixels *pixels) {
    size_t count = 0;
    for (int y = 0; y < BLOCK_SIDE; y++)
        count += (size_t)__builtin_popcount(pixels->rows[y]);
    return count;
}

static size_t list_pixels(const BlockPixels *pixels, Point points_out[BLOCK_PIXELS]) {
    size_t count = 0;
    for (int packet = 0; packet < BLOCK_PIXELS / 16; packet++) {
        const Offset corner = packet_corner(packet);
        for (int y = corner.y; y < corner.y + 4; y++)
            for (uint32_t bits = pixels->rows[y] & 15U << corner.x; bits; bits &= bits - 1)
                points_out[count++] =
                    (Point){(uint16_t)(pixels->origin.x + __builtin_ctz(bits)), (uint16_t)(pixels->origin.y + y)};
    }
    return count;
}

/* The usual case, of one ray for each pixel of a whole block. */
static void trace_whole_block(const SettleJob *job, Point origin) {
    Vec2 positions[BLOCK_PIXELS];
    Rgb colors[BLOCK_PIXELS];
    for (int packet = 0; packet < BLOCK_PIXELS / 16; packet++) {
        const Offset corner = packet_corner(packet);
        const Vec2 first = pixel_center((Point){(uint16_t)(origin.x + corner.x), (uint16_t)(origin.y + corner.y)});
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++)
            positions[16 * packet + i] = (Vec2){first.x + (float)(i & 3), first.y + (float)(i >> 2)};
    }
    job->source.trace(job->source.context, positions, BLOCK_PIXELS, 1, colors);
    for (int packet = 0; packet < BLOCK_PIXELS / 16; packet++) {
        const Offset corner = packet_corner(packet);
        for (int y = 0; y < 4; y++)
            memcpy(image_row(&job->settling->colors, origin.y + corner.y + y) + origin.x + corner.x,
                   &colors[16 * packet + 4 * y], 4 * sizeof(Rgb));
    }
}

static void trace_pixels(const SettleJob *job, const Point *points, size_t point_count) {
    const float share = 1 / (float)job->samples;
    const size_t ray_count = point_count * job->samples;
    Rgb sums[BLOCK_PIXELS] = {0};
    for (size_t first = 0; first < ray_count; first += SOURCE_BATCH) {
        const uint32_t count = (uint32_t)min_size(SOURCE_BATCH, ray_count - first);
        Vec2 positions[SOURCE_BATCH];
        Rgb colors[SOURCE_BATCH];
        for (uint32_t i = 0, ray = (uint32_t)first; i < count; i++, ray++) {
            const Point point = points[ray / job->samples];
            const uint32_t column = ray % job->samples;
            positions[i] = (Vec2){(float)point.x + ((float)column + 0.5F) * share,
                                  (float)point.y + ((float)(column * job->stride % job->samples) + 0.5F) * share};
        }
        job->source.trace(job->source.context, positions, count, sqrtf(share), colors);
        for (uint32_t i = 0, ray = (uint32_t)first; i < count; i++, ray++)
            sums[ray / job->samples] += colors[i];
    }
    for (size_t i = 0; i < point_count; i++)
        image_row(&job->settling->colors, points[i].y)[points[i].x] = sums[i] * share;
}

static void trace_block_task(void *context, size_t index) {
    const SettleJob *job = context;
    const BlockPixels pixels = pixels_of(job->settling, job->settling->next_block + index);
    Point points[BLOCK_PIXELS];
    if (job->samples == 1 && pixels.rows[BLOCK_SIDE - 1] >> (BLOCK_SIDE - 1))
        trace_whole_block(job, pixels.origin);
    else
        trace_pixels(job, points, list_pixels(&pixels, points));
}

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b) {
    return b ? greatest_common_divisor(b, a % b) : a;
}

/* A rank-1 lattice near Fibonacci's: each of the rays has a row and a column of its own, and they lie evenly. */
static uint32_t offset_stride(uint32_t samples) {
    uint32_t stride = (uint32_t)((float)samples * 0.382F + 0.5F);
    while (greatest_common_divisor(samples, stride) != 1)
        stride++;
    return stride;
}

static uint32_t samples_of_step(const Settling *settling) {
    return settling->step == SETTLE_EDGES ? EDGE_SAMPLES : (uint32_t)max_i(settling->samples, 1);
}

static void trace_blocks(Settling *settling, Source source, size_t count, Pool *pool) {
    const uint32_t samples = samples_of_step(settling);
    pool_run(pool, count, trace_block_task, &(SettleJob){settling, source, samples, offset_stride(samples)});
    settling->next_block += count;
    if (settling->next_block == block_count(settling)) {
        settling->next_block = 0;
        settling->step = settling->samples ? SETTLE_DONE : settling->step + 1;
    }
}

size_t settling_trace_every_pixel(Settling *settling, Source source, Pool *pool) {
    const size_t rays = image_area(&settling->colors) * samples_of_step(settling);
    trace_blocks(settling, source, block_count(settling), pool);
    return rays;
}

static void find_edges_task(void *context, size_t tile) {
    const SettleJob *job = context;
    const Settling *settling = job->settling;
    const Point origin = {(uint16_t)(tile % tiles_across(settling) * TILE_SIZE),
                          (uint16_t)(tile / tiles_across(settling) * TILE_SIZE)};
    sample_kernel_find(job->source.kernel).find_edges(&settling->colors, origin, EDGE_CONTRAST, settling->edges[tile]);
}

static size_t advance_slice(Settling *settling, Source source, size_t wanted_rays, Pool *pool) {
    if (settling->step == SETTLE_EDGES && !settling->has_edges) {
        pool_run(pool, tile_count(settling), find_edges_task, &(SettleJob){settling, source, 0, 0});
        settling->has_edges = true;
    }
    size_t rays = 0;
    size_t count = 0;
    for (; rays < wanted_rays && settling->next_block + count < block_count(settling); count++) {
        const BlockPixels pixels = pixels_of(settling, settling->next_block + count);
        rays += count_of(&pixels) * samples_of_step(settling);
    }
    trace_blocks(settling, source, count, pool);
    return rays;
}

size_t settling_advance(Settling *settling, Source source, Budget budget, Pool *pool) {
    size_t used = 0;
    while (settling->step != SETTLE_DONE) {
        used += advance_slice(settling, source, min_size(budget.rays / SLICES, budget.rays - used) + 1, pool);
        if (used >= budget.rays || clock_now_s() > budget.deadline_s)
            break;
    }
    return used;
}

void settling_draw(const Settling *settling, Point origin, const Image *picture) {
    const size_t done = settling->step == SETTLE_EVERY_PIXEL ? settling->next_block : block_count(settling);
    for (int y = origin.y; y < min_i(origin.y + TILE_SIZE, picture->height); y++) {
        const size_t row_start = (size_t)y / BLOCK_SIDE * blocks_across(settling);
        const int traced = (int)min_size(done - min_size(done, row_start), blocks_across(settling)) * BLOCK_SIDE;
        const int end = min_i(traced, min_i(origin.x + TILE_SIZE, picture->width));
        if (end > origin.x)
            memcpy(image_row(picture, y) + origin.x, image_row(&settling->colors, y) + origin.x,
                   (size_t)(end - origin.x) * sizeof(Rgb));
    }
}
