/* Baked light beside the path tracer and beside direct light, and what baking costs. */
#include "bake/bake.h"
#include "base/clock.h"
#include "base/thread.h"
#include "support/check.h"
#include "support/export.h"
#include "support/frames.h"
#include "support/scratch.h"

enum { WIDTH = 100, HEIGHT = 60, CONVERGED = 4096 };

static Pool *pool;
static Error error;

static double bake_s(Document *document, BakePlan plan) {
    StaticScene fixed;
    static_scene_init(&fixed, &document->world);
    light_store_free(document->store);
    const double start_s = clock_now_s();
    document->store = bake(&fixed, plan, bake_loop_begin(pool, NULL, 0));
    assert_non_null(document->store);
    return clock_now_s() - start_s;
}

/* Without a number of samples, the settled picture. */
static double picture_s(Frames *frames, Document *document, Pose pose, LightMode mode, int samples) {
    const FrameView view = {mode == LIGHTING_PATH ? &PATH_TRACER : &ADAPTIVE_TRACER,
                            {.kind = SAMPLER_FULL, .samples = samples},
                            .scene = {&document->world, pose, 0, mode == LIGHTING_BAKED ? document->store : NULL, 0}};
    return samples ? frames_draw(frames, &view, 1) : frames_settle(frames, &view);
}

static double best_picture_s(Frames *frames, Document *document, Pose pose, LightMode mode, int samples) {
    double best_s = HUGE_VAL;
    for (int i = 0; i < 20; i++)
        best_s = fmin(best_s, picture_s(frames, document, pose, mode, samples));
    return best_s;
}

static double distance(const Frames *a, const Frames *b) {
    return sqrt(image_mean_distance2(frames_picture(a), frames_picture(b)));
}

/* The paths on trial are the first of the reference's own, which flatters them. */
static void compare_view(Document *document, Frames *trial, Frames *reference, double time_s) {
    const Pose pose = camera_tour(&document->scene.camera, time_s, false);
    picture_s(reference, document, pose, LIGHTING_PATH, CONVERGED);
    const double baked_s = best_picture_s(trial, document, pose, LIGHTING_BAKED, 0);
    const double baked = distance(trial, reference);
    int samples = 16;
    double paths_s = 0;
    do
        paths_s = picture_s(trial, document, pose, LIGHTING_PATH, samples *= 2);
    while (distance(trial, reference) > baked && samples < CONVERGED / 2);
    printf("  at %2.0f s of the tour: dE %.2f; %d paths a pixel give %.2f and take %.0f times as long", time_s, baked,
           samples, distance(trial, reference), paths_s / baked_s);
    printf("; one ray a pixel takes %.2f of direct light's time\n",
           best_picture_s(trial, document, pose, LIGHTING_BAKED, 1) /
               best_picture_s(trial, document, pose, LIGHTING_DIRECT, 1));
}

/* From below the glass ball, two stops down, so that the caustic is not clipped. */
static void compare_caustics(Document *document, Frames *trial, Frames *reference, double with_s) {
    const Pose pose = {{0.68F, 0.3F, 0.55F}, {0.68F, 0, 0.04F}, .fov = 40};
    document_expose(document, -2);
    picture_s(reference, document, pose, LIGHTING_PATH, CONVERGED);
    picture_s(trial, document, pose, LIGHTING_BAKED, 0);
    const double with = distance(trial, reference);
    const double work = with_s / bake_s(document, (BakePlan){.without_photons = true});
    const double without_s = bake_s(document, (BakePlan){.work = work, .without_photons = true});
    picture_s(trial, document, pose, LIGHTING_BAKED, 0);
    printf("  the caustic: dE %.2f with photons; %.2f without, baked in %.1f s; a ratio of %.2f\n", with,
           distance(trial, reference), without_s, with / distance(trial, reference));
}

static void measure_cornell(void) {
    Document *document = document_open("cornell", pool);
    Frames trial;
    Frames reference;
    frames_open(&trial, WIDTH, HEIGHT, pool);
    frames_open(&reference, WIDTH, HEIGHT, pool);
    const double took_s = bake_s(document, (BakePlan){0});
    printf("  cornell: baked in %.1f s\n", took_s);
    for (int view = 0; view < 3; view++)
        compare_view(document, &trial, &reference, 10 * view);
    compare_caustics(document, &trial, &reference, took_s);
    frames_close(&trial);
    frames_close(&reference);
    document_free(document);
}

/* A square of point lights over a floor with a ball on it. */
static void measure_many_lights(void) {
    Frames frames;
    frames_open(&frames, 4 * WIDTH, 4 * HEIGHT, pool);
    double one_s = 0;
    for (int side = 1; side <= 16; side *= 2) {
        char text[512];
        snprintf(
            text, sizeof text,
            "camera { position 0 12 30 look_at 0 0 0 } plane {} sphere { center 0 3 0 radius 3 } group { repeat %d { translate %g 0 0 } "
            "group { repeat %d { translate 0 0 %g } light point { position -15 12 -15 color %g } } }",
            side, 30.0 / side, side, 30.0 / side, 200.0 / side / side);
        write_text("lights.scene", text);
        Document *document = document_open("lights.scene", pool);
        const double took_s = best_picture_s(&frames, document, document->scene.camera.start, LIGHTING_DIRECT, 1);
        one_s = side == 1 ? took_s : one_s;
        printf("  %d lights take %.1f times as long as one\n", side * side, took_s / one_s);
        document_free(document);
    }
    frames_close(&frames);
}

static void note_first_store(void *context, LightStore *store) {
    double *first_s = context;
    *first_s = fmin(*first_s, clock_now_s());
    light_store_free(store);
}

static double opening_s(const char *scene, const char *light) {
    double best_s = HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        const double start_s = clock_now_s();
        assert_int_equal(shell("raytty render %s --light %s --size 8x4", scene, light).status, 0);
        best_s = fmin(best_s, clock_now_s() - start_s);
    }
    return best_s;
}

static void measure_million(void) {
    Export ring = export_ring(1000000);
    export_to("ring.ply", export_ply_little, &ring);
    export_free(&ring);
    Document *document = document_open("ring.ply", pool);
    const double start_s = clock_now_s();
    double first_s = HUGE_VAL;
    const double took_s = bake_s(document, (BakePlan){.listener = note_first_store, .context = &first_s});
    printf("  1000000 triangles: first store in %.1f s, last in %.1f s, %.0f bytes a triangle\n", first_s - start_s,
           took_s, (double)light_store_bytes(document->store) / 1e6);
    document_free(document);
    printf("  a warm cache adds %.2f s to opening them\n",
           opening_s("ring.ply", "baked") - opening_s("ring.ply", "direct"));
}

int main(void) {
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    pool = pool_create(thread_cpu_count(), &error);
    puts("light");
    measure_many_lights();
    measure_cornell();
    measure_million();
    const char *json = shell("raytty bench --json --size 160x48 --fps 60 statues").out;
    printf("  statues at 60 fps: %s, dE %.2f\n", strstr(json, "\"holds\": true") ? "holds" : "DOES NOT HOLD",
           json_number(json, "delta_e"));
    pool_destroy(pool);
    return scratch_leave(NULL);
}
