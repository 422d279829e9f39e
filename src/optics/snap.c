#include "optics/snap.h"

#include "optics/paraxial.h"
#include "optics/transform.h"

enum { FEWEST_GRID_LINES = 8, MOST_GRID_LINES = 60, MOST_OPTICS_SNAPPED_TO = 256 };

double grid_spacing(const Setup *setup, double view_width) {
    const double own = (double)setup_settings(setup)[FIELD_GRID];
    const double unit = own > 0 ? own : 0.1;
    if (view_width >= unit * FEWEST_GRID_LINES && view_width <= unit * MOST_GRID_LINES)
        return unit;
    const double least = view_width / MOST_GRID_LINES / unit;
    const double decade = grain_below(least);
    return unit * decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

Xy selection_anchor(const Optic *optic, Selection selection) {
    return selection.point ? xy_of(optic->points[selection.point - 1]) : optic_center(optic);
}

static void prefer_nearer(Xy candidate, Xy place, double *reach, Xy *best) {
    const double distance = xy_length(xy_sub(candidate, place));
    *best = distance < *reach ? candidate : *best;
    *reach = min_d(distance, *reach);
}

Xy grid_nearest_point(Xy place, double spacing) {
    return (Xy){round(place.x / spacing) * spacing, round(place.y / spacing) * spacing};
}

Xy snap_place(const Setup *setup, const OpticalSystem *optics, Selection moved, Xy place, Snapping snapping) {
    Xy best = grid_nearest_point(place, snapping.spacing);
    const bool is_ruler_end = moved.point && setup->optics.items[moved.optic].kind == OPTIC_RULER;
    for (size_t i = 0; i < min_size(setup->optics.count, MOST_OPTICS_SNAPPED_TO); i++) {
        if (i == moved.optic || setup->optics.items[i].kind == OPTIC_SETTINGS)
            continue;
        const Foci foci = foci_of(setup, optics, i);
        for (size_t k = 0; k < foci.count; k++)
            prefer_nearer(foci.points[k], place, &snapping.reach, &best);
        if (is_ruler_end)
            prefer_nearer(optic_center(&setup->optics.items[i]), place, &snapping.reach, &best);
    }
    return best;
}

double grid_next_line(double coordinate, double spacing, int direction) {
    const double lines = direction * coordinate / spacing;
    return direction * (floor(lines + 1e-3) + 1) * spacing;
}
