#include "optics/stroke.h"

Image canvas_create(Arena *arena, int width, int height) {
    const size_t stride =
        (size_t)(width + 2 * CANVAS_BORDER) | 1; /* odd, or a column would crowd into few cache sets */
    Rgb *pixels = ARENA_ARRAY(arena, Rgb, stride * (size_t)(height + 2 * CANVAS_BORDER));
    return (Image){width, height, stride, pixels ? pixels + CANVAS_BORDER * (stride + 1) : NULL};
}

/* Liang and Barsky, 1984. It narrows the shares of the way at which the line enters and leaves. */
static void clip(double from, double step, double size, Xy *shares) {
    if (step == 0) {
        shares->y = from >= 0 && from <= size ? shares->y : -1;
        return;
    }
    const double low = -from / step;
    const double high = (size - from) / step;
    *shares = (Xy){max_d(shares->x, min_d(low, high)), min_d(shares->y, max_d(low, high))};
}

static inline void dab(Rgb *column, ptrdiff_t across, int32_t place, Rgb color) {
    Rgb *point = column + (place >> 16) * across;
    const Rgb beyond = color * ((float)(place & 0xFFFF) * 0x1p-16F);
    point[0] += color - beyond;
    point[across] += beyond;
}

void stroke(const Image *canvas, const Mapping *mapping, Xy from, Xy to, Rgb color) {
    Xy start = mapping_to_picture(mapping, from);
    Xy step = xy_sub(mapping_to_picture(mapping, to), start);
    Xy shares = {0, 1};
    clip(start.x, step.x, canvas->width, &shares);
    clip(start.y, step.y, canvas->height, &shares);
    const bool is_steep = fabs(step.y) > fabs(step.x);
    if (is_steep) { /* from here on, X is the axis that it runs along */
        start = (Xy){start.y, start.x};
        step = (Xy){step.y, step.x};
    }
    if (!(shares.x < shares.y) || !(fabs(step.x) > 1e-9))
        return;
    const ptrdiff_t along = is_steep ? (ptrdiff_t)canvas->stride : 1;
    const ptrdiff_t across = is_steep ? 1 : (ptrdiff_t)canvas->stride;
    const Xy size = is_steep ? (Xy){canvas->height, canvas->width} : (Xy){canvas->width, canvas->height};
    const Xy low = xy_along(start, step, step.x > 0 ? shares.x : shares.y);
    const double left = max_d(low.x, 0);
    const double right = min_d(start.x + step.x * (step.x > 0 ? shares.y : shares.x), size.x);
    if (!(left < right && low.y > -0.25 && low.y < size.y + 0.25)) /* rounding, for a line from very far away */
        return;
    const int first = (int)left;
    const int last = (int)right;
    const double slope = step.y / step.x;
    /* In 16.16 fixed point, from the border's outer edge, so that it is never negative. */
    int32_t place = (int32_t)((low.y + slope * (first + 0.5 - left) - 0.5 + CANVAS_BORDER) * 0x1p16);
    const int32_t rise = (int32_t)(slope * 0x1p16);
    Rgb *column = canvas->pixels + first * along - CANVAS_BORDER * across;
    color *= (float)(xy_length(xy_sub(to, from)) / fabs(step.x));
    dab(column, across, place, color * (float)(min_d(right, first + 1) - left));
    for (int x = first + 1; x < last; x++)
        dab(column += along, across, place += rise, color);
    if (last > first)
        dab(column + along, across, place + rise, color * (float)(right - last));
}

void stroke_bold(const Image *canvas, const Mapping *mapping, Xy from, Xy to, Rgb color) {
    const Xy aside =
        xy_scale(xy_left(xy_sub(to, from)), 0.5 / mapping->scale.x / max_d(xy_length(xy_sub(to, from)), 1e-30));
    for (int side = -1; side <= 1; side += 2)
        stroke(canvas, mapping, xy_along(from, aside, side), xy_along(to, aside, side),
               color * (float)mapping->scale.x);
}
