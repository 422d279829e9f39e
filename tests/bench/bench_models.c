/* Reading big models beside Assimp, and the time and memory to the first frame. */
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "import/model.h"
#include "support/check.h"
#include "support/export.h"
#include "support/pty.h"
#include "support/scratch.h"

#ifdef HAVE_ASSIMP
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

static double own_read_s(const char *path, ModelReader *read) {
    Scene scene = {0};
    Model model;
    Error error;
    const double start_s = clock_now_s();
    CHECK(model_start(&model, path, &scene, NULL, &error) && read(&model), "%s", error.message);
    const double took_s = clock_now_s() - start_s;
    model_free(&model);
    scene_free(&scene);
    return took_s;
}

static double assimp_read_s(const char *path) {
    const double start_s = clock_now_s();
    const struct aiScene *scene = aiImportFile(path, aiProcess_Triangulate);
    const double took_s = clock_now_s() - start_s;
    CHECK(scene, "%s", aiGetErrorString());
    aiReleaseImport(scene);
    return took_s;
}

/* Both sides only read: neither joins vertices or makes normals. */
static void compare_reading(const char *path, Exporter *write, ModelReader *read) {
    Export ring = export_ring(1000000);
    export_to(path, write, &ring);
    export_free(&ring);
    double own_s = HUGE_VAL;
    double assimp_s = HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        own_s = fmin(own_s, own_read_s(path, read));
        assimp_s = fmin(assimp_s, assimp_read_s(path));
    }
    printf("  reading %s: %.0f ms, Assimp %.0f ms, %.1f times as fast\n", path, own_s * 1e3, assimp_s * 1e3,
           assimp_s / own_s);
}
#endif

typedef struct Opening {
    double seconds, bytes;
} Opening;

/* The system keeps only the largest size of any child, so the models must come in rising order. */
static Opening measure_opening(size_t triangles) {
    Export ring = export_ring(triangles);
    export_to("ring.ply", export_ply_little, &ring);
    export_free(&ring);
    Opening opening = {HUGE_VAL, 0};
    for (int i = 0; i < 3; i++) {
        const double start_s = clock_now_s();
        Pty *pty = pty_start(160, 48, "exec raytty ring.ply --frames 1");
        CHECK(pty_await_end(pty) == 0, "%s", pty->output);
        opening.seconds = fmin(opening.seconds, clock_now_s() - start_s);
        pty_close(pty);
    }
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    opening.bytes = 1024 * (double)usage.ru_maxrss;
    const char *json = shell("raytty bench --json --size 160x48 ring.ply").out;
    printf("  %zu triangles: first frame and exit in %.2f s, %.0f bytes a triangle at peak; 30 fps %s, dE %.2f\n",
           triangles, opening.seconds, opening.bytes / (double)triangles,
           strstr(json, "\"holds\": true") ? "holds" : "DOES NOT HOLD", json_number(json, "delta_e"));
    return opening;
}

int main(void) {
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    puts("models");
    const Opening million = measure_opening(1000000);
    const Opening ten = measure_opening(10000000);
    printf("  ten times the triangles: %.1f times the time, %.1f times the memory\n", ten.seconds / million.seconds,
           ten.bytes / million.bytes);
#ifdef HAVE_ASSIMP
    compare_reading("a.ply", export_ply_little, ply_read);
    compare_reading("a.stl", export_stl_binary, stl_read);
    compare_reading("a.obj", export_obj, obj_read);
#endif
    return scratch_leave(NULL);
}
