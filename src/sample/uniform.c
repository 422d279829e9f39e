#include "sample/uniform.h"

#include "sample/block.h"

typedef struct UniformJob {
    const Image *small;
    Vec2 spacing;
    Source source;
} UniformJob;

static void trace_block_task(void *context, size_t block) {
    const UniformJob *job = context;
    const size_t across = groups_of((size_t)job->small->width, BLOCK_SIDE);
    Vec2 positions[BLOCK_PIXELS];
    Rgb *places[BLOCK_PIXELS];
    Rgb colors[BLOCK_PIXELS];
    size_t count = 0;
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        const Offset corner = packet_corner(i / 16);
        const int x = (int)(block % across) * BLOCK_SIDE + corner.x + i % 4;
        const int y = (int)(block / across) * BLOCK_SIDE + corner.y + i / 4 % 4;
        if (x >= job->small->width || y >= job->small->height)
            continue;
        positions[count] = (Vec2){((float)x + 0.5F) * job->spacing.x, ((float)y + 0.5F) * job->spacing.y};
        places[count++] = &image_row(job->small, y)[x];
    }
    job->source.trace(job->source.context, positions, count, sqrtf(job->spacing.x * job->spacing.y), colors);
    for (size_t i = 0; i < count; i++)
        *places[i] = colors[i];
}

void uniform_trace(Image *small, int width, int height, size_t rays, Source source, Pool *pool) {
    const size_t allowed = max_size(1, min_size(rays, (size_t)width * (size_t)height));
    const double scale = sqrt((double)allowed / width / height);
    small->height = clamp_i((int)lrint(height * scale), 1, min_i(height, (int)allowed));
    small->width = clamp_i((int)allowed / small->height, 1, width);
    small->stride = (size_t)small->width;
    UniformJob job = {small, {(float)width / (float)small->width, (float)height / (float)small->height}, source};
    pool_run(pool, groups_of(small->stride, BLOCK_SIDE) * groups_of((size_t)small->height, BLOCK_SIDE),
             trace_block_task, &job);
}

typedef struct Taps {
    int first, second;
    float weight; /* of the second */
} Taps;

static Taps taps_at(int point, int points, int samples) {
    const float at = clamp_f(((float)point + 0.5F) * (float)samples / (float)points - 0.5F, 0, (float)samples - 1);
    return (Taps){(int)at, min_i((int)at + 1, samples - 1), at - (float)(int)at};
}

void uniform_fill(const Image *small, Point origin, const Image *picture) {
    const int width = min_i(TILE_SIZE, picture->width - origin.x);
    Taps columns[TILE_SIZE];
    for (int x = 0; x < width; x++)
        columns[x] = taps_at(origin.x + x, picture->width, small->width);
    for (int y = origin.y; y < min_i(origin.y + TILE_SIZE, picture->height); y++) {
        const Taps rows = taps_at(y, picture->height, small->height);
        const Rgb *upper = image_row(small, rows.first);
        const Rgb *lower = image_row(small, rows.second);
        Rgb *out = image_row(picture, y) + origin.x;
        for (int x = 0; x < width; x++) {
            const Taps taps = columns[x];
            out[x] = float4_lerp(float4_lerp(upper[taps.first], upper[taps.second], taps.weight),
                                 float4_lerp(lower[taps.first], lower[taps.second], taps.weight), rows.weight);
        }
    }
}
