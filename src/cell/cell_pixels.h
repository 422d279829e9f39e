/* The points of the picture under one cell. */
#pragma once

#include "base/image.h"
#include "cell/grid.h"

typedef struct CellPixels {
    int column, row;
    Lab mean;
    Lab points[CELL_POINTS]; /* row by row, less the mean */
} CellPixels;

static inline void cell_pixels_read(const Image *picture, int column, int row, CellPixels *pixels_out) {
    Lab sum = {0};
    for (int y = 0; y < CELL_HEIGHT; y++) {
        Lab *line = &pixels_out->points[y * CELL_WIDTH];
        lab_from_rgb4(image_row(picture, row * CELL_HEIGHT + y) + column * CELL_WIDTH, line);
        sum += (line[0] + line[1]) + (line[2] + line[3]);
    }
    pixels_out->column = column;
    pixels_out->row = row;
    pixels_out->mean = sum * (1.0F / CELL_POINTS);
    for (int point = 0; point < CELL_POINTS; point++)
        pixels_out->points[point] -= pixels_out->mean;
}
