/* A flat shape, such as a letter, as closed contours of straight edges. A point is inside where the contours wind
 * counter-clockwise round it more often than clockwise, so contours may overlap and cross. A zeroed one is empty. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/vec.h"

typedef struct OutlineEdge {
    Vec2 from, to;
} OutlineEdge;

typedef struct Outline {
    ARRAY_OF(OutlineEdge) edges;
    Vec2 start, pen; /* of the contour at hand */
    bool failed;     /* memory ran out */
} Outline;

static inline void outline_line_to(Outline *outline, Vec2 point) {
    outline->failed |= !ARRAY_PUSH(outline->edges, (OutlineEdge){outline->pen, point});
    outline->pen = point;
}

static inline void outline_close(Outline *outline) {
    if (outline->pen.x != outline->start.x || outline->pen.y != outline->start.y)
        outline_line_to(outline, outline->start);
}

/* Closes the contour at hand, and starts another. */
static inline void outline_move_to(Outline *outline, Vec2 point) {
    outline_close(outline);
    outline->start = outline->pen = point;
}
