/* Fusion beside Open3D, and its error on a ball. RGBD_FOLDER names real frames in the 7-Scenes layout. */
#include "base/clock.h"
#include "support/check.h"
#include "support/depth_frames.h"
#include "support/loaded.h"
#include "support/scratch.h"

static double fuse_s(const char *folder, double voxel_m) {
    const double start_s = clock_now_s();
    const Outcome outcome = shell("raytty fuse '%s' --voxel %g --threads 1 -o own.ply", folder, voxel_m);
    CHECK(outcome.status == 0, "%s", outcome.err);
    return clock_now_s() - start_s;
}

static void compare_with_open3d(const char *folder) {
    double own_s = HUGE_VAL;
    double peer_s = HUGE_VAL;
    Outcome peer = {0};
    for (int i = 0; i < 3; i++) {
        own_s = fmin(own_s, fuse_s(folder, 0.01));
        peer = shell("/usr/bin/python3 '" RAYTTY_ROOT "/tests/bench/open3d_fuse.py' '%s' 0.01 own.ply", folder);
        if (peer.status != 0) {
            printf("  %s at 1 cm: %.2f s; install python3-open3d to compare\n", folder, own_s);
            return;
        }
        peer_s = fmin(peer_s, json_number(peer.out, "seconds"));
    }
    printf("  %s at 1 cm, one thread: %.2f s, Open3D %.2f s, %.1f times as fast; %.2f mm to its mesh, %.2f mm back\n",
           folder, own_s, peer_s, peer_s / own_s, 1e3 * json_number(peer.out, "back"),
           1e3 * json_number(peer.out, "to_other"));
}

int main(void) {
    CHECK(scratch_enter(NULL) == 0, "no scratch folder");
    puts("fusion");
    write_ball_frames("ball", (BallCapture){LAYOUT_SEVEN_SCENES, 40, 640, 0.004F}, 0, 40);
    for (int millimetres = 5; millimetres <= 20; millimetres *= 2) {
        fuse_s("ball", millimetres / 1e3);
        printf("  a ball from 40 frames with 4 mm of noise, in voxels of %d mm: %.2f mm RMS\n", millimetres,
               1e3 * ball_error_m(load_file("own.ply")->scene.meshes.items));
    }
    compare_with_open3d(getenv("RGBD_FOLDER") ? getenv("RGBD_FOLDER") : "ball");
    return scratch_leave(NULL);
}
