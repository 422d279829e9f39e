#include "optics/fluence_map.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "optics/ray_path.h"

enum {
    RAYS_A_TURN = 32,
    REPEATABLE_CANVASES = 8,
    MOST_RAYS_A_CANVAS = 1 << 15, /* between sums, or floats would lose a laser's later rays */
    MOST_CANVAS_PIXELS = 1 << 24, /* in all */
};

/* A lamp of brightness 1 shows as about 0.1, a quarter of the scene's width away. */
static const double SENSITIVITY = 0.15;

typedef struct AccumulateJob {
    const FluenceMap *fluence;
    const OpticalSystem *optics;
    size_t rays;
    double deadline_s;
    atomic_size_t turns_taken;
} AccumulateJob;

typedef struct ResolveJob {
    const FluenceMap *fluence;
    float scale;
    bool tone_mapped;
    const Image *picture;
} ResolveJob;

void fluence_map_init(FluenceMap *fluence, int width, int height, unsigned threads, Arena *arena) {
    *fluence = (FluenceMap){.mean = accumulator_create(arena, width, height), .is_repeatable = threads == 0};
    const size_t affordable = max_size(1, MOST_CANVAS_PIXELS / ((size_t)width * (size_t)height));
    fluence->canvas_count =
        min_size(threads ? min_size(threads, FLUENCE_MAX_CANVASES) : REPEATABLE_CANVASES, affordable);
    for (size_t i = 0; i < fluence->canvas_count; i++)
        fluence->canvases[i] = canvas_create(arena, width, height);
}

static void draw_task(void *context, size_t canvas) {
    AccumulateJob *job = context;
    const FluenceMap *fluence = job->fluence;
    RayPath path;
    for (size_t own = canvas;; own += fluence->canvas_count) {
        if (!fluence->is_repeatable && job->turns_taken > 0 && clock_now_s() > job->deadline_s)
            return;
        const size_t first = RAYS_A_TURN * (fluence->is_repeatable ? own : job->turns_taken++);
        if (first >= job->rays)
            return;
        for (size_t ray = first; ray < min_size(first + RAYS_A_TURN, job->rays); ray++) {
            ray_path_trace(job->optics, fluence->rays + ray, &path);
            for (size_t i = 1; i < path.count; i++)
                stroke(&fluence->canvases[canvas], &fluence->mapping, path.points[i - 1], path.points[i],
                       path.tint.color);
        }
    }
}

static void sum_task(void *context, size_t row) {
    const AccumulateJob *job = context;
    const FluenceMap *fluence = job->fluence;
    const size_t width = (size_t)fluence->mean.width;
    for (size_t x = 0; fluence->rays == 0 && x < width; x++)
        accumulator_clear(&fluence->mean, row * width + x);
    for (size_t i = 0; i < fluence->canvas_count; i++) {
        Rgb *drawn = image_row(&fluence->canvases[i], (int)row);
        const float rays = i == 0 ? (float)job->rays : 0; /* the canvases share them */
        for (size_t x = 0; x < width; x++) {
            accumulator_add(&fluence->mean, row * width + x, drawn[x], rays);
            drawn[x] = float4_splat(0);
        }
    }
}

size_t fluence_map_accumulate(FluenceMap *fluence, const OpticalSystem *optics, size_t rays, double deadline_s,
                              Pool *pool) {
    size_t done = 0;
    do {
        AccumulateJob job = {fluence, optics, rays - done, deadline_s, 0};
        if (optics->lamps.count > 0) {
            job.rays = min_size(job.rays, fluence->canvas_count * MOST_RAYS_A_CANVAS);
            pool_run(pool, fluence->canvas_count, draw_task, &job);
            job.rays = fluence->is_repeatable ? job.rays : min_size(job.rays, job.turns_taken * RAYS_A_TURN);
        }
        pool_run(pool, (size_t)fluence->mean.height, sum_task, &job);
        fluence->rays += job.rays;
        done += job.rays;
    } while (done < rays && (fluence->is_repeatable || clock_now_s() < deadline_s));
    return done;
}

/* A beam is a thousand times as bright as the glow round it, so the range is compressed before the usual curve. */
static void resolve_task(void *context, size_t row) {
    const ResolveJob *job = context;
    const size_t first = row * (size_t)job->picture->width;
    Rgb *shown = image_row(job->picture, (int)row);
    for (int x = 0; x < job->picture->width; x++) {
        const Rgb light =
            float4_min(float4_max(accumulator_mean(&job->fluence->mean, first + (size_t)x) * job->scale, rgb_grey(0)),
                       rgb_grey(1e15F));
        const float peak = float4_max3(light);
        shown[x] = !job->tone_mapped ? light : peak < 1e-3F ? light : tone_map(light / sqrtf(1 + peak));
    }
}

void fluence_map_resolve(const FluenceMap *fluence, const OpticalSystem *optics, float gain, bool tone_mapped,
                         const Image *picture, Pool *pool) {
    const double pixels_per_area = -fluence->mapping.scale.x * fluence->mapping.scale.y;
    const double scale = SENSITIVITY * optics->size * optics->power * pixels_per_area;
    pool_run(pool, (size_t)picture->height, resolve_task,
             &(ResolveJob){fluence, (float)scale * gain, tone_mapped, picture});
}
