/* One RGB-D frame in memory. */
#pragma once

#include "fuse/sequence.h"

enum { DEPTH_FRAME_MAX_SIDE = 4096 };

/* Pixels go row by row from the top. A zeroed frame is empty, and reading another into it keeps its memory. */
typedef struct DepthFrame {
    int width, height;
    ARRAY_OF(float) depths;    /* along the camera's axis, in metres; 0 where there is none */
    ARRAY_OF(uint32_t) colors; /* red in the lowest byte; none if the frame has no colour */
    Intrinsics intrinsics;
    Affine pose; /* from the camera to the world */
} DepthFrame;

typedef struct DepthSettings {
    Intrinsics intrinsics; /* zeroed for a guess from the picture's size */
    float units_a_metre;
    float far_m; /* what is farther is left out */
} DepthSettings;

/* The error names the file that is at fault. */
bool depth_frame_read(DepthFrame *frame, const FrameFiles *files, const DepthSettings *settings, Error *error);
void depth_frame_free(DepthFrame *frame);

/* Where a pixel's depth puts it in the world. */
static inline Vec3 depth_frame_point(const DepthFrame *frame, int x, int y, float depth) {
    const Intrinsics *camera = &frame->intrinsics;
    const Vec3 ray = {((float)x - camera->cx) * (1 / camera->fx), ((float)y - camera->cy) * (1 / camera->fy), 1};
    return affine_point(&frame->pose, vec3_scale(ray, depth));
}
