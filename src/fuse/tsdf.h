/* A truncated signed distance field (Curless and Levoy, "A Volumetric Method for Building Complex Models from Range
 * Images", 1996). Each voxel keeps the mean of how far in front of the surface the frames have seen it. */
#pragma once

#include <stdalign.h>

#include "base/kernel_kind.h"
#include "base/pool.h"
#include "fuse/block_set.h"

enum { TSDF_CHUNK_BLOCKS = 1024, TSDF_COLOR_BITS = 10 };

/* Voxels go along x, then y, then z. The centre of the first is half a voxel from the block's corner. */
typedef struct VoxelBlock {
    alignas(CACHE_LINE) float distances[BLOCK_VOXELS]; /* as shares of the truncation distance, from -1 to 1 */
    float weights[BLOCK_VOXELS];                       /* how many frames have seen it */
    int32_t colors[BLOCK_VOXELS]; /* four times the sRGB codes, in TSDF_COLOR_BITS each; red is the lowest */
} VoxelBlock;

/* Start it with the first three, and free it whatever happens. */
typedef struct Tsdf {
    float voxel_m;
    KernelKind kernel;
    size_t most_blocks;
    bool has_colors;
    BlockSet set;
    Arena arena;
    ARRAY_OF(VoxelBlock *) chunks;
} Tsdf;

static inline VoxelBlock *tsdf_block(const Tsdf *tsdf, size_t index) {
    return &tsdf->chunks.items[index / TSDF_CHUNK_BLOCKS][index % TSDF_CHUNK_BLOCKS];
}

/* The result does not depend on the pool. False if the frame would take the field past `most_blocks`, or if memory ran
 * out; the field can then only be freed. */
bool tsdf_integrate(Tsdf *tsdf, const DepthFrame *frame, Pool *pool);

void tsdf_free(Tsdf *tsdf);

/* For the kernel. `to_camera` takes a voxel's place in the block to its centre in the camera's space. */
typedef void BlockIntegrator(VoxelBlock *block, const Affine *to_camera, const DepthFrame *frame, float truncation_m);
