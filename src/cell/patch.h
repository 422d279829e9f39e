/* The points of the picture under one cell. */
#pragma once

#include "base/image.h"
#include "cell/grid.h"

typedef struct Patch {
    int column, row;
    Lab mean;
    Lab points[CELL_POINTS]; /* row by row, less the mean */
} Patch;

static inline void patch_read(const Image *picture, int column, int row, Patch *patch_out) {
    Lab sum = {0};
    for (int y = 0; y < CELL_HEIGHT; y++) {
        Lab *line = &patch_out->points[y * CELL_WIDTH];
        lab_from_rgb4(image_row(picture, row * CELL_HEIGHT + y) + column * CELL_WIDTH, line);
        sum += (line[0] + line[1]) + (line[2] + line[3]);
    }
    patch_out->column = column;
    patch_out->row = row;
    patch_out->mean = sum * (1.0F / CELL_POINTS);
    for (int point = 0; point < CELL_POINTS; point++)
        patch_out->points[point] -= patch_out->mean;
}
