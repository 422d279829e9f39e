/* Whether a distance field will fit in memory, found before any of it is made. */
#pragma once

#include "base/progress.h"
#include "fuse/depth_frame.h"

/* How many blocks that much memory holds, with the mesh that they give. */
size_t voxel_budget_blocks(size_t memory_bytes);

/* Counts the blocks of some of the frames, unless they would fit whatever the frames show. If they are too many, the
 * error names a voxel size that would fit. */
bool voxel_budget_check(const Sequence *sequence, const DepthSettings *settings, float voxel_m, size_t memory_bytes,
                        Error *error);

/* That error, for a field that has filled up after that share of its frames. Returns false. */
bool voxel_budget_fail(float voxel_m, size_t memory_bytes, double share_done, Error *error);
