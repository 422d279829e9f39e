#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "base/random.h"
#include "fuse/block_set.h"
#include "fuse/fusion.h"
#include "fuse/marching_cubes.h"
#include "fuse/ply_write.h"
#include "support/check.h"
#include "support/depth_frames.h"
#include "support/loaded.h"
#include "support/scratch.h"

static const BallCapture SMALL = {LAYOUT_SEVEN_SCENES, 12, 96, 0};

typedef struct Fused {
    Fusion *fusion;
    Mesh mesh;
    Error error; /* empty if it gave a mesh */
} Fused;

static void need_pictures(void) {
#ifndef HAVE_STB
    skip();
#endif
}

static bool fuse_waiting(Fusion *fusion, Pool *pool, Error *error) {
    bool ok = true;
    while (ok && fusion_counts(fusion).waiting > 0)
        ok = fusion_step(fusion, SIZE_MAX, pool, error);
    return ok;
}

static Fused fuse(const char *folder, FuseSettings settings, Pool *pool) {
    Fused fused = {0};
    fused.fusion = fusion_open(folder, settings, &fused.error);
    if (fused.fusion && fuse_waiting(fused.fusion, pool, &fused.error) &&
        fusion_mesh(fused.fusion, pool, &fused.mesh, &fused.error))
        fused.error = (Error){""};
    return fused;
}

static void fused_free(Fused *fused) {
    fusion_free(fused->fusion);
    mesh_free(&fused->mesh);
}

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint64_t));
}

/* Each edge is used once in each direction. Returns the volume, which is positive if the triangles face outward. */
static double assert_closed(const Mesh *mesh) {
    const size_t count = 3 * mesh->triangles.count;
    uint64_t *edges = calloc(count + 1, sizeof *edges);
    CHECK(edges && count > 0, "no triangles");
    double volume = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *vertex = mesh->triangles.items[i / 3].vertex;
        Vec3 corners[3];
        mesh_corners(mesh, i / 3, corners);
        edges[i] = (uint64_t)vertex[i % 3] << 32 | vertex[(i + 1) % 3];
        volume += vec3_dot(corners[0], triangle_cross(corners)) / 18.0;
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        assert_true(edges[i] != edges[i + 1]);
        assert_non_null(
            bsearch(&(uint64_t){edges[i] << 32 | edges[i] >> 32}, edges, count, sizeof *edges, compare_edges));
    }
    free(edges);
    return volume;
}

TEST(forty_noisy_frames_give_a_closed_ball_within_two_millimetres) {
    need_pictures();
    write_ball_frames("noisy", (BallCapture){LAYOUT_SEVEN_SCENES, 40, 160, 0.004F}, 0, 40);
    Fused fused = fuse("noisy", (FuseSettings){0}, NULL);
    assert_string_equal(fused.error.message, "");
    assert_near(ball_error_m(&fused.mesh), 0, 0.002);
    assert_near(assert_closed(&fused.mesh) / (4 * M_PI / 3 * pow(BALL_RADIUS, 3)), 1, 0.025);
    for (size_t i = 0; i < fused.mesh.positions.count; i++) {
        const float height = fused.mesh.positions.items[i].y - BALL_CENTER.y;
        if (fabsf(height) > 0.06F)
            assert_paint(fused.mesh.colors.items[i], height > 0 ? 200 : 0, 0, height > 0 ? 0 : 200);
    }
    fused_free(&fused);
}

TEST(every_layout_and_every_kernel_gives_the_ball) {
    need_pictures();
    for (FrameLayout layout = 0; layout < LAYOUT_COUNT; layout++) {
        const char folder[] = {(char)('a' + layout), 0};
        write_ball_frames(folder, (BallCapture){layout, 12, 96, 0}, 0, 12);
        assert_true(fuse_is_capture(folder));
        for (KernelKind kind = KERNEL_PLAIN; kind < KERNEL_KIND_COUNT; kind++) {
            if (kernel_kind_resolve(kind) != kind)
                continue;
            Fused fused = fuse(folder, (FuseSettings){.voxel_m = 0.02F, .kernel = kind}, NULL);
            assert_string_equal(fused.error.message, "");
            assert_null(fusion_warning(fused.fusion, 0));
            assert_near(ball_error_m(&fused.mesh), 0, 0.004);
            assert_int_equal(fused.mesh.colors.count, fused.mesh.positions.count);
            fused_free(&fused);
        }
    }
    assert_false(fuse_is_capture("."));
}

TEST(the_mesh_is_the_same_on_any_number_of_threads_and_after_writing) {
    need_pictures();
    write_ball_frames("same", SMALL, 0, 12);
    Error error;
    Pool *pool = pool_create(3, &error);
    Fused one = fuse("same", (FuseSettings){.voxel_m = 0.015F}, NULL);
    Fused three = fuse("same", (FuseSettings){.voxel_m = 0.015F}, pool);
    assert_int_equal(one.mesh.triangles.count, three.mesh.triangles.count);
    assert_memory_equal(one.mesh.triangles.items, three.mesh.triangles.items,
                        one.mesh.triangles.count * sizeof(Triangle));
    const int fd = open("same.ply", O_WRONLY | O_CREAT, 0666);
    assert_true(ply_write(fd, &three.mesh, (FusedView){UP_MINUS_Z, {{1, 2, 3}, {4, 5, 6}, 50, 0}}, &error));
    close(fd);
    const Loaded *read = load_file("same.ply");
    assert_int_equal(read->model.up, UP_MINUS_Z);
    assert_near(read->model.hints.view.look_at.y, 5, 0);
    assert_int_equal(read->faces.count, one.mesh.triangles.count);
    assert_memory_equal(read->scene.meshes.items->positions.items, one.mesh.positions.items,
                        one.mesh.positions.count * sizeof(Vec3));
    assert_memory_equal(read->scene.meshes.items->colors.items, one.mesh.colors.items,
                        one.mesh.colors.count * sizeof(VertexColor));
    fused_free(&one);
    fused_free(&three);
    pool_destroy(pool);
}

/* Eight blocks of noise, with a layer of outside round them, meet each of the 256 cases many times. */
TEST(marching_cubes_closes_any_field) {
    Tsdf tsdf = {.voxel_m = 1, .most_blocks = 8};
    const DepthFrame point = {1, 1, .depths = {(float[]){0.1F}, 1, 1}, .intrinsics = {1, 1, 0, 0},
                              .pose = affine_identity()};
    assert_true(tsdf_integrate(&tsdf, &point, NULL));
    Random random = {0};
    for (size_t i = 0; i < (size_t)8 * BLOCK_VOXELS; i++) {
        const BlockKey key = tsdf.set.blocks.items[i / BLOCK_VOXELS].key;
        const int voxel = (int)(i % BLOCK_VOXELS);
        const int at[3] = {8 * key.x + voxel % 8, 8 * key.y + voxel / 8 % 8, 8 * key.z + voxel / 64};
        const bool is_rim = min_i(at[0], min_i(at[1], at[2])) == -8 || max_i(at[0], max_i(at[1], at[2])) == 7;
        tsdf_block(&tsdf, i / BLOCK_VOXELS)->distances[voxel] = is_rim ? 1 : random_between(&random, -1, 1);
        tsdf_block(&tsdf, i / BLOCK_VOXELS)->weights[voxel] = 1;
    }
    Mesh mesh;
    Error error;
    assert_true(marching_cubes(&tsdf, 1, NULL, &mesh, &error));
    assert_near(assert_closed(&mesh) / pow(14, 3), 0.45, 0.1);
    mesh_free(&mesh);
    tsdf_free(&tsdf);
}

TEST(a_bad_frame_is_named_and_skipped) {
    need_pictures();
    write_ball_frames("bad", SMALL, 0, 12);
    assert_int_equal(truncate("bad/frame-000002.depth.png", 300), 0);
    write_text("bad/frame-000003.pose.txt", "-inf -inf -inf -inf\n-inf -inf -inf -inf\n-inf -inf -inf -inf\n0 0 0 1\n");
    unlink("bad/frame-000004.pose.txt");
    write_text("bad/frame-000005.color.png", "no picture");
    rename("bad/frame-000006.color.png", "bad/frame-000006.depth.png");
    Fused fused = fuse("bad", (FuseSettings){.voxel_m = 0.02F}, NULL);
    assert_int_equal(fusion_counts(fused.fusion).fused, 7);
    assert_int_equal(fusion_counts(fused.fusion).skipped, 5);
    const char *const named[] = {"000002.depth.png", "000003.pose.txt", "000004.pose.txt", "000005.color.png",
                                 "000006.depth.png: expected a PNG of one 16-bit"};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        assert_contains(fusion_warning(fused.fusion, i), named[i]);
    assert_near(ball_error_m(&fused.mesh), 0, 0.01);
    fused_free(&fused);
}

/* Each block is kept with a chance of 1 in 8, so their number is binomial. */
TEST(a_thinned_set_estimates_the_number_of_blocks) {
    enum { SIDE = 200 };
    static float depths[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(depths); i++)
        depths[i] = 2 + (float)(i % SIDE) / SIDE;
    const DepthFrame slope = {SIDE, SIDE, .depths.items = depths, .intrinsics = {SIDE, SIDE, 100, 100},
                              .pose = affine_identity()};
    BlockSet whole = {0};
    BlockSet thinned = {.thinning = 3};
    assert_true(block_set_touch(&whole, &slope, 0.002F, SIZE_MAX));
    assert_true(block_set_touch(&thinned, &slope, 0.002F, SIZE_MAX));
    const double expected = (double)whole.blocks.count / 8;
    assert_true(expected > 5000);
    assert_near((double)thinned.blocks.count, expected, 4 * sqrt(expected));
    block_set_free(&whole);
    block_set_free(&thinned);
}

TEST(a_voxel_too_fine_for_the_memory_is_refused_with_one_that_fits) {
    need_pictures();
    write_ball_frames("fine", SMALL, 0, 12);
    Error error;
    assert_null(fusion_open("fine", (FuseSettings){.voxel_m = 0.001F, .memory_bytes = 8 << 20}, &error));
    assert_contains(error.message, "--voxel ");
    const float fitting_m = strtof(strstr(error.message, "--voxel ") + strlen("--voxel "), NULL);
    assert_near(fitting_m, 0.015, 0.0101);
    Fused fused = fuse("fine", (FuseSettings){.voxel_m = fitting_m, .memory_bytes = 8 << 20}, NULL);
    assert_string_equal(fused.error.message, "");
    fused_free(&fused);
}

TEST(settings_give_the_camera_the_scale_the_far_cut_and_the_least_weight) {
    need_pictures();
    write_ball_frames("set", SMALL, 0, 12);
    write_text("set/camera-intrinsics.txt", "50 50 48 36");
    const FuseSettings rows[] = {{.far_m = 0.5F}, {.depth_scale = 100}, {.voxel_m = 0.02F, .least_weight = 13}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Fused fused = fuse("set", rows[i], NULL);
        assert_contains(fused.error.message, i < 2 ? "no depth is nearer than" : "give no surface");
        fused_free(&fused);
    }
    for (int is_given = 0; is_given < 2; is_given++) {
        Fused fused =
            fuse("set", (FuseSettings){.voxel_m = 0.02F, .intrinsics = {96 * (float)is_given, 96, 48, 36}}, NULL);
        assert_int_equal(ball_error_m(&fused.mesh) < 0.004, is_given);
        fused_free(&fused);
    }
}

static void catch_up(Fusion *fusion) {
    Error error;
    nanosleep(&(struct timespec){.tv_nsec = 330000000}, NULL); /* until the files count as whole */
    assert_true(fusion_rescan(fusion, &error) && fuse_waiting(fusion, NULL, &error));
}

TEST(a_live_folder_gives_new_frames_and_those_that_were_half_written) {
    need_pictures();
    write_ball_frames("live", SMALL, 0, 3);
    assert_int_equal(truncate("live/frame-000002.depth.png", 300), 0);
    Error error;
    Fusion *fusion = fusion_open("live", (FuseSettings){.voxel_m = 0.02F, .is_live = true}, &error);
    catch_up(fusion);
    assert_int_equal(fusion_counts(fusion).fused, 2);
    assert_int_equal(fusion_counts(fusion).skipped, 1);
    write_ball_frames("live", SMALL, 2, 6);
    catch_up(fusion);
    assert_int_equal(fusion_counts(fusion).fused, 6);
    assert_null(fusion_warning(fusion, 0));
    fusion_free(fusion);
}

TEST(the_command_writes_a_whole_file_or_none) {
    need_pictures();
    write_ball_frames("command", SMALL, 0, 12);
    const Outcome fused = shell("raytty fuse command --voxel 0.02 -o ball.ply && raytty check ball.ply");
    CHECK(fused.status == 0, "%s%s", fused.out, fused.err);
    const FileData before = read_all("ball.ply");
    static const struct {
        const char *arguments;
        int status;
    } REFUSED[] = {{"command", 2},
                   {"command -o ball.png", 2},
                   {"command --intrinsics 1,2,3 -o ball.ply", 2},
                   {"missing -o ball.ply", 1},
                   {"command --far 0.01 -o ball.ply", 1}};
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++) {
        const Outcome outcome = shell("raytty fuse %s", REFUSED[i].arguments);
        CHECK(outcome.status == REFUSED[i].status, "%s: %d, %s", REFUSED[i].arguments, outcome.status, outcome.err);
    }
    assert_int_equal(read_all("ball.ply").size, before.size);
    assert_int_equal(count_of_text(shell("ls -A").out, "ball.p"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forty_noisy_frames_give_a_closed_ball_within_two_millimetres),
        cmocka_unit_test(every_layout_and_every_kernel_gives_the_ball),
        cmocka_unit_test(the_mesh_is_the_same_on_any_number_of_threads_and_after_writing),
        cmocka_unit_test(marching_cubes_closes_any_field),
        cmocka_unit_test(a_bad_frame_is_named_and_skipped),
        cmocka_unit_test(a_thinned_set_estimates_the_number_of_blocks),
        cmocka_unit_test(a_voxel_too_fine_for_the_memory_is_refused_with_one_that_fits),
        cmocka_unit_test(settings_give_the_camera_the_scale_the_far_cut_and_the_least_weight),
        cmocka_unit_test(a_live_folder_gives_new_frames_and_those_that_were_half_written),
        cmocka_unit_test(the_command_writes_a_whole_file_or_none),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
