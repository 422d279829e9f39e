#include "sample/lattice.h"

#include <string.h>

typedef struct TraceJob {
    Lattice *lattice;
    Source source;
    size_t samples;
    size_t points_a_task;
    uint32_t stride; /* of the lattice of offsets inside a point */
} TraceJob;

void lattice_init(Lattice *lattice, int width, int height, Arena *arena) {
    const size_t across = groups_of((size_t)width, TILE_SIZE);
    const size_t down = groups_of((size_t)height, TILE_SIZE);
    const size_t stride = across * TILE_SIZE + 1;
    const size_t rows = down * TILE_SIZE + 1;
    *lattice = (Lattice){.width = width,
                         .height = height,
                         .tiles_across = (int)across,
                         .tiles_down = (int)down,
                         .stride = stride,
                         .words_across = across + 2,
                         .traced = ARENA_ARRAY(arena, uint64_t, rows * (across + 2)),
                         .colors = ARENA_ARRAY(arena, Rgb, rows * stride),
                         .labs = ARENA_ARRAY(arena, PackedLab, rows * stride),
                         .queue = ARENA_ARRAY(arena, Point, rows * stride)};
}

void lattice_clear(Lattice *lattice) {
    const size_t rows = (size_t)lattice->tiles_down * TILE_SIZE + 1;
    memset(lattice->traced, 0, rows * lattice->words_across * sizeof *lattice->traced);
    lattice->queued = 0;
}

static void store(Lattice *lattice, Point point, Rgb color) {
    const size_t index = lattice_index(lattice, point.x, point.y);
    const Lab lab = lab_from_rgb(float4_min(color, rgb_grey(1)));
    lattice->colors[index] = color;
    lattice->labs[index] = __builtin_convertvector(__builtin_convertvector(lab * 64, Int4), PackedLab);
}

static void trace_centers_task(void *context, size_t task) {
    const TraceJob *job = context;
    const Point *points = job->lattice->queue + task * SOURCE_BATCH;
    const size_t count = min_size(SOURCE_BATCH, job->lattice->queued - task * SOURCE_BATCH);
    Vec2 positions[SOURCE_BATCH] = {0};
    Rgb colors[SOURCE_BATCH];
    for (size_t i = 0; i < count; i++)
        positions[i] = (Vec2){(float)points[i].x + 0.5F, (float)points[i].y + 0.5F};
    job->source.trace(job->source.context, positions, count, job->lattice->footprint, colors);
    for (size_t i = 0; i < count; i++)
        store(job->lattice, points[i], colors[i]);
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

static void trace_many_task(void *context, size_t task) {
    const TraceJob *job = context;
    const Point *points = job->lattice->queue + task * job->points_a_task;
    const size_t point_count = min_size(job->points_a_task, job->lattice->queued - task * job->points_a_task);
    const float share = 1 / (float)job->samples;
    Rgb sums[SOURCE_BATCH] = {0};
    for (size_t first = 0; first < point_count * job->samples; first += SOURCE_BATCH) {
        const uint32_t count = (uint32_t)min_size(SOURCE_BATCH, point_count * job->samples - first);
        const uint32_t samples = (uint32_t)job->samples;
        Vec2 positions[SOURCE_BATCH];
        Rgb colors[SOURCE_BATCH];
        for (uint32_t i = 0, ray = (uint32_t)first; i < count; i++, ray++) {
            const Point point = points[ray / samples];
            positions[i] = (Vec2){(float)point.x + ((float)(ray % samples) + 0.5F) * share,
                                  (float)point.y + ((float)(ray * job->stride % samples) + 0.5F) * share};
        }
        job->source.trace(job->source.context, positions, count, sqrtf(share), colors);
        for (uint32_t i = 0, ray = (uint32_t)first; i < count; i++, ray++)
            sums[ray / samples] += colors[i];
    }
    for (size_t i = 0; i < point_count; i++)
        store(job->lattice, points[i], sums[i] * share);
}

size_t lattice_trace(Lattice *lattice, Source source, int samples, Pool *pool) {
    TraceJob job = {lattice, source, (size_t)samples, max_size(1, SOURCE_BATCH / (size_t)samples),
                    offset_stride((uint32_t)samples)};
    pool_run(pool, groups_of(lattice->queued, job.points_a_task), samples == 1 ? trace_centers_task : trace_many_task,
             &job);
    const size_t rays = lattice->queued * job.samples;
    lattice->queued = 0;
    return rays;
}
