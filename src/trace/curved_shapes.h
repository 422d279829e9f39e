/* The surfaces of the unit torus, cone and rounded box. Points are on the unit shape, or close to it. Each surface is
 * covered by faces, which are unit squares bent to fit. */
#pragma once

#include "base/shape.h"

/* Their true areas depend on their ShapeParams. This one weighs them against other lamps. */
#define CURVED_NOMINAL_AREA 16.0F

typedef struct CurvedShape {
    Shape shape;
    ShapeParams params;
} CurvedShape;

typedef struct FacePlace {
    uint32_t face;
    Vec2 place; /* from 0 to 1 each way */
} FacePlace;

static inline bool shape_is_curved(Shape shape) {
    return shape > SHAPE_MESH;
}

/* A torus has four each way round, since fewer would leave two edges with the same two ends. */
static inline uint32_t curved_face_count(Shape shape) {
    return shape == SHAPE_TORUS ? 16 : 6;
}

/* On the cube from -1 to 1, whose faces are numbered 2 * axis + side. */
Vec3 cube_point_on(FacePlace at);

/* How much farther out the square about a disc is than the disc's rim, in that direction. */
float square_over_disc(Vec3 p);

/* Outward, and of any length. */
Vec3 curved_normal(CurvedShape solid, Vec3 point);

FacePlace curved_face_at(CurvedShape solid, Vec3 point);

/* Faces that meet give the very same point for a corner that they share. */
Vec3 curved_point_on(CurvedShape solid, FacePlace at);

/* Maps the unit square over the surface. The second gives the density of such points, for each unit of area. */
Vec3 curved_sample(CurvedShape solid, Vec2 at);
float curved_sample_pdf(CurvedShape solid, Vec3 point);
