/* The part of the plane that a picture shows. */
#pragma once

#include "optics/xy.h"

typedef struct Viewport {
    Xy center;
    double width;
} Viewport;

/* A picture's points count from its top left corner. */
typedef struct Mapping {
    Xy corner; /* in the plane */
    Xy scale;  /* points to a unit; Y's is negative */
    int width, height;
} Mapping;

/* `point_aspect` is a point's width over its height. */
static inline Mapping mapping_of(Viewport viewport, int width, int height, float point_aspect) {
    const Xy scale = {width / viewport.width, -width / viewport.width * (double)point_aspect};
    return (Mapping){
        {viewport.center.x - viewport.width / 2, viewport.center.y - height / scale.y / 2}, scale, width, height};
}

static inline Xy mapping_to_picture(const Mapping *mapping, Xy point) {
    return (Xy){(point.x - mapping->corner.x) * mapping->scale.x, (point.y - mapping->corner.y) * mapping->scale.y};
}

static inline Xy mapping_to_plane(const Mapping *mapping, Xy point) {
    return (Xy){mapping->corner.x + point.x / mapping->scale.x, mapping->corner.y + point.y / mapping->scale.y};
}

/* The radius of a lamp's outline, and how far from the pointer a thing may be picked. */
static inline double mapping_marker(const Mapping *mapping) {
    return max_d(5, mapping->width / 128.0) / mapping->scale.x;
}
