/* The optics lab: dragging, settling, threads and many objects. */
#include "base/clock.h"
#include "base/random.h"
#include "base/thread.h"
#include "optics/ray_path.h"
#include "output/cells.h"
#include "support/check.h"
#include "support/frames.h"
#include "support/scratch.h"

static Error error;

/* Thirty frames under the governor, with fitting and encoding, as in the live view. */
static double distance_after_a_second(const char *name, Pool *pool) {
    Document *document = document_open(name, pool);
    FrameView view = {&OPTICS_RENDERER, .optics.workbench = document->workbench};
    Arena arena = {0};
    static CellOutput cells;
    cell_output_init(&cells, &(OutputSettings){{160, 48}, .style = {GLYPHS_BLOCKS, COLOR_TRUE}, 2}, pool, &arena);
    Pipeline live = pipeline_create(pool, false);
    pipeline_connect(&live, &cells.output);
    for (int frame = -30; frame < 30; frame++) {
        pipeline_require(&live, frame <= 0 ? NEED_RESTART : NEED_REFINE);
        CHECK(pipeline_frame(&live, &(FrameRequest){.view = &view, .allowed_s = 1.0 / 30, .encode.bytes = SIZE_MAX},
                             &error),
              "%s", error.message);
    }
    Frames converged;
    frames_open(&converged, 640, 384, pool);
    view.sampling.samples = 32;
    frames_settle(&converged, &view);
    const double distance = sqrt(image_mean_distance2(&live.renderer->frame.color, frames_picture(&converged)));
    pipeline_free(&live);
    frames_close(&converged);
    arena_free(&arena);
    document_free(document);
    return distance;
}

/* Things shrink as they grow in number, so that they cover the same share of the scene. */
static double bounce_s(int objects) {
    static char text[1 << 16];
    static RayPath path;
    Random random = {1, 0};
    size_t length = (size_t)sprintf(text, "optics {} emitter point {} box { width 4.4 height 4.4 reflect 1 }\n");
    for (int i = 0; i < objects; i++)
        length += (size_t)sprintf(text + length, "%s %g center %g %g }\n",
                                  (const char *[]){"circle { radius", "prism { side", "lens { diameter"}[i % 3],
                                  1 / sqrt(objects), (double)random_between(&random, -2, 2),
                                  (double)random_between(&random, -2, 2));
    Workbench *workbench = workbench_open("many", text, &error);
    CHECK(workbench, "%s", error.message);
    size_t bounces = 0;
    const double start_s = clock_now_s();
    for (uint64_t ray = 0; ray < 200000; ray++, bounces += path.count - 1)
        ray_path_trace(&workbench->optics, ray, &path);
    const double took_s = clock_now_s() - start_s;
    workbench_free(workbench);
    return took_s / (double)bounces;
}

#define FIXED_WORK "raytty bench --json --size 160x48 --rays 0.08 --frames 90 lenses"

int main(void) {
    static const char *const SCENES[] = {"prism", "lenses", "splitter", "rainbow", "cardioid"};
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    Pool *pool = pool_create(thread_cpu_count(), &error);
    puts("optics");
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        const char *json = shell("raytty bench --json --size 160x48 %s", SCENES[i]).out;
        printf("  %s: in motion 30 fps %s, with %.0f rays a frame; 1 s later dE %.2f\n", SCENES[i],
               strstr(json, "\"holds\": true") ? "holds" : "DOES NOT HOLD", json_number(json, "rays_per_frame"),
               distance_after_a_second(SCENES[i], pool));
    }
    pool_destroy(pool);
    const double together = json_number(shell(FIXED_WORK " --threads 2").out, "fps");
    const double first =
        json_number(shell(FIXED_WORK " --threads 1 >other.json & " FIXED_WORK " --threads 1; wait").out, "fps");
    printf("  two threads: %.0f%% of two runs side by side\n",
           100 * together / (first + json_number(read_all("other.json").bytes, "fps")));
    const double few_s = bounce_s(50);
    const double many_s = bounce_s(500);
    printf("  a bounce: %.0f ns among 50 objects, %.0f ns among 500, %.2f times\n", few_s * 1e9, many_s * 1e9,
           many_s / few_s);
    return scratch_leave(NULL);
}
