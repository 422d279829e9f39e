#include "optics/curve.h"

/* Pieces overlap by this share, so that no ray slips between two. */
static const double OVERLAP = 1e-9;

/* In diameters. A face of a larger radius is taken as flat. */
static const double FLAT_RADIUS = 1e4;

double curve_hit(const Curve *curve, Xy origin, Xy direction, double nearest) {
    if (curve->radius == 0) {
        const Xy side = xy_sub(curve->to, curve->from);
        const Xy offset = xy_sub(curve->from, origin);
        const double inverse = 1 / xy_cross(direction, side);
        const double distance = xy_cross(offset, side) * inverse;
        return distance > nearest && fabs(xy_cross(offset, direction) * inverse - 0.5) <= 0.5 + OVERLAP ? distance
                                                                                                        : HUGE_VAL;
    }
    const Xy offset = xy_sub(origin, curve->center);
    const double miss = xy_cross(offset, direction);
    const double half2 = (curve->radius - miss) * (curve->radius + miss);
    for (int side = -1; side <= 1 && half2 > 0; side += 2) {
        const double distance = side * sqrt(half2) - xy_dot(offset, direction);
        if (distance > nearest &&
            xy_dot(xy_along(offset, direction, distance), curve->middle) >= curve->radius * (curve->cosine - 1e-14))
            return distance;
    }
    return HUGE_VAL;
}

Xy curve_outward(const Curve *curve, Xy point) {
    const Xy right = curve->radius > 0 ? xy_sub(point, curve->center) : xy_left(xy_sub(curve->from, curve->to));
    return xy_scale(right, (double)curve->outward / xy_length(right));
}

Extent curve_extent(const Curve *curve) {
    static const Xy AXES[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    Extent extent = extent_with((Extent){curve->from, curve->from}, curve->to);
    for (size_t i = 0; i < COUNT_OF(AXES) && curve->radius > 0; i++)
        if (xy_dot(AXES[i], curve->middle) >= curve->cosine - 1e-14)
            extent = extent_with(extent, xy_along(curve->center, AXES[i], curve->radius));
    return extent;
}

void curve_turn(Curve *curve, Xy pivot, Xy turn) {
    curve->from = xy_along(pivot, xy_turned(xy_sub(curve->from, pivot), turn), 1);
    curve->to = xy_along(pivot, xy_turned(xy_sub(curve->to, pivot), turn), 1);
    curve->center = xy_along(pivot, xy_turned(xy_sub(curve->center, pivot), turn), 1);
    curve->middle = xy_turned(curve->middle, turn);
}

static Curve straight(Xy from, Xy to) {
    return (Curve){.from = from, .to = to, .outward = 1};
}

static Curve arc_of(Xy center, double radius, Xy middle, Xy half_span) {
    const Xy reach = xy_scale(middle, radius);
    return (Curve){xy_along(center, xy_turned(reach, (Xy){half_span.x, -half_span.y}), 1),
                   xy_along(center, xy_turned(reach, half_span), 1),
                   center,
                   middle,
                   radius,
                   half_span.x,
                   1,
                   0};
}

/* The face that looks along X (1) or against it (-1). */
static Curve lens_face(const Optic *lens, double facing) {
    const double half = (double)lens->values[FIELD_DIAMETER] / 2;
    const double radius = (double)lens->values[facing < 0 ? FIELD_FRONT : FIELD_BACK];
    const double vertex = facing * (double)lens->values[FIELD_THICKNESS] / 2;
    if (radius == 0 || fabs(radius) > FLAT_RADIUS * half)
        return straight((Xy){vertex, -facing * half}, (Xy){vertex, facing * half});
    const double sine = half / fabs(radius);
    Curve face = arc_of((Xy){vertex - facing * radius, 0}, fabs(radius), (Xy){copysign(1, facing * radius), 0},
                        (Xy){sqrt(1 - sine * sine), sine});
    face.outward = radius > 0 ? 1 : -1;
    return face;
}

static size_t lens_outline(const Optic *lens, Curve *curves) {
    const double half = (double)lens->values[FIELD_DIAMETER] / 2;
    curves[0] = lens_face(lens, -1);
    curves[1] = lens_face(lens, 1);
    curves[2] = straight((Xy){curves[0].from.x, -half}, (Xy){curves[1].from.x, -half});
    curves[3] = straight((Xy){curves[1].from.x, half}, (Xy){curves[0].from.x, half});
    return curves[1].from.x > curves[0].from.x ? 4 : 2;
}

static size_t loop_through(const Xy *corners, size_t count, Curve *curves) {
    for (size_t i = 0; i < count; i++)
        curves[i] = straight(corners[i], corners[(i + 1) % count]);
    return count;
}

/* About the origin, and at angle 0. */
static size_t local_outline(const Optic *optic, double marker, Curve *curves) {
    const double x = (double)optic->values[FIELD_WIDTH] / 2;
    const double y = (double)optic->values[FIELD_HEIGHT] / 2;
    const Xy flank = xy_scale(xy_toward((double)optic->values[FIELD_APEX] / 2), (double)optic->values[FIELD_SIDE]);
    const double radius = (double)optic->values[FIELD_RADIUS];
    switch (optic->kind) {
    case OPTIC_POINT:
    case OPTIC_CIRCLE:
        curves[0] = arc_of((Xy){0, 0}, optic->kind == OPTIC_POINT ? marker : radius, (Xy){1, 0}, (Xy){-1, 0});
        return 1;
    case OPTIC_ARC:
        curves[0] = arc_of((Xy){0, 0}, radius, (Xy){1, 0}, xy_toward((double)optic->values[FIELD_SPREAD] / 2));
        return 1;
    case OPTIC_CONE: return loop_through((Xy[]){{0, marker}, {-2 * marker, 0}, {0, -marker}}, 3, curves);
    case OPTIC_LASER:
    case OPTIC_BEAM:
    case OPTIC_AREA: {
        const double half = optic->kind == OPTIC_LASER ? 0.7 * marker : max_d(x, 0.7 * marker);
        const double depth = optic->kind == OPTIC_AREA ? marker : 3 * marker;
        return loop_through((Xy[]){{0, -half}, {0, half}, {-depth, half}, {-depth, -half}}, 4, curves);
    }
    case OPTIC_BOX: return loop_through((Xy[]){{-x, -y}, {x, -y}, {x, y}, {-x, y}}, 4, curves);
    case OPTIC_PRISM:
        return loop_through((Xy[]){{0, flank.x * 2 / 3}, {-flank.y, -flank.x / 3}, {flank.y, -flank.x / 3}}, 3, curves);
    case OPTIC_LENS: return lens_outline(optic, curves);
    default: return 0;
    }
}

static size_t outline_through_points(const Optic *optic, Curve *curves) {
    const size_t count = optic_kind_is_segment(optic->kind) ? 1 : optic->point_count;
    const Xy first = xy_of(optic->points[0]);
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        curves[i] = straight(xy_of(optic->points[i]), xy_of(optic->points[(i + 1) % optic->point_count]));
        area += xy_cross(xy_sub(curves[i].from, first), xy_sub(curves[i].to, first));
    }
    for (size_t i = 0; i < count; i++)
        curves[i].outward = area < 0 ? -1 : 1;
    return count;
}

size_t outline_of(const Optic *optic, double marker, Curve *curves_out) {
    if (optic->points)
        return outline_through_points(optic, curves_out);
    const Xy origin = {(double)optic->values[FIELD_X], (double)optic->values[FIELD_Y]};
    const Xy turn = xy_toward((double)optic->values[FIELD_ANGLE]);
    const size_t count = local_outline(optic, marker, curves_out);
    for (Curve *curve = curves_out; curve != END_OF(curves_out, count); curve++) {
        curve->from = xy_along(curve->from, origin, 1);
        curve->to = xy_along(curve->to, origin, 1);
        curve->center = xy_along(curve->center, origin, 1);
        curve_turn(curve, origin, turn);
    }
    return count;
}

/* A point is inside if the first curve that a ray from it meets faces away from it. */
bool outline_holds(const Curve *curves, size_t count, Xy point) {
    const Xy direction = {0.8775825618903728, 0.479425538604203}; /* along nothing that people draw */
    const Curve *first = NULL;
    double nearest = HUGE_VAL;
    for (const Curve *curve = curves; curve != END_OF(curves, count); curve++) {
        const double distance = curve_hit(curve, point, direction, 0);
        first = distance < nearest ? curve : first;
        nearest = min_d(distance, nearest);
    }
    return first && xy_dot(curve_outward(first, xy_along(point, direction, nearest)), direction) > 0;
}
