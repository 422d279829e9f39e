/* A colour that code outside the tracer works out for each point of a surface, such as its distance from another. */
#pragma once

#include "base/color.h"
#include "base/vec.h"

typedef struct PaintedPoint {
    uint32_t object, element;
    float u, v;       /* the weights of a triangle's second and third corners */
    Vec3 position;    /* in the world, as are the next two */
    Vec3 normal, ray; /* both of length 1; the normal faces the ray */
} PaintedPoint;

typedef struct Paint Paint;

/* Whoever makes one has it as the first member of their own struct. Any thread may call it. */
struct Paint {
    Rgb (*color_at)(const Paint *paint, const PaintedPoint *point);
};
