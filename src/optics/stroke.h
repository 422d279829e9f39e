/* Draws lines of light. Each point gains in proportion to the length of the line within it, so a line is as bright at
 * any angle (Wu, "An Efficient Antialiasing Technique", 1991, with that correction). */
#pragma once

#include "base/image.h"
#include "optics/viewport.h"

enum { CANVAS_BORDER = 2 };

/* An image with a border of spare points all round, so that the inner loop checks nothing. */
Image canvas_create(Arena *arena, int width, int height);

/* From and to are in the plane. A point gains `color` for each unit of length there. */
void stroke(const Image *canvas, const Mapping *mapping, Xy from, Xy to, Rgb color);

/* A line of that colour at any scale. It is two pixels wide, or a cell would show it only here and there. */
void stroke_bold(const Image *canvas, const Mapping *mapping, Xy from, Xy to, Rgb color);
