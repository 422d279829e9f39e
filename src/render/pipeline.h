/* One frame, from a view to bytes: view -> Renderer -> Framebuffer -> Output. The live view, `render` and `bench` all
 * make their frames here. Call from the frame thread. A frame allocates only when the renderer or its size changes. */
#pragma once

#include "base/output.h"
#include "render/governor.h"
#include "render/renderer.h"
#include "render/stats.h"

/* What the picture in hand needs next. Each step includes those before it in this list. */
typedef enum Need { NEED_NOTHING, NEED_ENCODE, NEED_RESOLVE, NEED_REFINE, NEED_RESTART } Need;

/* The live view asks for the two halves apart: it renders on the beat, and encodes once the link has room. */
typedef enum FrameSteps { FRAME_WHOLE, FRAME_RENDER, FRAME_ENCODE } FrameSteps;

/* Is told what share of a picture is done, and returns whether to go on. */
typedef bool SettleListener(void *context, double share);

typedef struct FrameRequest {
    FrameSteps steps;
    const FrameView *view; /* not used by FRAME_ENCODE */
    double rays_per_pixel; /* a fixed budget, which gives the same picture each time; 0 leaves it to the governor */
    double allowed_s;      /* the time that the governor may fill */
    bool defers_resolve;   /* the output is given the picture only if it has settled */
    EncodeRequest encode;
    SettleListener *settle; /* if it is not NULL, the picture is taken to its final state, however long that takes */
    void *context;
} FrameRequest;

/* Start it with pipeline_create. */
typedef struct Pipeline {
    Pool *pool;
    bool is_repeatable;
    Output *output;
    Arena arena; /* the renderer's */
    Renderer *renderer;
    Governor governor;
    Need need;
    bool has_picture;  /* which the output has taken */
    bool settles;      /* that picture is to be refined while nothing changes */
    bool has_resolved; /* the last frame gave the output a new picture */
    FrameCost cost;
    FrameStats frame; /* the results of the last frame; its number and time are the caller's to set */
    Encoded encoded;
} Pipeline;

/* With `is_repeatable`, pictures do not depend on the clock or on the number of threads. */
Pipeline pipeline_create(Pool *pool, bool is_repeatable);
void pipeline_free(Pipeline *pipeline);

/* The output stays the caller's. */
void pipeline_connect(Pipeline *pipeline, Output *output);

static inline void pipeline_require(Pipeline *pipeline, Need need) {
    pipeline->need = need > pipeline->need ? need : pipeline->need;
}

/* For when what the last view pointed to is gone. */
static inline void pipeline_drop_picture(Pipeline *pipeline) {
    pipeline->has_picture = false;
    pipeline->need = NEED_RESTART;
}

bool pipeline_frame(Pipeline *pipeline, const FrameRequest *request, Error *error);

/* Whether the picture needs no more rendering. Some of it may still have to be sent. */
bool pipeline_is_final(const Pipeline *pipeline);

/* Fills in the depths and ids of those pixels. NULL if they are not all in a picture that has such things. */
const Framebuffer *pipeline_resolve_geometry(Pipeline *pipeline, PixelRect pixels);

/* Whether a still picture goes on to its final state. It does not where the user asks to see the sampler at work. */
bool sampling_settles(Sampling sampling, bool overlay);
