/* A scene's text, ready to trace from its camera with no tone mapping. */
#pragma once

#include "bake/bake.h"
#include "trace/tracer.h"

enum { VIEW_SIDE = 101 };

typedef struct View {
    Scene scene;
    TraceScene world;
    TraceContext shot;
    LightStore *store;
} View;

void view_open(View *view, const char *text, double time_s);
void view_close(View *view);

/* For what the scene language has no words for: change the material of that name, and then refresh. */
Material *view_material(View *view, const char *name);
void view_refresh(View *view);

#define DRAFT_AT(share) ((BakePlan){.quality = BAKE_DRAFT, .work = (share)})

/* The shot then uses the result. */
void view_bake(View *view, BakePlan plan, Pool *pool);

Rgb view_at(const View *view, float x, float y, float footprint);

/* The mean of that many paths through one place of the picture. */
Rgb view_paths_at(const View *view, Vec2 pixel, uint32_t count);
