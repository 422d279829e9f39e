#include "fuse/tsdf.h"

#include <stdlib.h>

enum { TASK_BLOCKS = 64 };

BlockIntegrator KERNEL_COPIES(integrate_block);

typedef struct Integration {
    const Tsdf *tsdf;
    const DepthFrame *frame;
    Affine to_camera; /* for offsets from the camera */
    BlockIntegrator *integrate;
} Integration;

static void integrate_task(void *context, size_t task) {
    const Integration *job = context;
    const Tsdf *tsdf = job->tsdf;
    const float voxel = tsdf->voxel_m;
    Affine map = affine_compose(job->to_camera, affine_scaling(vec3_splat(voxel), vec3_splat(0)));
    for (size_t i = task * TASK_BLOCKS; i < min_size((task + 1) * TASK_BLOCKS, tsdf->set.touched.count); i++) {
        const uint32_t index = tsdf->set.touched.items[i];
        const BlockKey key = tsdf->set.blocks.items[index].key;
        const Vec3 first =
            vec3_along(vec3_splat(voxel / 2), vec3((float)key.x, (float)key.y, (float)key.z), voxel * BLOCK_SIDE);
        map.origin = affine_vector(&job->to_camera, vec3_sub(first, job->frame->pose.origin));
        job->integrate(tsdf_block(tsdf, index), &map, job->frame, TRUNCATION_VOXELS * voxel);
    }
}

bool tsdf_integrate(Tsdf *tsdf, const DepthFrame *frame, Pool *pool) {
    static BlockIntegrator *const KERNELS[] = KERNEL_TABLE(integrate_block);
    Integration job = {.tsdf = tsdf, .frame = frame, .integrate = KERNELS[kernel_kind_resolve(tsdf->kernel)]};
    if (!affine_invert(&frame->pose, &job.to_camera) ||
        !block_set_touch(&tsdf->set, frame, tsdf->voxel_m, tsdf->most_blocks))
        return false;
    while (tsdf->chunks.count * TSDF_CHUNK_BLOCKS < tsdf->set.blocks.count) {
        VoxelBlock *chunk = ARENA_ARRAY(&tsdf->arena, VoxelBlock, TSDF_CHUNK_BLOCKS);
        if (!chunk || !ARRAY_PUSH(tsdf->chunks, chunk)) // NOLINT(bugprone-sizeof-expression): the items are pointers
            return false;
    }
    tsdf->has_colors |= frame->colors.count > 0;
    pool_run(pool, groups_of(tsdf->set.touched.count, TASK_BLOCKS), integrate_task, &job);
    return true;
}

void tsdf_free(Tsdf *tsdf) {
    block_set_free(&tsdf->set);
    arena_free(&tsdf->arena);
    ARRAY_FREE(tsdf->chunks);
}
