/* Measures where a set of objects is at time 0, for framing it. Planes, being endless, are left out. */
#pragma once

#include "scene/scene.h"

typedef struct SceneBounds {
    double origin[3]; /* in the middle of the bulk; the boxes count from here */
    Bounds whole;
    Bounds bulk;        /* without the stray specks that lie far from the rest */
    float radius;       /* of the bulk, about the origin */
    float walled[3][2]; /* by axis, then low or high: the share of that side of the bulk that has a surface on it */
    float inner_share;  /* of the surface, that lies on none of those sides */
    size_t stray_count; /* of the vertices outside the bulk */
} SceneBounds;

/* With nothing to measure, all of it is zero. False if memory ran out. */
bool scene_bounds_measure(const Scene *scene, const Contents *contents, SceneBounds *bounds_out);

/* The same, but the bulk holds every pose of the contents' clip over that time, unless it travels far. */
bool scene_bounds_measure_clip(const Scene *scene, const Contents *contents, double duration_s,
                               SceneBounds *bounds_out);
