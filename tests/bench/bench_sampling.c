/* What subdivision gains over an even grid, at equal rays and at equal time. Usage: bench_sampling [MODEL...] */
#include "base/thread.h"
#include "support/check.h"
#include "support/frames.h"

enum { WIDTH = 640, HEIGHT = 384, FRAMES = 8, ROUNDS = 3 };

typedef struct Trial {
    Document *document;
    Frames frames, references[FRAMES];
} Trial;

typedef struct Result {
    double delta_e, seconds;
} Result;

static double draw(const Trial *trial, Frames *frames, int frame, Sampling sampling, double share) {
    const double time_s = document_tour_length_s(trial->document) * frame / FRAMES;
    const SceneView scene = {&trial->document->world, camera_tour(&trial->document->scene.camera, time_s, true), time_s,
                             NULL, 0};
    return frames_draw(frames, &(FrameView){&ADAPTIVE_TRACER, sampling, .scene = scene}, share);
}

static Result run(Trial *trial, SamplerKind kind, double share) {
    Result result = {0, 0};
    for (int frame = 0; frame < FRAMES; frame++) {
        double best_s = HUGE_VAL;
        for (int round = 0; round < ROUNDS; round++)
            best_s = fmin(best_s, draw(trial, &trial->frames, frame, (Sampling){.kind = kind}, share));
        result.seconds += best_s;
        result.delta_e +=
            image_mean_distance2(frames_picture(&trial->frames), frames_picture(&trial->references[frame])) / FRAMES;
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
    Trial trial = {.document = document_open(name, pool)};
    frames_open(&trial.frames, WIDTH, HEIGHT, pool);
    for (int frame = 0; frame < FRAMES; frame++) {
        frames_open(&trial.references[frame], WIDTH, HEIGHT, pool);
        draw(&trial, &trial.references[frame], frame, (Sampling){.kind = SAMPLER_FULL, .samples = 16}, 1);
    }
    printf("%s, adaptive against 16 rays a point\n", name);
    compare(&trial, 0.1);
    compare(&trial, 0.04);
    compare(&trial, 0.025);
    frames_close(&trial.frames);
    for (int frame = 0; frame < FRAMES; frame++)
        frames_close(&trial.references[frame]);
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
