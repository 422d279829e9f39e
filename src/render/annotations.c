#include "render/annotations.h"

static const float SMALL_PICTURE_HEIGHT = 480;

void annotations_add(Annotations *annotations, Vec2 from, Vec2 to, float radius, Rgb color) {
    if (annotations->count < MOST_ANNOTATIONS && isfinite(from.x + from.y + to.x + to.y))
        annotations->items[annotations->count++] = (Annotation){color, from, to, radius};
}

bool annotations_equal(const Annotations *a, const Annotations *b) {
    bool is_equal = a->count == b->count;
    for (size_t i = 0; is_equal && i < a->count; i++) {
        const Annotation *first = &a->items[i];
        const Annotation *second = &b->items[i];
        is_equal = first->from.x == second->from.x && first->from.y == second->from.y && first->to.x == second->to.x &&
                   first->to.y == second->to.y && first->radius == second->radius &&
                   float4_max3(float4_abs(first->color - second->color)) == 0;
    }
    return is_equal;
}

/* The share of a pixel that a line covers. All three are in pixels' heights, from the line's start. */
static float coverage(Vec2 pixel, Vec2 line, float radius) {
    const float along = saturate((pixel.x * line.x + pixel.y * line.y) / (square(line.x) + square(line.y) + 1e-9F));
    return saturate(radius + 0.5F - sqrtf(square(pixel.x - along * line.x) + square(pixel.y - along * line.y)));
}

static void draw(const Annotation *mark, const Image *image, float pixel_aspect) {
    const Vec2 from = {mark->from.x * (float)image->width, mark->from.y * (float)image->height};
    const Vec2 to = {mark->to.x * (float)image->width, mark->to.y * (float)image->height};
    const Vec2 line = {(to.x - from.x) * pixel_aspect, to.y - from.y};
    const float radius = mark->radius * max_f(1, (float)image->height / SMALL_PICTURE_HEIGHT);
    const float reach = radius > 0 ? (radius + 1) * max_f(1, 1 / pixel_aspect) : 0;
    const int left = max_i(0, floor_to_int(min_f(from.x, to.x) - reach + 0.5F));
    const int right = min_i(image->width, floor_to_int(max_f(from.x, to.x) + reach + 0.5F));
    const int bottom = min_i(image->height, floor_to_int(max_f(from.y, to.y) + reach + 0.5F));
    for (int y = max_i(0, floor_to_int(min_f(from.y, to.y) - reach + 0.5F)); y < bottom; y++)
        for (int x = left; x < right; x++) {
            const Vec2 pixel = {((float)x + 0.5F - from.x) * pixel_aspect, (float)y + 0.5F - from.y};
            Rgb *color = &image_row(image, y)[x];
            *color = float4_lerp(*color, mark->color, radius > 0 ? coverage(pixel, line, radius) : 1);
        }
}

void annotations_draw(const Annotations *annotations, const Image *image, float pixel_aspect) {
    for (size_t i = 0; i < annotations->count; i++)
        draw(&annotations->items[i], image, pixel_aspect);
}
