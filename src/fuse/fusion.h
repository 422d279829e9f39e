/* Fuses a folder of posed RGB-D frames into a mesh, a few frames at a time. Use a Fusion from one thread. */
#pragma once

#include "base/kernel_kind.h"
#include "base/pool.h"
#include "fuse/sequence.h"
#include "import/model.h"

#define FUSE_DEFAULT_VOXEL_M 0.01F
#define FUSE_DEFAULT_FAR_M 4.0F

/* What is zero takes its default, or what the folder says. */
typedef struct FuseSettings {
    float voxel_m, far_m;
    float depth_scale;  /* units of depth in a metre */
    float least_weight; /* how many frames must have seen a part of the surface */
    Intrinsics intrinsics;
    KernelKind kernel;
    size_t memory_bytes;
    bool is_live; /* the folder is still being written, so a frame that is very new may not be whole */
} FuseSettings;

typedef struct FusionCounts {
    size_t fused, skipped, waiting;
} FusionCounts;

typedef struct Fusion Fusion;

/* Lists the frames, and refuses a voxel that is too fine for the memory. `folder` must outlast it. NULL on failure. */
Fusion *fusion_open(const char *folder, FuseSettings settings, Error *error);
void fusion_free(Fusion *fusion);

/* Lists the frames again. Those that are new then wait, as do skipped ones whose files have changed. */
bool fusion_rescan(Fusion *fusion, Error *error);

/* Fuses up to `most` of the frames that wait, and no more than suits the pool. A bad frame is skipped, with a warning.
 * After a failure the fusion can only be freed. */
bool fusion_step(Fusion *fusion, size_t most, Pool *pool, Error *error);

FusionCounts fusion_counts(const Fusion *fusion);

/* Of the frames that waited after the last listing. */
double fusion_share_done(const Fusion *fusion);

/* What had to be guessed, and then why each skipped frame was. NULL past the last. */
const char *fusion_warning(const Fusion *fusion, size_t index);

/* How the mesh is best shown. */
typedef struct FusedView {
    UpAxis up; /* by the direction of gravity, or else by how the camera was held */
    Pose pose; /* from where the camera mostly was; zeroed if it went round the subject */
} FusedView;

FusedView fusion_view(const Fusion *fusion);

/* The surface so far. It fails, with the likely cause, if there is none. Free the mesh even then. */
bool fusion_mesh(const Fusion *fusion, Pool *pool, Mesh *mesh_out, Error *error);
