/* What the two renderers of 3D scenes share. */
#pragma once

#include "render/renderer.h"
#include "sample/sampler.h"
#include "trace/corona.h"

typedef struct SceneRenderer {
    Renderer renderer;
    TraceContext context;
    Sampler sampler;
    Coronas coronas;
} SceneRenderer;

void scene_renderer_create(Renderer *renderer, Arena *arena);

/* Poses the scene and the camera. */
void scene_renderer_begin(SceneRenderer *scene, const SceneView *view);

void scene_renderer_draw_coronas(SceneRenderer *scene);
void scene_renderer_resolve_geometry(Renderer *renderer, PixelRect pixels);
