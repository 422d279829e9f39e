/* Lines and patches of colour that are drawn over a finished picture, such as a measurement or a legend. */
#pragma once

#include "base/framebuffer.h"
#include "base/vec.h"

enum { MOST_ANNOTATIONS = 160 };

/* Places run from 0 to 1 across the picture and down it. */
typedef struct Annotation {
    Rgb color;
    Vec2 from, to;
    float radius; /* of a line with round ends, in pixels of a small picture; 0 for a box with those corners */
} Annotation;

typedef struct Annotations {
    Annotation items[MOST_ANNOTATIONS];
    size_t count;
} Annotations;

/* What does not fit is left out. */
void annotations_add(Annotations *annotations, Vec2 from, Vec2 to, float radius, Rgb color);

bool annotations_equal(const Annotations *a, const Annotations *b);
void annotations_draw(const Annotations *annotations, const Image *image, float pixel_aspect);
