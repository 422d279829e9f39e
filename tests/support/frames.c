#include "support/frames.h"

#include "support/check.h"

Document *document_open(const char *name, Pool *pool) {
    Error error;
    Document *document =
        document_load((LoadRequest){.name = name, .kernel = kernel_find(KERNEL_AUTO), .import.pool = pool}, &error);
    CHECK(document, "%s", error.message);
    return document;
}

void frames_open(Frames *frames, int width, int height, Pool *pool) {
    static const OutputType NOTHING = {0};
    *frames = (Frames){{&NOTHING, {width, height, .pixel_aspect = 1}, -1}, pipeline_create(pool, false)};
    pipeline_connect(&frames->pipeline, &frames->output);
}

void frames_close(Frames *frames) {
    pipeline_free(&frames->pipeline);
}

static double run(Frames *frames, FrameRequest request) {
    Error error;
    pipeline_require(&frames->pipeline, NEED_RESTART);
    CHECK(pipeline_frame(&frames->pipeline, &request, &error), "%s", error.message);
    return frames->pipeline.frame.duration_s;
}

double frames_draw(Frames *frames, const FrameView *view, double rays_per_pixel) {
    return run(frames, (FrameRequest){.view = view, .rays_per_pixel = rays_per_pixel});
}

static bool go_on(void *context, double share) {
    (void)context, (void)share;
    return true;
}

double frames_settle(Frames *frames, const FrameView *view) {
    return run(frames, (FrameRequest){.view = view, .settle = go_on});
}
