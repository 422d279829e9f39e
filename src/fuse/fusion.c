#include "fuse/fusion.h"

#include <stdlib.h>
#include <time.h>

#include "base/digest.h"
#include "base/system.h"
#include "fuse/guess_camera.h"
#include "fuse/marching_cubes.h"
#include "fuse/voxel_budget.h"
#include "import/capture/records.h"
#include "import/capture/up_axis.h"

enum { MOST_AT_ONCE = 8, MOST_GUESSES = 2 };

/* A writer is given this long to finish a frame's other files. */
static const double SETTLING_S = 0.3;

/* A frame that has been tried. */
typedef struct FrameRecord {
    uint64_t stamp;      /* of its files at that time */
    const char *warning; /* NULL once it is fused */
} FrameRecord;

typedef struct FrameSlot {
    const FrameFiles *files;
    DepthFrame frame;
    uint64_t stamp;
    bool is_read;
    Error error;
} FrameSlot;

/* Over the frames that have been fused. */
typedef struct CameraSums {
    Vec3 up, forward, position;
    Vec3 seen; /* points of the surface */
    float seen_count, depth;
} CameraSums;

struct Fusion {
    Arena arena;
    FuseSettings settings;
    DepthSettings depth;
    Sequence sequence;
    Tsdf tsdf;
    Lookup tried; /* from a depth picture's path to its record */
    ARRAY_OF(FrameRecord) records;
    ARRAY_OF(uint32_t) skipped; /* the records that have a warning */
    ARRAY_OF(uint32_t) queue;   /* of the sequence's frames */
    size_t next, fused;
    const char *guesses[MOST_GUESSES];
    size_t guess_count;
    CameraSums cameras;
    FrameSlot slots[MOST_AT_ONCE];
};

static uint64_t stamp_of(const FrameFiles *files, double *age_s_out) {
    const char *const paths[] = {files->depth, files->color, files->pose_file};
    uint64_t stamp = digest_add(files->flaw != NULL, &files->pose, sizeof files->pose);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *age_s_out = HUGE_VAL;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct stat status;
        if (!paths[i] || stat(paths[i], &status) != 0)
            continue;
        const uint64_t facts[] = {i, (uint64_t)status.st_size, system_file_times(&status).changed_ns};
        stamp = digest_add(stamp, facts, sizeof facts);
        *age_s_out = fmin(*age_s_out, fabs((double)now.tv_sec + ((double)now.tv_nsec - (double)facts[2]) * 1e-9));
    }
    return stamp;
}

static bool is_waiting(const Fusion *fusion, const FrameFiles *files) {
    const uint32_t index = lookup_find(&fusion->tried, span_of(files->depth));
    const FrameRecord *record = index == LOOKUP_NONE ? NULL : &fusion->records.items[index];
    if (!fusion->settings.is_live || (record && !record->warning))
        return !record;
    double age_s = 0;
    const uint64_t stamp = stamp_of(files, &age_s);
    const bool is_young = age_s < SETTLING_S && fusion->records.count > 0; /* the first frames are worth a try */
    return !is_young && (!record || record->stamp != stamp);
}

bool fusion_rescan(Fusion *fusion, Error *error) {
    const char *folder = fusion->sequence.folder;
    sequence_free(&fusion->sequence);
    fusion->queue.count = fusion->next = 0;
    bool ok = sequence_open(&fusion->sequence, folder, error);
    for (uint32_t i = 0; ok && i < fusion->sequence.frames.count; i++)
        ok = !is_waiting(fusion, &fusion->sequence.frames.items[i]) || ARRAY_PUSH(fusion->queue, i) ||
             FAIL_MEMORY(error);
    return ok;
}

static const char *keep_text(Fusion *fusion, const char *text) {
    const char *kept = arena_string(&fusion->arena, text, strlen(text));
    return kept ? kept : "out of memory";
}

/* What the user gives comes before what the folder says, and that before a guess. */
static void settle_depth(Fusion *fusion) {
    const FuseSettings *given = &fusion->settings;
    DepthSettings *depth = &fusion->depth;
    *depth = (DepthSettings){given->intrinsics.fx != 0 ? given->intrinsics : fusion->sequence.intrinsics,
                             given->depth_scale > 0 ? given->depth_scale : fusion->sequence.depth_scale, given->far_m};
    if (depth->units_a_metre == 0) {
        depth->units_a_metre = guess_depth_scale(&fusion->sequence, max_f(depth->far_m, FUSE_DEFAULT_FAR_M));
        if (depth->units_a_metre != 1000)
            fusion->guesses[fusion->guess_count++] =
                "depth is too large for millimetres, so 5000 units are taken as a metre; --depth-scale gives another scale";
    }
    if (depth->intrinsics.fx != 0)
        return;
    const Intrinsics guess = depth->intrinsics = guess_intrinsics(&fusion->sequence, *depth);
    Error text = {"a Kinect's"};
    if (guess.fx != 0)
        error_format(&text, "%g,%g,%g,%g", (double)guess.fx, (double)guess.fy, (double)guess.cx, (double)guess.cy);
    error_format(&text, "no file gives the camera's intrinsics, so %s are used; --intrinsics gives others",
                 text.message);
    fusion->guesses[fusion->guess_count++] = keep_text(fusion, text.message);
}

Fusion *fusion_open(const char *folder, FuseSettings settings, Error *error) {
    Fusion *fusion = calloc(1, sizeof *fusion);
    if (!fusion) {
        error_out_of_memory(error);
        return NULL;
    }
    settings.voxel_m = settings.voxel_m > 0 ? settings.voxel_m : FUSE_DEFAULT_VOXEL_M;
    settings.far_m = settings.far_m > 0 ? settings.far_m : FUSE_DEFAULT_FAR_M;
    settings.memory_bytes = settings.memory_bytes ? settings.memory_bytes : system_usable_memory_bytes() / 5 * 3;
    fusion->settings = settings;
    fusion->sequence.folder = folder;
    fusion->tsdf = (Tsdf){.voxel_m = settings.voxel_m,
                          .kernel = settings.kernel,
                          .most_blocks = voxel_budget_blocks(settings.memory_bytes)};
    if (fusion_rescan(fusion, error)) {
        settle_depth(fusion);
        if (voxel_budget_check(&fusion->sequence, &fusion->depth, settings.voxel_m, settings.memory_bytes, error))
            return fusion;
    }
    fusion_free(fusion);
    return NULL;
}

void fusion_free(Fusion *fusion) {
    if (!fusion)
        return;
    for (size_t i = 0; i < MOST_AT_ONCE; i++)
        depth_frame_free(&fusion->slots[i].frame);
    sequence_free(&fusion->sequence);
    tsdf_free(&fusion->tsdf);
    lookup_free(&fusion->tried);
    free(fusion->records.items);
    free(fusion->skipped.items);
    free(fusion->queue.items);
    arena_free(&fusion->arena);
    free(fusion);
}

static void read_task(void *context, size_t index) {
    Fusion *fusion = context;
    FrameSlot *slot = &fusion->slots[index];
    double age_s = 0;
    slot->stamp = fusion->settings.is_live ? stamp_of(slot->files, &age_s) : 0;
    slot->is_read = depth_frame_read(&slot->frame, slot->files, &fusion->depth, &slot->error);
}

static void forget_skip(Fusion *fusion, uint32_t record) {
    size_t kept = 0;
    for (size_t i = 0; i < fusion->skipped.count; i++)
        if (fusion->skipped.items[i] != record)
            fusion->skipped.items[kept++] = fusion->skipped.items[i];
    fusion->skipped.count = kept;
}

static bool record_frame(Fusion *fusion, FrameSlot *slot) {
    if (!slot->is_read)
        error_format(&slot->error, "skipped a frame: %s", slot->error.message);
    const FrameRecord record = {slot->stamp, slot->is_read ? NULL : keep_text(fusion, slot->error.message)};
    uint32_t index = lookup_find(&fusion->tried, span_of(slot->files->depth));
    if (index == LOOKUP_NONE) {
        index = (uint32_t)fusion->records.count;
        if (!ARRAY_PUSH(fusion->records, record) ||
            !lookup_add(&fusion->tried, span_of(keep_text(fusion, slot->files->depth)), index))
            return false;
    } else {
        forget_skip(fusion, index);
    }
    fusion->records.items[index] = record;
    return slot->is_read || ARRAY_PUSH(fusion->skipped, index);
}

static void add_camera(CameraSums *sums, const DepthFrame *frame) {
    enum { SAMPLES = 64 };
    sums->up = vec3_along(sums->up, frame->pose.y, -copysignf(1, frame->intrinsics.fy));
    sums->forward = vec3_add(sums->forward, frame->pose.z);
    sums->position = vec3_add(sums->position, frame->pose.origin);
    for (size_t i = 0; i < SAMPLES; i++) {
        const int pixel = (int)records_sample_at(i, frame->depths.count);
        const float depth = frame->depths.items[pixel];
        sums->seen = vec3_along(sums->seen, depth_frame_point(frame, pixel % frame->width, pixel / frame->width, depth),
                                depth > 0);
        sums->seen_count += depth > 0;
        sums->depth += depth;
    }
}

bool fusion_step(Fusion *fusion, size_t most, Pool *pool, Error *error) {
    const size_t count =
        min_size(min_size(most, fusion->queue.count - fusion->next), min_size(pool_threads(pool), MOST_AT_ONCE));
    for (size_t i = 0; i < count; i++)
        fusion->slots[i].files = &fusion->sequence.frames.items[fusion->queue.items[fusion->next++]];
    pool_run(pool, count, read_task, fusion);
    for (FrameSlot *slot = fusion->slots; slot < fusion->slots + count; slot++) {
        if (!record_frame(fusion, slot))
            return FAIL_MEMORY(error);
        if (!slot->is_read)
            continue;
        fusion->fused++;
        add_camera(&fusion->cameras, &slot->frame);
        if (!tsdf_integrate(&fusion->tsdf, &slot->frame, pool))
            return voxel_budget_fail(fusion->settings.voxel_m, fusion->settings.memory_bytes,
                                     (double)fusion->fused / (double)(fusion->fused + fusion_counts(fusion).waiting),
                                     error);
    }
    return true;
}

FusionCounts fusion_counts(const Fusion *fusion) {
    return (FusionCounts){fusion->fused, fusion->skipped.count, fusion->queue.count - fusion->next};
}

double fusion_share_done(const Fusion *fusion) {
    return (double)fusion->next / (double)max_size(fusion->queue.count, 1);
}

const char *fusion_warning(const Fusion *fusion, size_t index) {
    if (index < fusion->guess_count)
        return fusion->guesses[index];
    index -= fusion->guess_count;
    return index < fusion->skipped.count ? fusion->records.items[fusion->skipped.items[index]].warning : NULL;
}

FusedView fusion_view(const Fusion *fusion) {
    const CameraSums *sums = &fusion->cameras;
    const Vec3 gravity = fusion->sequence.gravity;
    FusedView view = {.up = up_axis_along(vec3_length(gravity) > 0 ? vec3_scale(gravity, -1) : sums->up)};
    if (vec3_length(sums->forward) > 0.6F * (float)fusion->fused && sums->seen_count > 0) {
        const Vec3 position = vec3_scale(sums->position, 1 / (float)fusion->fused);
        const float back = 0.3F * sums->depth / sums->seen_count;
        view.pose = (Pose){vec3_along(position, vec3_normalize(sums->forward), -back),
                           vec3_scale(sums->seen, 1 / sums->seen_count), .fov = 52};
    }
    return view;
}

bool fusion_mesh(const Fusion *fusion, Pool *pool, Mesh *mesh_out, Error *error) {
    const char *folder = fusion->sequence.folder;
    const char *first_skip = fusion_warning(fusion, fusion->guess_count);
    if (!marching_cubes(&fusion->tsdf, fusion->settings.least_weight, pool, mesh_out, error))
        return false;
    if (fusion->fused == 0)
        return FAIL(error, "%s: has no frame that can be used%s%s", folder, first_skip ? "; " : "",
                    first_skip ? first_skip : "");
    if (fusion->tsdf.set.blocks.count == 0)
        return FAIL(error, "%s: no depth is nearer than %g m, at %g units a metre; see --far and --depth-scale", folder,
                    (double)fusion->depth.far_m, (double)fusion->depth.units_a_metre);
    return mesh_out->triangles.count > 0 ||
           FAIL(error, "%s: the frames give no surface; try a smaller --voxel or --min-weight", folder);
}
