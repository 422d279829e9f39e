/* A hash table of the blocks of voxels that lie near a surface (Niessner et al., "Real-time 3D Reconstruction at Scale
 * using Voxel Hashing", 2013). Blocks are numbered in the order in which they came. A zeroed set is empty. */
#pragma once

#include "fuse/depth_frame.h"

enum { BLOCK_SIDE = 8, BLOCK_VOXELS = BLOCK_SIDE * BLOCK_SIDE * BLOCK_SIDE, TRUNCATION_VOXELS = BLOCK_SIDE / 2 };

#define NO_BLOCK UINT32_MAX

/* A block's place, in blocks from the origin. */
typedef struct BlockKey {
    int32_t x, y, z;
} BlockKey;

typedef struct BlockEntry {
    BlockKey key;
    uint32_t last_frame; /* that touched it */
} BlockEntry;

typedef struct BlockSet {
    ARRAY_OF(BlockEntry) blocks;
    ARRAY_OF(uint32_t) touched; /* by the last frame */
    uint32_t *slots;            /* a block's number plus 1, or 0 */
    size_t slot_count;
    uint32_t frame_count;
    int thinning; /* to estimate their number, only one block in 2 to this power is kept, chosen by its hash */
} BlockSet;

uint32_t block_set_find(const BlockSet *set, BlockKey key);

/* Adds the blocks within the truncation distance of the frame's points, and lists them in `touched`. False if there
 * would be more than `most_blocks` in all, or if memory ran out. */
bool block_set_touch(BlockSet *set, const DepthFrame *frame, float voxel_m, size_t most_blocks);

void block_set_free(BlockSet *set);
