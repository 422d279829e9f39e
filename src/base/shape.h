/* The unit shapes. An affine map turns one into any object of its kind. */
#pragma once

#include <stdint.h>

#include "base/vec.h"

typedef enum Shape {
    SHAPE_SPHERE,   /* radius 1 about the origin */
    SHAPE_PLANE,    /* y = 0, endless */
    SHAPE_QUAD,     /* z = 0, with x and y from 0 to 1 */
    SHAPE_BOX,      /* -1 to 1 on each axis */
    SHAPE_CYLINDER, /* radius 1 about the Y axis, capped at y = -1 and 1 */
    SHAPE_MESH,
    SHAPE_TORUS,       /* about the Y axis, and stretched along it so that it spans -1 to 1 on each axis */
    SHAPE_CONE,        /* radius 1 at y = -1 and `tip` at y = 1, capped */
    SHAPE_ROUNDED_BOX, /* -1 to 1 on each axis */
    SHAPE_COUNT,
} Shape;

/* What an affine map cannot say of the last three shapes, in the unit shape's lengths. */
typedef union ShapeParams {
    Vec3 rounding; /* the radius of a box's edges, along each axis; above 0 and at most 1 */
    float tube;    /* a torus's half width across its tube; the tube's middle is a circle of radius 1 - tube */
    float tip;     /* from 0 to 1 */
} ShapeParams;

/* How constructive solid geometry combines solids. A difference is the first less the rest. */
typedef enum CsgOperation { CSG_NONE, CSG_UNION, CSG_INTERSECTION, CSG_DIFFERENCE } CsgOperation;

typedef struct Triangle {
    uint32_t vertex[3];
} Triangle;
