/* Every surface as unit squares, with no need of texture coordinates. A quad or a plane is one, a solid is six, and a
 * triangle is one whose first edge has shrunk to a corner. Each face has a patch for either side: 2 * face + side. */
#pragma once

#include "trace/surface.h"

/* Where a scene's detail is. Half of an endless plane's square goes to what lies this near. */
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
    return 2 * (instance->mesh                                ? mesh_element_count(instance->mesh)
                : shape == SHAPE_PLANE || shape == SHAPE_QUAD ? 1
                                                              : 6);
}

/* These two take the hit's patch, and its place there. */
uint32_t patch_index_of_shape(const Surface *surface);
Vec2 patch_place_on_shape(const Surface *surface, Focus focus);

static inline uint32_t patch_index_of(const Surface *surface) {
    return surface->instance->mesh ? 2 * surface->hit.triangle + surface->on_back : patch_index_of_shape(surface);
}

static inline Vec2 patch_place_of(const Surface *surface, unsigned apex, Focus focus) {
    if (!surface->instance->mesh)
        return patch_place_on_shape(surface, focus);
    const Hit *hit = &surface->hit;
    const float weights[5] = {1 - hit->u - hit->v, hit->u, hit->v, 1 - hit->u - hit->v, hit->u};
    const float away = 1 - weights[apex];
    return (Vec2){away, weights[apex + 2] / max_f(away, 1e-12F)};
}

/* The other way: the surface at a place, as if a ray had come straight down on that side. */
Vec3 patch_position(const TraceScene *world, Patch patch, Vec2 place, Focus focus);
Surface patch_surface(const TraceScene *world, Patch patch, Vec2 place, Focus focus);
