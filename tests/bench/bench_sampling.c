/* What subdivision gains over an even grid, at equal rays and at equal time. Usage: bench_sampling [MODEL...] */
#include "app/renderer.h"
#include "base/clock.h"
#include "base/thread.h"
#include "support/check.h"

enum { WIDTH = 640, HEIGHT = 384, FRAMES = 8, ROUNDS = 3 };

typedef struct Trial {
    Document *document;
    Renderer renderer;
    Image references[FRAMES];
} Trial;

typedef struct Result {
    double delta_e, seconds;
} Result;

static double draw(Trial *trial, int frame, Sampling sampling, double share) {
    const double time_s = document_tour_length_s(trial->document) * frame / FRAMES;
    const Viewpoint viewpoint = {camera_tour(&trial->document->scene.camera, time_s, true), time_s, time_s};
    const double start_s = clock_now_s();
    renderer_sample(&trial->renderer, trial->document, viewpoint, sampling,
                    renderer_fixed_budget(&trial->renderer, share));
    renderer_develop(&trial->renderer, false);
    return clock_now_s() - start_s;
}

static Result run(Trial *trial, SamplerKind kind, double share) {
    Result result = {0, 0};
    for (int frame = 0; frame < FRAMES; frame++) {
        double best_s = HUGE_VAL;
        for (int round = 0; round < ROUNDS; round++)
            best_s = fmin(best_s, draw(trial, frame, (Sampling){.kind = kind}, share));
        result.seconds += best_s;
        result.delta_e += image_mean_distance2(&trial->renderer.picture, &trial->references[frame]) / FRAMES;
    }
    result.delta_e = sqrt(result.delta_e);
    return result;
}

static void compare(Trial *trial, double share) {
    const Result adaptive = run(trial, SAMPLER_ADAPTIVE, share);
    const Result even = run(trial, SAMPLER_UNIFORM, share);
    Result timed = even;
    double timed_share = share;
    for (int step = 0; step < 4; step++) {
        timed_share = fmin(1, timed_share * run(trial, SAMPLER_ADAPTIVE, share).seconds / timed.seconds);
        timed = run(trial, SAMPLER_UNIFORM, timed_share);
    }
    printf("  --rays %-5g dE %.2f; uniform's %.2f at equal rays (%.2f), %.2f at equal time (%.2f, with --rays %.3f)\n",
           share, adaptive.delta_e, even.delta_e, adaptive.delta_e / even.delta_e, timed.delta_e,
           adaptive.delta_e / timed.delta_e, timed_share);
    fflush(stdout);
}

static void measure(const char *name, Pool *pool) {
    Error error;
    Trial trial = {.document = document_load(
                       (Request){.name = name, .kernel = kernel_find(KERNEL_AUTO), .import.pool = pool}, &error)};
    CHECK(trial.document && renderer_init(&trial.renderer, WIDTH, HEIGHT, pool, &error), "%s", error.message);
    for (int frame = 0; frame < FRAMES; frame++) {
        draw(&trial, frame, (Sampling){.kind = SAMPLER_FULL, .samples = 16}, 1);
        trial.references[frame] = trial.renderer.picture;
        trial.renderer.picture = image_create(&trial.renderer.arena, WIDTH, HEIGHT);
        CHECK(!trial.renderer.arena.failed, "out of memory");
    }
    printf("%s, adaptive against 16 rays a point\n", name);
    compare(&trial, 0.1);
    compare(&trial, 0.04);
    compare(&trial, 0.025);
    renderer_free(&trial.renderer);
    document_free(trial.document);
}

int main(int count, char **arguments) {
    Error error;
    Pool *pool = pool_create(thread_cpu_count(), &error);
    CHECK(pool, "%s", error.message);
    measure("court", pool);
    measure("mirrors", pool);
    for (int i = 1; i < count; i++)
        measure(arguments[i], pool);
    pool_destroy(pool);
    return 0;
}
