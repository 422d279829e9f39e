/* `raytty fuse`. */
#include <signal.h>

#include "base/clock.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "fuse/ply_write.h"
#include "output/atomic_file.h"

static bool fuse_frames(Fusion *fusion, Pool *pool, Error *error) {
    ProgressBar bar = progress_bar_start();
    bool ok = true;
    for (size_t warned = 0;;) {
        for (; fusion_warning(fusion, warned); warned++) {
            progress_bar_clear(&bar);
            print_warning(fusion_warning(fusion, warned));
        }
        if (!ok || fusion_counts(fusion).waiting == 0)
            break;
        progress_bar_show(&bar, "fusing", fusion_share_done(fusion));
        ok = fusion_step(fusion, SIZE_MAX, pool, error);
    }
    progress_bar_clear(&bar);
    return ok;
}

/* So that a path that cannot be written is found before the work. */
static bool check_writable(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return true;
    OutputFile file;
    Error ignored = {""};
    return output_open(&file, path, error) && !output_close(&file, false, &ignored);
}

static bool write_mesh(const char *path, const Mesh *mesh, FusedView view, Error *error) {
    OutputFile file;
    return output_open(&file, path, error) && output_close(&file, ply_write(file.fd, mesh, view, error), error);
}

/* An interrupt waits until the file is in place, so that no temporary file is left. A pipe might never let it. */
static bool write_mesh_whole(const char *path, const Mesh *mesh, FusedView view, Error *error) {
    struct stat status;
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigaddset(&held, SIGHUP);
    pthread_sigmask(SIG_BLOCK, stat(path, &status) != 0 || S_ISREG(status.st_mode) ? &held : NULL, &before);
    const bool ok = write_mesh(path, mesh, view, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

static bool fuse_to_file(const Options *options, Pool *pool, Error *error) {
    const double began_s = clock_now_s();
    Fusion *fusion = fusion_open(options->scene, options->settings.load.fuse, error);
    Mesh mesh = {0};
    const bool ok = fusion && check_writable(options->output, error) && fuse_frames(fusion, pool, error) &&
                    fusion_mesh(fusion, pool, &mesh, error) &&
                    write_mesh_whole(options->output, &mesh, fusion_view(fusion), error);
    if (ok) {
        const FusionCounts counts = fusion_counts(fusion);
        Error summary;
        error_format(&summary, "fused %zu of %zu frames in %.1f s: %zu triangles, in %s", counts.fused,
                     counts.fused + counts.skipped, clock_now_s() - began_s, mesh.triangles.count, options->output);
        print_note(summary.message);
    }
    mesh_free(&mesh);
    fusion_free(fusion);
    return ok;
}

Status command_fuse(const Options *options, Pool *pool, Error *error) {
    if (!options->output ||
        !(path_has_extension(options->output, ".ply") || strncmp(options->output, "/dev/", 5) == 0)) {
        error_format(error, "fuse writes a PLY file; name it with -o FILE.ply");
        return STATUS_USAGE;
    }
    return status_from(fuse_to_file(options, pool, error));
}
