/* What suns, points and stand-ins add to a wave of the tracer's hits, one light at a time. */
#pragma once

#include "trace/tracer.h"

/* A hit that waits for its lights. Its two colours include the path's weight. */
typedef struct LitPoint {
    Rgb diffuse, specular;
    Vec3 origin, position, normal, to_eye;
    float shininess, width;
    uint8_t point;
    bool is_baked; /* its diffuse light is in the store */
} LitPoint;

/* Whether a baked point with no highlight needs any of them. */
bool lighting_adds_to_baked(const Shot *shot);

/* Adds to the colour of each one's picture point. */
void lighting_add(const Shot *shot, const LitPoint *points, size_t count, Rgb *colors);
