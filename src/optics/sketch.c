#include "optics/sketch.h"

#include "optics/guides.h"

enum { ARC_PIECES = 96, PICKING_RAYS = 32, MOST_FILLED_CURVES = 400 };

static const double PICKING_REACH = 1.5; /* markers */
static const Rgb SELECTED = {1, 0.62F, 0.08F, 0};
static const Rgb GLASS_FILL = {0.006F, 0.012F, 0.02F, 0};

typedef struct OutlineCurves {
    const Curve *curves;
    size_t count;
    Curve own[4];
} OutlineCurves;

/* The outline of a lamp or a ruler is in no ray's way, so the optical system does not have it. */
static void find_outline(const Setup *setup, const OpticalSystem *optics, size_t index, double marker,
                         OutlineCurves *outline_out) {
    const Body *body = &optics->bodies.items[index];
    const Optic *optic = &setup->optics.items[index];
    outline_out->curves = body->curve_count ? &optics->curves.items[body->first_curve] : outline_out->own;
    outline_out->count = body->curve_count ? body->curve_count : outline_of(optic, marker, outline_out->own);
}

static Rgb color_for(const Optic *optic) {
    if (optic_is_emitter(optic))
        return rgb(0.34F, 0.3F, 0.2F);
    if (optic->kind == OPTIC_DETECTOR || optic->kind == OPTIC_RULER)
        return optic->kind == OPTIC_DETECTOR ? DETECTOR_COLOR : RULER_COLOR;
    const Rgb clear = optic_is_solid(optic) ? rgb(0.1F, 0.2F, 0.3F) : rgb(0.1F, 0.14F, 0.16F);
    const Rgb shiny =
        float4_lerp(rgb(0.42F, 0.45F, 0.5F), rgb(0.26F, 0.2F, 0.13F), saturate(4 * optic->values[FIELD_ROUGHNESS]));
    return float4_lerp(float4_lerp(clear, shiny, optic->values[FIELD_REFLECT]), rgb(0.16F, 0.05F, 0.05F),
                       square(optic->values[FIELD_ABSORB]));
}

static void draw_curve(const Image *picture, const Mapping *mapping, const Curve *curve, Rgb color) {
    const double span = curve->radius > 0 ? 2 * acos(curve->cosine) : 0;
    const int pieces = 1 + (int)min_d(span * sqrt(curve->radius * mapping->scale.x), 4 * ARC_PIECES);
    const Xy turn = xy_toward(span / pieces * (180 / M_PI));
    Xy from = curve->from;
    for (int i = 1; i <= pieces; i++) {
        const Xy to =
            i == pieces ? curve->to : xy_along(curve->center, xy_turned(xy_sub(from, curve->center), turn), 1);
        stroke_bold(picture, mapping, from, to, color);
        from = to;
    }
}

static double next_crossing(const OutlineCurves *outline, Xy origin, double beyond) {
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < outline->count; i++)
        nearest = min_d(curve_hit(&outline->curves[i], origin, (Xy){1, 0}, beyond), nearest);
    return nearest;
}

static int point_within(double place, int size) {
    return (int)min_d(max_d(place + 0.5, 0), size);
}

static void fill_solid(const Image *picture, const Mapping *mapping, const OutlineCurves *outline, Extent extent) {
    const double hair = 1e-3 / mapping->scale.x;
    const Xy top_left = mapping_to_picture(mapping, (Xy){extent.min.x - 1 / mapping->scale.x, extent.max.y});
    const int bottom = point_within(mapping_to_picture(mapping, extent.min).y, picture->height);
    for (int y = point_within(top_left.y, picture->height); y < bottom; y++) {
        const Xy origin = mapping_to_plane(mapping, (Xy){top_left.x, y + 0.5003}); /* clear of round-numbered corners */
        for (double out = 0;;) {
            const double in = next_crossing(outline, origin, out + hair);
            out = next_crossing(outline, origin, in + hair);
            if (out == HUGE_VAL)
                break;
            const int end = point_within(top_left.x + out * mapping->scale.x, picture->width);
            for (int x = point_within(top_left.x + in * mapping->scale.x, picture->width); x < end; x++)
                image_row(picture, y)[x] += GLASS_FILL;
        }
    }
}

static void draw_handle(const Image *picture, const Mapping *mapping, Xy center, double radius) {
    for (int side = 0; side < 4; side++)
        stroke_bold(picture, mapping, xy_along(center, xy_toward(90 * side), radius),
                    xy_along(center, xy_toward(90 * side + 90), radius), SELECTED);
}

void sketch_draw(const Setup *setup, const OpticalSystem *optics, Selection selection, bool only_selection,
                 const Mapping *mapping, const Image *picture) {
    const double marker = mapping_marker(mapping);
    for (size_t index = 0; index < setup->optics.count; index++) {
        const Optic *optic = &setup->optics.items[index];
        const bool is_selected = index == selection.optic;
        if (only_selection && !is_selected)
            continue;
        OutlineCurves outline;
        find_outline(setup, optics, index, marker, &outline);
        if (optic_is_solid(optic) && optics->curves.count <= MOST_FILLED_CURVES)
            fill_solid(picture, mapping, &outline, optics->bodies.items[index].extent);
        for (size_t i = 0; i < outline.count; i++)
            draw_curve(picture, mapping, &outline.curves[i], is_selected ? SELECTED * 0.7F : color_for(optic));
        for (size_t i = 0; is_selected && i < optic->point_count; i++)
            draw_handle(picture, mapping, xy_of(optic->points[i]), marker * (i + 1 == selection.point ? 1.4 : 0.5));
    }
}

static double distance_to_outline(const OutlineCurves *outline, Xy place, const Xy *directions) {
    double nearest = HUGE_VAL;
    for (size_t i = 0; i < outline->count; i++) {
        for (int ray = 0; ray < PICKING_RAYS; ray++)
            nearest = min_d(curve_hit(&outline->curves[i], place, directions[ray], -1e-12), nearest);
        nearest =
            min_d(xy_length(xy_sub(outline->curves[i].from, place)), nearest); /* a speck slips between the rays */
    }
    return nearest;
}

Selection sketch_pick(const Setup *setup, const OpticalSystem *optics, Selection present, Xy place, double marker) {
    const double reach = PICKING_REACH * marker;
    for (size_t i = 0; present.optic != NO_OPTIC && i < setup->optics.items[present.optic].point_count; i++)
        if (xy_length(xy_sub(xy_of(setup->optics.items[present.optic].points[i]), place)) < reach)
            return (Selection){present.optic, i + 1};
    Xy directions[PICKING_RAYS];
    for (int ray = 0; ray < PICKING_RAYS; ray++)
        directions[ray] = xy_toward(360.0 * ray / PICKING_RAYS);
    Selection best = {NO_OPTIC, 0};
    double best_rank = HUGE_VAL;
    for (size_t index = 0; index < setup->optics.count; index++) {
        const Body *body = &optics->bodies.items[index];
        OutlineCurves outline;
        find_outline(setup, optics, index, marker, &outline);
        const double distance = distance_to_outline(&outline, place, directions) / reach;
        const double rank = distance < 1 ? distance + !optic_is_emitter(&setup->optics.items[index])
                            : body_holds(optics, body, place) ? 2 + body_bulk(body) / (marker * marker)
                                                              : HUGE_VAL;
        best.optic = rank < best_rank ? index : best.optic;
        best_rank = min_d(rank, best_rank);
    }
    return best;
}
