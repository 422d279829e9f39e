/* The interface of everything that makes pictures. A picture is begun, refined a budget at a time until it has settled,
 * and can be resolved into the framebuffer at any point. Call from the frame thread. Only `create` allocates. */
#pragma once

#include "base/framebuffer.h"
#include "optics/workbench.h"
#include "render/annotations.h"
#include "render/contact_sheet.h"
#include "sample/settings.h"
#include "trace/light_store.h"

typedef struct RendererType RendererType;

typedef struct SceneView {
    TraceScene *world;
    Pose pose;
    double time_s;
    const LightStore *store; /* NULL for direct light */
    float unbaked_share;     /* of direct light, while a new store fades in */
} SceneView;

typedef struct OpticsView {
    Workbench *workbench;
    double tour_time_s;
    float stops; /* of exposure */
} OpticsView;

/* What to draw, and how. What it points to must last until the next picture is begun. */
typedef struct FrameView {
    const RendererType *renderer;
    Sampling sampling;
    bool overlay; /* draws the sampler's regions and samples over the picture */
    union {
        SceneView scene;
        OpticsView optics;
        SheetView sheet;
    };
    const Annotations *annotations; /* may be NULL */
} FrameView;

/* Each implementation has this as its first member. */
typedef struct Renderer {
    const RendererType *type;
    PictureFormat format;
    Framebuffer frame;
    Pool *pool;
    bool is_repeatable;    /* no picture may depend on the clock or on the number of threads */
    int samples_per_pixel; /* so far, where every pixel gets the same number; else 0 */
} Renderer;

struct RendererType {
    size_t size; /* of the implementation's struct */
    /* Sets up the rest of that struct, and the frame's colours. If memory runs out, the arena says so. */
    void (*create)(Renderer *renderer, Arena *arena);
    SampleReport (*begin)(Renderer *renderer, const FrameView *view, Budget budget);
    size_t (*refine)(Renderer *renderer, Budget budget); /* returns the rays that it used */
    double (*progress)(const Renderer *renderer);        /* at least 1 once the picture has settled */
    void (*resolve)(Renderer *renderer, const FrameView *view);
    void (*resolve_geometry)(Renderer *renderer, PixelRect pixels); /* NULL if its pictures have no depth */
};

extern const RendererType ADAPTIVE_TRACER, PATH_TRACER, OPTICS_RENDERER, CONTACT_SHEET;
