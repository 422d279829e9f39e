#include "optics/guides.h"

enum { LINES_A_SQUARE = 5, MOST_TICKS = 1000, MOST_LINES = 1000, CLOSEST_DOTS_PX = 16 };

static const Rgb GRID_DOT = {0.03F, 0.04F, 0.055F, 0};
static const Rgb GRID_LINE = {0.01F, 0.014F, 0.024F, 0};
static const Rgb FOCUS_COLOR = {0.8F, 0.12F, 0.55F, 0};

void guides_draw_grid(double spacing, const Mapping *mapping, const Image *picture) {
    const Xy low = mapping_to_plane(mapping, (Xy){0, picture->height});
    const Xy high = mapping_to_plane(mapping, (Xy){picture->width, 0});
    const Xy first = {ceil(low.x / spacing), ceil(low.y / spacing)};
    const int columns = (int)min_d((high.x - low.x) / spacing + 1, MOST_LINES);
    const int rows = (int)min_d((high.y - low.y) / spacing + 1, MOST_LINES);
    const Xy dot = {1 / mapping->scale.x, 0};
    for (int column = 0; column < columns; column++) {
        const double x = (first.x + column) * spacing;
        const bool is_line = fmod(first.x + column, LINES_A_SQUARE) == 0;
        if (is_line)
            stroke_bold(picture, mapping, (Xy){x, low.y}, (Xy){x, high.y}, GRID_LINE);
        for (int row = 0; row < rows && spacing * mapping->scale.x > CLOSEST_DOTS_PX - 0.01; row++) {
            const Xy crossing = {x, (first.y + row) * spacing};
            stroke_bold(picture, mapping, xy_sub(crossing, dot), xy_along(crossing, dot, 1), GRID_DOT);
        }
    }
    for (int row = 0; row < rows; row++) {
        const double y = (first.y + row) * spacing;
        if (fmod(first.y + row, LINES_A_SQUARE) == 0)
            stroke_bold(picture, mapping, (Xy){low.x, y}, (Xy){high.x, y}, GRID_LINE);
    }
}

void guides_draw_foci(Foci foci, const Mapping *mapping, const Image *picture) {
    const double arm = 1.3 * mapping_marker(mapping);
    for (size_t i = 0; i < 2 * foci.count; i++) {
        const Xy diagonal = {1, i % 2 ? 1 : -1};
        stroke_bold(picture, mapping, xy_along(foci.points[i / 2], diagonal, -arm),
                    xy_along(foci.points[i / 2], diagonal, arm), FOCUS_COLOR);
    }
}

void guides_draw_ticks(const Optic *ruler, double spacing, const Mapping *mapping, const Image *picture) {
    const Xy from = xy_of(ruler->points[0]);
    const double length = xy_length(xy_sub(xy_of(ruler->points[1]), from));
    const Xy along = xy_scale(xy_sub(xy_of(ruler->points[1]), from), 1 / length);
    const int count = (int)min_d(ceil(length / spacing - 1e-3), MOST_TICKS);
    for (int tick = 0; tick <= count; tick++) {
        const Xy place = xy_along(from, along, tick == count ? length : tick * spacing);
        const double size = mapping_marker(mapping) * (tick == count || tick % LINES_A_SQUARE == 0 ? 1.6 : 0.8);
        stroke_bold(picture, mapping, place, xy_along(place, xy_left(along), -size), RULER_COLOR);
    }
}
