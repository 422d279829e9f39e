#include "fuse/depth_frame.h"

#include <stdlib.h>

#include "fuse/poses.h"
#include "import/bytes.h"
#include "import/image.h"

/* The focal length of the Kinect and its like, over the picture's width. */
static const float USUAL_FOCAL_SHARE = 525.0F / 640;

static bool read_depths(DepthFrame *frame, const char *path, const DepthSettings *settings, Error *error) {
    GreyPixels16 pixels;
    bool ok = image_read_grey16(path, DEPTH_FRAME_MAX_SIDE, &pixels, error);
    const size_t count = ok ? (size_t)pixels.width * (size_t)pixels.height : 0;
    ok = ok && (ARRAY_RESIZE(frame->depths, count) || FAIL_MEMORY(error));
    frame->width = pixels.width;
    frame->height = pixels.height;
    const float unit_m = 1 / settings->units_a_metre;
    const int32_t farthest =
        (int32_t)min_f(settings->far_m * settings->units_a_metre, UINT16_MAX - 1); /* the last value marks a gap */
    float *depths = frame->depths.items;
    for (size_t i = 0; ok && i < count; i++)
        depths[i] = (float)(pixels.values[i] <= farthest ? pixels.values[i] : 0) * unit_m;
    free(pixels.values);
    return ok;
}

/* A colour picture of another size is taken to show the same view. */
static bool read_colors(DepthFrame *frame, const char *path, Error *error) {
    Pixels pixels;
    const bool ok =
        image_read(path, &pixels, error) && (ARRAY_RESIZE(frame->colors, frame->depths.count) || FAIL_MEMORY(error));
    const size_t step = ok ? ((size_t)pixels.width << 16) / (size_t)frame->width : 0;
    for (int y = 0; ok && y < frame->height; y++) {
        const char *from = (const char *)pixels.rgba +
                           (size_t)4 * (size_t)((2 * y + 1) * pixels.height / (2 * frame->height) * pixels.width);
        uint32_t *to = frame->colors.items + (size_t)y * (size_t)frame->width;
        for (size_t x = 0; x < (size_t)frame->width; x++)
            to[x] = load_32(from + 4 * ((x * step + step / 2) >> 16), false);
    }
    free(pixels.rgba);
    return ok;
}

bool depth_frame_read(DepthFrame *frame, const FrameFiles *files, const DepthSettings *settings, Error *error) {
    frame->pose = files->pose;
    if (files->flaw)
        return FAIL(error, "%s: %s", files->depth, files->flaw);
    if (files->pose_file && !pose_read(files->pose_file, &frame->pose, error))
        return false;
    if (!pose_is_rigid(&frame->pose))
        return FAIL(error, "%s: the pose is not a turn and a move; the camera may have been lost",
                    files->pose_file ? files->pose_file : files->depth);
    if (!read_depths(frame, files->depth, settings, error))
        return false;
    const float focal = USUAL_FOCAL_SHARE * (float)frame->width;
    frame->intrinsics = settings->intrinsics.fx != 0
                            ? settings->intrinsics
                            : (Intrinsics){focal, focal, (float)(frame->width - 1) / 2, (float)(frame->height - 1) / 2};
    if (!files->color)
        frame->colors.count = 0;
    return !files->color || read_colors(frame, files->color, error);
}

void depth_frame_free(DepthFrame *frame) {
    free(frame->depths.items);
    free(frame->colors.items);
    *frame = (DepthFrame){0};
}
