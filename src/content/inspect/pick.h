/* Finds the point of a model that is seen at a place in the picture. */
#pragma once

#include "content/inspect/inspected_model.h"
#include "content/inspect/projection.h"

typedef struct Pick {
    bool is_found;
    bool is_vertex;
    Vec3d point; /* in the file's coordinates */
    uint32_t part;
} Pick;

/* With a `snap_radius`, in heights of the picture, it prefers the nearest vertex that is in sight so close by, even if
 * nothing is at the place itself. The model must be traced, and is taken as it is posed and cut now. */
Pick pick_at(const InspectedModel *model, const Projection *projection, Vec2 place, float snap_radius);

/* Whether nothing of the model hides that point of it from the camera. */
bool pick_is_in_sight(const InspectedModel *model, const Projection *projection, Vec3 point);
