/* Comparing a million triangles with a million, beside Open3D's RaycastingScene. Both start with the meshes in memory,
 * build a tree, and measure from every vertex; raytty also samples the faces. */
#include "base/clock.h"
#include "base/thread.h"
#include "geometry/distance.h"
#include "import/import.h"
#include "support/check.h"
#include "support/export.h"
#include "support/scratch.h"

typedef struct OpenModel {
    Scene scene;
    Model model;
} OpenModel;

static void write_ring(const char *path, size_t triangles, float shift) {
    Export ring = export_ring(triangles);
    for (size_t i = 0; i < ring.vertex_count; i++)
        ((Vec3 *)ring.positions)[i].x += shift;
    export_to(path, export_ply_little, &ring);
    export_free(&ring);
}

static double compare_s(const OpenModel models[2], Pool *pool, DistanceSummary *summary_out) {
    FlatMesh flats[2];
    NearestTree tree;
    Error error;
    const double start_s = clock_now_s();
    for (int i = 0; i < 2; i++)
        CHECK(flat_mesh_build(&models[i].scene, &models[i].model.contents, FLAT_FACES_AND_POINTS, &flats[i], &error),
              "%s", error.message);
    CHECK(nearest_tree_build(&flats[1].mesh, pool, NULL, &tree, &error) &&
              distance_summarize(&models[0].scene, &models[0].model.contents, &flats[0], &tree, pool, NULL, summary_out,
                                 &error),
          "%s", error.message);
    const double took_s = clock_now_s() - start_s;
    nearest_tree_free(&tree);
    flat_mesh_free(&flats[0]);
    flat_mesh_free(&flats[1]);
    return took_s;
}

static void compare_rings(float shift, Pool *pool) {
    OpenModel models[2] = {0};
    Error error;
    write_ring("a.ply", 1000000, 0);
    write_ring("b.ply", 1020000, shift);
    for (int i = 0; i < 2; i++)
        CHECK(import_model(i ? "b.ply" : "a.ply", &models[i].scene, (ImportSettings){.pool = pool}, &models[i].model,
                           &error),
              "%s", error.message);
    DistanceSummary summary;
    double own_s = HUGE_VAL;
    for (int i = 0; i < 3; i++)
        own_s = fmin(own_s, compare_s(models, pool, &summary));
    printf("  shifted by %g: %.2f s, largest distance %.5f", shift, own_s, summary.max);
    const Outcome peer = shell("/usr/bin/python3 '%s/tests/bench/open3d_distance.py' a.ply b.ply", RAYTTY_ROOT);
    if (peer.status == 0)
        printf("; Open3D %.2f s, %.5f; %.1f times as fast\n", json_number(peer.out, "seconds"),
               json_number(peer.out, "max"), json_number(peer.out, "seconds") / own_s);
    else
        puts("; install python3-open3d to compare");
    for (int i = 0; i < 2; i++) {
        model_free(&models[i].model);
        scene_free(&models[i].scene);
    }
}

int main(void) {
    Error error;
    Pool *pool = pool_create(thread_cpu_count(), &error);
    CHECK(pool && scratch_enter(NULL) == 0, "no threads, or no scratch folder");
    puts("distance");
    compare_rings(0.002F, pool);
    compare_rings(0.05F, pool);
    pool_destroy(pool);
    return scratch_leave(NULL);
}
