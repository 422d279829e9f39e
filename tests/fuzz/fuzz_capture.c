/* The readers of point clouds, splats and RGB-D folders. FUZZ_FORMAT names the one. */
#include <sys/stat.h>

#include "fuse/fusion.h"
#include "fuzz/fuzz.h"
#include "support/captures.h"
#include "support/depth_frames.h"
#include "support/scratch.h"

typedef struct CaptureTarget {
    const char *name;
    const char *written[6]; /* the input's length picks one of these files */
    bool is_fused;
    Exporter *exporters[3];
    const char *seed;
} CaptureTarget;

static const CaptureTarget TARGETS[] = {
    {"las", {"a.las"}, false, {export_las, export_las_1_4}, ""},
    {"pcd", {"a.pcd"}, false, {export_pcd_text, export_pcd_binary, export_pcd_compressed}, ""},
    {"xyz",
     {"a.xyz"},
     false,
     {export_csv, export_pts},
     "\"lon\";\"lat\";\"z\";name\n10,001;60;5;a\n10,002;60,001;45;\"b\"\n"},
    {"kitti", {"a.bin", "a.pcd.bin"}, false, {export_kitti}, ""},
    {"colmap",
     {"bin/points3D.bin", "bin/images.bin", "bin/cameras.bin", "txt/points3D.txt", "txt/images.txt", "txt/cameras.txt"},
     false,
     {export_colmap_text, export_colmap_binary},
     "1 1 640 480 500 0 0 0 1 a.jpg\n\n"},
    {"splat", {"a.splat"}, false, {export_splat}, ""},
    {"spz", {"a.spz"}, false, {export_spz_2, export_spz_3, export_spz_4}, ""},
    {"ply_splats", {"a.ply"}, false, {export_splat_ply, export_splat_ply_text, export_compressed_ply}, ""},
    {"poses",
     {"0/frame-000000.pose.txt", "0/camera-intrinsics.txt", "1/groundtruth.txt", "1/depth.txt", "2/trajectory.log",
      "3/poses.txt"},
     true,
     {NULL},
     "0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n1305031229 0 0 0 0 0 0 1\n"},
};

static const CaptureTarget *target = TARGETS;

int LLVMFuzzerInitialize(int *count, char ***arguments) { /* NOLINT(readability-non-const-parameter): libFuzzer's */
    (void)count, (void)arguments;
    const char *name = getenv("FUZZ_FORMAT");
    for (; !name || strcmp(target->name, name) != 0; target++)
        CHECK(target + 1 < TARGETS + COUNT_OF(TARGETS), "FUZZ_FORMAT names no format");
    write_text("corpus/seed", target->seed);
    const Export cloud = {(const Vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, (const Srgb8[4]){{255, 0, 0}}, 4,
                          NULL, 0};
    for (int i = 0; i < 3 && target->exporters[i]; i++)
        export_to((const char *[]){"corpus/seed-0", "corpus/seed-1", "corpus/seed-2"}[i], target->exporters[i], &cloud);
    mkdir("bin", 0777);
    mkdir("txt", 0777);
    export_to("bin/points3D.bin", export_colmap_binary, &cloud);
    export_to("txt/points3D.txt", export_colmap_text, &cloud);
    for (FrameLayout layout = 0; layout < LAYOUT_COUNT; layout++)
        write_ball_frames((char[]){(char)('0' + layout), 0}, (BallCapture){layout, 2, 16, 0}, 0, 2);
    return 0;
}

static void fuse_folder(const char *folder) {
    Error error;
    Mesh mesh = {0};
    Fusion *fusion = fusion_open(folder, (FuseSettings){.voxel_m = 0.1F, .memory_bytes = 64 << 20}, &error);
    bool ok = fusion;
    for (int i = 0; ok && i < 4; i++)
        ok = fusion_step(fusion, 1, NULL, &error);
    if (ok)
        fusion_mesh(fusion, NULL, &mesh, &error);
    mesh_free(&mesh);
    fusion_free(fusion);
}

/* Each file is put back afterwards, so that the others of its folder can be reached. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    size_t choices = 1;
    while (choices < COUNT_OF(target->written) && target->written[choices])
        choices++;
    const char *path = target->written[size % choices];
    const bool is_set_aside = choices > 2 && rename(path, "aside") == 0;
    write_bytes(path, bytes, size);
    if (target->is_fused)
        fuse_folder((char[]){path[0], 0});
    else
        load_and_trace(path, size);
    if (is_set_aside)
        rename("aside", path);
    return 0;
}
