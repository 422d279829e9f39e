/* A picture that is made of small pictures. */
#pragma once

#include "base/color.h"
#include "base/vec.h"

enum { THUMBNAIL_WIDTH = 256, THUMBNAIL_HEIGHT = 160 };

typedef struct ThumbnailPixels {
    Srgb8 rows[THUMBNAIL_HEIGHT][THUMBNAIL_WIDTH];
} ThumbnailPixels;

/* Its corners run from 0 to 1 across the picture and down it. */
typedef struct SheetTile {
    Vec2 min, max;
    const ThumbnailPixels *pixels; /* NULL leaves it blank */
} SheetTile;

typedef struct SheetView {
    const SheetTile *tiles; /* which do not overlap */
    size_t count;
} SheetView;
