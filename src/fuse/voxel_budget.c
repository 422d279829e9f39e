#include "fuse/voxel_budget.h"

#include "fuse/tsdf.h"
#include "scene/mesh.h"

enum {
    SAMPLE_FRAMES = 24,
    SAMPLE_BLOCKS = 32768, /* enough to estimate the number of all to within 1% */
    MESH_BYTES_A_BLOCK = 2048,
    TRIANGLES_A_BLOCK = 64,
};

typedef struct FrameSample {
    DepthFrame frames[SAMPLE_FRAMES];
    size_t count;
} FrameSample;

size_t voxel_budget_blocks(size_t memory_bytes) {
    return min_size(memory_bytes / (sizeof(VoxelBlock) + MESH_BYTES_A_BLOCK), MESH_MAX_ELEMENTS / TRIANGLES_A_BLOCK);
}

/* Sizes that a person would type, from 1 m down. */
static float round_size(size_t rank) {
    static const float STEPS[] = {1, 0.7F, 0.5F, 0.3F, 0.2F, 0.15F};
    const size_t decade = rank / COUNT_OF(STEPS);
    return STEPS[rank % COUNT_OF(STEPS)] * powf(0.1F, (float)decade);
}

static bool fail_too_fine(float voxel_m, size_t memory_bytes, float fitting_m, Error *error) {
    return FAIL(error,
                "voxels of %g m would need more than the %zu MiB of memory that fusion may use; --voxel %.2g would fit",
                (double)voxel_m, voxel_budget_blocks(memory_bytes) * (sizeof(VoxelBlock) + MESH_BYTES_A_BLOCK) >> 20,
                (double)fitting_m);
}

bool voxel_budget_fail(float voxel_m, size_t memory_bytes, double share_done, Error *error) {
    const float least_m = 1.2F * voxel_m / sqrtf((float)share_done); /* blocks go by the area of the surface */
    size_t rank = 0;
    while (round_size(rank + 1) >= least_m)
        rank++;
    return fail_too_fine(voxel_m, memory_bytes, max_f(round_size(rank), least_m), error);
}

/* At worst, each frame shows a new surface several times as large as a wall at the far cut, two blocks thick. */
static bool fits_at_worst(const Sequence *sequence, const DepthSettings *settings, float voxel_m, size_t most_blocks) {
    const float wall = square(settings->far_m / (voxel_m * BLOCK_SIDE));
    return (float)sequence->frames.count * 6 * wall < (float)most_blocks;
}

static bool fits(const FrameSample *sample, float voxel_m, size_t most_blocks) {
    BlockSet set = {0};
    while (most_blocks >> set.thinning >= 2 * SAMPLE_BLOCKS)
        set.thinning++;
    bool ok = true;
    for (size_t i = 0; ok && i < sample->count; i++)
        ok = block_set_touch(&set, &sample->frames[i], voxel_m, most_blocks >> set.thinning);
    block_set_free(&set);
    return ok;
}

bool voxel_budget_check(const Sequence *sequence, const DepthSettings *settings, float voxel_m, size_t memory_bytes,
                        Error *error) {
    const size_t most_blocks = voxel_budget_blocks(memory_bytes);
    if (fits_at_worst(sequence, settings, voxel_m, most_blocks))
        return true;
    FrameSample sample = {0};
    const size_t tried = min_size(sequence->frames.count, SAMPLE_FRAMES);
    for (size_t i = 0; i < tried; i++) {
        FrameFiles files = sequence->frames.items[i * sequence->frames.count / tried];
        files.color = NULL;
        sample.count += depth_frame_read(&sample.frames[sample.count], &files, settings, error);
    }
    const bool ok = fits(&sample, voxel_m, most_blocks);
    const size_t safe_blocks = most_blocks / (tried < sequence->frames.count ? 4 : 2); /* the other frames add more */
    size_t rank = 0;
    while (!ok && round_size(rank + 1) > voxel_m && fits(&sample, round_size(rank + 1), safe_blocks))
        rank++;
    for (size_t i = 0; i < SAMPLE_FRAMES; i++)
        depth_frame_free(&sample.frames[i]);
    return ok || fail_too_fine(voxel_m, memory_bytes, round_size(rank), error);
}
