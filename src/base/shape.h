/* The unit shapes. An affine map turns one into any object of its kind. */
#pragma once

#include <stdint.h>

typedef enum Shape {
    SHAPE_SPHERE,   /* radius 1 about the origin */
    SHAPE_PLANE,    /* y = 0, endless */
    SHAPE_QUAD,     /* z = 0, with x and y from 0 to 1 */
    SHAPE_BOX,      /* -1 to 1 on each axis */
    SHAPE_CYLINDER, /* radius 1 about the Y axis, capped at y = -1 and 1 */
    SHAPE_MESH,
} Shape;

typedef struct Triangle {
    uint32_t vertex[3];
} Triangle;
