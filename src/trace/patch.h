/* Every surface as unit squares, with no need of texture coordinates. A quad or a plane is one, most solids are six,
 * and a triangle is one whose first edge has shrunk to a corner. Each face has a patch for either side: 2 * face +
 * side. */
#pragma once

#include "trace/curved_shapes.h"
#include "trace/surface.h"

/* A ball round the part of a scene that has its detail. Half of an endless plane's patch is spent on what lies within
 * it. */
typedef struct Focus {
    Vec3 center;
    float radius;
} Focus;

typedef struct Patch {
    uint32_t instance, index;
    uint8_t apex; /* which corner of a triangle is the shrunken edge */
} Patch;

static inline size_t patch_count(const Instance *instance) {
    const Shape shape = instance->object->shape;
    if (instance->mesh && mesh_is_splats(instance->mesh)) /* they bring their own light */
        return 0;
    return 2 * (instance->mesh                                ? mesh_element_count(instance->mesh)
                : shape == SHAPE_PLANE || shape == SHAPE_QUAD ? 1
                : shape_is_curved(shape)                      ? curved_face_count(shape)
                                                              : 6);
}

/* The surface at a place, as if a ray had come straight down on that side. */
Vec3 patch_position(const TraceScene *world, Patch patch, Vec2 place, Focus focus);
Surface patch_surface(const TraceScene *world, Patch patch, Vec2 place, Focus focus);
