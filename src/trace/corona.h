/* The glow round each light that the camera sees: a sprite, drawn over the finished picture at no cost in rays. */
#pragma once

#include "trace/tracer.h"

typedef struct Corona {
    Vec2 center, radius; /* in points */
    Rgb color;           /* dimmed by whatever hides the light */
} Corona;

typedef struct Coronas {
    const Shader *shader;
    size_t count;
    bool tone_mapped;
    Corona items[SCENE_MAX_LIGHTS];
} Coronas;

void coronas_find(const TraceContext *context, Coronas *coronas_out);

/* Draws on one row of the picture. */
void coronas_draw(const Coronas *coronas, int y, int width, Rgb *row);
