#include "optics/plate.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "optics/course.h"

enum {
    RAYS_A_TURN = 32,
    REPEATABLE_CANVASES = 8,
    MOST_RAYS_A_CANVAS = 1 << 15, /* between sums, or floats would lose a laser's later rays */
    MOST_CANVAS_POINTS = 1 << 24, /* in all */
};

/* A lamp of brightness 1 shows as about 0.1, a quarter of the scene's width away. */
static const double SENSITIVITY = 0.15;

typedef struct Exposure {
    const Plate *plate;
    const Apparatus *apparatus;
    size_t rays;
    double deadline_s;
    atomic_size_t turns_taken;
} Exposure;

typedef struct Development {
    const Plate *plate;
    float scale;
    bool tone_mapped;
    const Image *picture;
} Development;

void plate_init(Plate *plate, int width, int height, unsigned threads, Arena *arena) {
    *plate = (Plate){.sum = image_create(arena, width, height), .is_repeatable = threads == 0};
    const size_t affordable = max_size(1, MOST_CANVAS_POINTS / image_area(&plate->sum));
    plate->canvas_count = min_size(threads ? min_size(threads, PLATE_MAX_CANVASES) : REPEATABLE_CANVASES, affordable);
    for (size_t i = 0; i < plate->canvas_count; i++)
        plate->canvases[i] = canvas_create(arena, width, height);
}

static void draw_task(void *context, size_t canvas) {
    Exposure *job = context;
    const Plate *plate = job->plate;
    Course course;
    for (size_t own = canvas;; own += plate->canvas_count) {
        if (!plate->is_repeatable && job->turns_taken > 0 && clock_now_s() > job->deadline_s)
            return;
        const size_t first = RAYS_A_TURN * (plate->is_repeatable ? own : job->turns_taken++);
        if (first >= job->rays)
            return;
        for (size_t ray = first; ray < min_size(first + RAYS_A_TURN, job->rays); ray++) {
            course_trace(job->apparatus, plate->rays + ray, &course);
            for (size_t i = 1; i < course.count; i++)
                stroke(&plate->canvases[canvas], &plate->mapping, course.points[i - 1], course.points[i],
                       course.tint.color);
        }
    }
}

static void sum_task(void *context, size_t row) {
    const Plate *plate = context;
    Rgb *sum = image_row(&plate->sum, (int)row);
    if (plate->rays == 0)
        memset(sum, 0, (size_t)plate->sum.width * sizeof *sum);
    for (size_t i = 0; i < plate->canvas_count; i++) {
        Rgb *drawn = image_row(&plate->canvases[i], (int)row);
        for (int x = 0; x < plate->sum.width; x++) {
            sum[x] += drawn[x];
            drawn[x] = float4_splat(0);
        }
    }
}

size_t plate_expose(Plate *plate, const Apparatus *apparatus, size_t rays, double deadline_s, Pool *pool) {
    size_t done = 0;
    do {
        Exposure job = {plate, apparatus, rays - done, deadline_s, 0};
        if (apparatus->lamps.count > 0) {
            job.rays = min_size(job.rays, plate->canvas_count * MOST_RAYS_A_CANVAS);
            pool_run(pool, plate->canvas_count, draw_task, &job);
            job.rays = plate->is_repeatable ? job.rays : min_size(job.rays, job.turns_taken * RAYS_A_TURN);
        }
        pool_run(pool, (size_t)plate->sum.height, sum_task, plate);
        plate->rays += job.rays;
        done += job.rays;
    } while (done < rays && (plate->is_repeatable || clock_now_s() < deadline_s));
    return done;
}

/* A beam is a thousand times as bright as the glow round it, so the range is compressed before the usual curve. */
static void develop_task(void *context, size_t row) {
    const Development *job = context;
    const Rgb *sum = image_row(&job->plate->sum, (int)row);
    Rgb *shown = image_row(job->picture, (int)row);
    for (int x = 0; x < job->picture->width; x++) {
        const Rgb light = float4_min(float4_max(sum[x] * job->scale, rgb_grey(0)), rgb_grey(1e15F));
        const float peak = float4_max3(light);
        shown[x] = !job->tone_mapped ? light : peak < 1e-3F ? light : tone_map(light / sqrtf(1 + peak));
    }
}

void plate_develop(const Plate *plate, const Apparatus *apparatus, float gain, bool tone_mapped, const Image *picture,
                   Pool *pool) {
    const double points_a_unit2 = -plate->mapping.scale.x * plate->mapping.scale.y;
    const double scale =
        SENSITIVITY * apparatus->size * apparatus->power * points_a_unit2 / max_d((double)plate->rays, 1);
    pool_run(pool, (size_t)picture->height, develop_task,
             &(Development){plate, (float)scale * gain, tone_mapped, picture});
}
