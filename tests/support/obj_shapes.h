/* OBJ text for shapes whose measures are known. Each face has vertices of its own, as in an STL file. */
#pragma once

#include "base/vec.h"

typedef struct ObjText {
    char text[1 << 16];
    size_t length;
} ObjText;

/* Sets of a box's sides, which are -X, +X, -Y, +Y, -Z and +Z from the lowest bit. */
enum { NO_SIDES = 0, TOP_SIDE = 8, ALL_SIDES = 63 };

void obj_add_line(ObjText *obj, const char *line);
void obj_add_box(ObjText *obj, Vec3 min, Vec3 max, unsigned missing_sides, unsigned flipped_sides);
