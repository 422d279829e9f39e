/* The program's own pipeline, with no output, for tests and benchmarks that look at its pictures. */
#pragma once

#include "content/document.h"
#include "render/pipeline.h"

/* It must not be moved once it is open. */
typedef struct Frames {
    Output output;
    Pipeline pipeline;
} Frames;

Document *document_open(const char *name, Pool *pool);

void frames_open(Frames *frames, int width, int height, Pool *pool);
void frames_close(Frames *frames);

/* Each makes a new picture, and returns the seconds that it took. */
double frames_draw(Frames *frames, const FrameView *view, double rays_per_pixel);
double frames_settle(Frames *frames, const FrameView *view);

static inline const Image *frames_picture(const Frames *frames) {
    return &frames->pipeline.renderer->frame.color;
}
