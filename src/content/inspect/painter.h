/* Colours a model by what its legend says. The colours are worked out where each ray hits, so they are exact however
 * coarse the mesh is. No lamp tints them: only their brightness follows the way that a surface faces. */
#pragma once

#include "content/inspect/legend.h"
#include "scene/paint.h"

typedef struct Painter {
    Paint paint;
    const InspectedModel *model;
    Legend legend;
    Pose eye; /* of the frame in hand, by which faults get a width in the picture */
} Painter;

/* The material for all of the model. It points to the painter. */
Material painter_material(Painter *painter, const InspectedModel *model);

/* What makes a colour appear as it is, on a surface that faces the eye. */
Rgb paint_shaded(const InspectedModel *model, Rgb color, Vec3 normal, Vec3 ray);
