/* What suns, points and proxy lights add to the tracer's hits. Hits wait until there is a full batch of them, which
 * then meets one light at a time. */
#pragma once

#include "base/vec3x4.h"
#include "trace/shadow.h"
#include "trace/tracer.h"

/* A hit that is to be lit. Its two colours include the path's weight. */
typedef struct LitPoint {
    Rgb diffuse, specular;
    Vec3 origin, position, normal, to_eye;
    float shininess, width;
    uint8_t point;
    bool is_baked; /* its diffuse light is in the store */
} LitPoint;

/* The geometry of four hits. */
typedef struct LitQuad {
    Vec3x4 origin, position, normal, to_eye;
    Float4 shininess;
    Int4 is_baked;
} LitQuad;

typedef struct Lighting {
    const TraceContext *context;
    Rgb *colors;
    size_t count;
    Rgb diffuse[RAY_BATCH_SIZE], specular[RAY_BATCH_SIZE];
    LitQuad quads[RAY_BATCH_SIZE / 4];
    float widths[RAY_BATCH_SIZE];
    uint8_t points[RAY_BATCH_SIZE];

    Shadows translucent; /* by glass or a net; they are rare, and wait for a batch of their own */
    uint8_t translucent_points[RAY_BATCH_SIZE];
} Lighting;

/* Whether a baked point with no highlight needs any of the lights. */
bool lighting_adds_to_baked(const TraceContext *context);

/* By the time of lighting_finish, each hit's light has been added to the colour of its picture point. */
void lighting_start(Lighting *lighting, const TraceContext *context, Rgb *colors);
void lighting_add(Lighting *lighting, const LitPoint *lit);
void lighting_finish(Lighting *lighting);
