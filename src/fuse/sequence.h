/* A folder of posed RGB-D frames: pictures of depth, with or without colour, and where the camera stood for each. The
 * camera looks along its +Z, with X to the right and Y down. */
#pragma once

#include "base/affine.h"
#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

enum { SEQUENCE_MAX_FRAMES = 1000000 };

/* A pinhole camera, in pixels of the depth pictures. */
typedef struct Intrinsics {
    float fx, fy, cx, cy;
} Intrinsics;

typedef struct FrameFiles {
    const char *depth;
    const char *color;     /* NULL if it has none */
    const char *pose_file; /* NULL if the pose is in a list */
    Affine pose;           /* from the camera to the world, in metres */
    const char *flaw;      /* why it cannot be used, if the lists already show that; else NULL */
} FrameFiles;

typedef struct Sequence {
    Arena arena;
    const char *folder;
    ARRAY_OF(FrameFiles) frames;
    Intrinsics intrinsics; /* zeroed if neither a file nor the layout tells */
    float depth_scale;     /* units of depth in a metre; 0 if the layout does not tell */
    Vec3 gravity;          /* zero if it is not known */
} Sequence;

/* Whether the folder has depth pictures in one of the known layouts. */
bool fuse_is_capture(const char *folder);

/* Lists the frames, and reads no picture. `folder` must outlast it. Free it even if this fails. */
bool sequence_open(Sequence *sequence, const char *folder, Error *error);
void sequence_free(Sequence *sequence);
