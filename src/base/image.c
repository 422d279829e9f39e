#include "base/image.h"

Image image_create(Arena *arena, int width, int height) {
    return (Image){width, height, (size_t)width, ARENA_ARRAY(arena, Rgb, (size_t)width * (size_t)height)};
}

double image_mean_distance2(const Image *a, const Image *b) {
    double sum = 0;
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++)
            sum += (double)lab_distance2(lab_from_rgb(image_row(a, y)[x]), lab_from_rgb(image_row(b, y)[x]));
    return sum / (double)image_area(a);
}
