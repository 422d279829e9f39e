#include "accel/kernel/chords.h"

enum { BISECTIONS = 16, MOST_NEWTON_STEPS = 16 };

/* A line from its closest point to the origin, with a direction of unit length. That keeps the numbers small and the
 * roots accurate, however far away the ray starts. */
typedef struct CenteredLine {
    Lanes3 origin, direction;
    Lanes offset, scale; /* a distance along it is `offset + distance * scale` along the ray */
} CenteredLine;

KERNEL_INLINE CenteredLine centered(Lanes3 origin, Lanes3 direction) {
    const Lanes scale = 1 / lanes_sqrt(lanes_max(lanes3_dot(direction, direction), lanes_splat(1e-37F)));
    const Lanes3 unit = lanes3_scale(direction, scale);
    const Lanes distance = -lanes3_dot(origin, unit);
    return (CenteredLine){lanes3_along(origin, unit, distance), unit, distance * scale, scale};
}

KERNEL_INLINE Chord no_chord(void) {
    return (Chord){lanes_splat(INFINITY), lanes_splat(-INFINITY)};
}

KERNEL_INLINE Chord along_ray(const CenteredLine *line, Chord chord, LaneMask exists) {
    return (Chord){lanes_select(exists, lanes_madd(chord.enter, line->scale, line->offset), no_chord().enter),
                   lanes_select(exists, lanes_madd(chord.leave, line->scale, line->offset), no_chord().leave)};
}

KERNEL_INLINE Chord chord_below_plane(Lanes3 origin, Lanes3 direction) {
    const Lanes inverse = lanes_reciprocal(direction.y);
    const Lanes crossing = -origin.y * inverse;
    const LaneMask rises = lanes_positive(inverse);
    return (Chord){lanes_select(rises, lanes_splat(-INFINITY), crossing),
                   lanes_select(rises, crossing, lanes_splat(INFINITY))};
}

/* A line that is steeper than the side stays inside from one crossing on. The other is with the cone's mirror image. */
KERNEL_INLINE Chord chord_in_cone(const CenteredLine *line, float tip) {
    const Lanes3 o = line->origin;
    const Lanes3 d = line->direction;
    const Lanes radius = (1 + tip) / 2 - (1 - tip) / 2 * o.y;
    const Lanes widening = (tip - 1) / 2 * d.y;
    const Lanes a = d.x * d.x + d.z * d.z - widening * widening;
    const Lanes b = o.x * d.x + o.z * d.z - radius * widening;
    const Lanes c = o.x * o.x + o.z * o.z - radius * radius;
    const Lanes discriminant = b * b - a * c;
    const Lanes root = lanes_sqrt(lanes_max(discriminant, lanes_splat(0)));
    const Lanes q = lanes_select(lanes_positive(b), -b - root, root - b);
    const Lanes inverse_a = lanes_reciprocal(a);
    const Lanes low = lanes_min(q * inverse_a, c * lanes_reciprocal(q));
    const Lanes high = lanes_max(q * inverse_a, c * lanes_reciprocal(q));
    const LaneMask is_steep = lanes_positive(-inverse_a);
    const LaneMask widens = lanes_positive(widening);
    const Chord side = {lanes_select(is_steep, lanes_select(widens, high, lanes_splat(-2)), low),
                        lanes_select(is_steep, lanes_select(widens, lanes_splat(2), low), high)};
    return along_ray(line, chord_overlap(side, chord_in_slab(o.y, d.y)), is_steep | lanes_positive(discriminant));
}

/* How far a coordinate lies beyond the flat middle of a rounded box, in radii, with its sign. */
KERNEL_INLINE Lanes beyond_flat(Lanes coordinate, float radius) {
    return (coordinate - lanes_max(lanes_min(coordinate, lanes_splat(1 - radius)), lanes_splat(radius - 1))) *
           (1 / radius);
}

/* The distance to a convex solid is a convex function, so Newton's method closes in from outside and never overshoots.
 * A line along which that distance has stopped falling misses. `way` is 1 to go forward, and -1 to go back. */
KERNEL_INLINE Lanes approach_rounded_box(const CenteredLine *line, Vec3 rounding, Lanes distance, float way,
                                         LaneMask *hits) {
    const Lanes tolerance = lanes_splat(0x1p-20F / min_f(rounding.x, min_f(rounding.y, rounding.z)));
    const Lanes3 speed = {line->direction.x * (way / rounding.x), line->direction.y * (way / rounding.y),
                          line->direction.z * (way / rounding.z)};
    for (int step = 0; step < MOST_NEWTON_STEPS; step++) {
        const Lanes3 p = lanes3_along(line->origin, line->direction, distance);
        const Lanes3 beyond = {beyond_flat(p.x, rounding.x), beyond_flat(p.y, rounding.y),
                               beyond_flat(p.z, rounding.z)};
        const Lanes length = lanes_sqrt(lanes3_dot(beyond, beyond));
        const Lanes closing = -lanes3_dot(beyond, speed);
        const LaneMask is_outside = lanes_below(tolerance, length - 1);
        *hits &= ~is_outside | lanes_positive(closing);
        if (!lanes_bits(*hits & is_outside))
            break;
        distance = lanes_select(*hits & is_outside, distance + way * (length - 1) * length / closing, distance);
    }
    return distance;
}

KERNEL_INLINE Chord chord_in_rounded_box(const CenteredLine *line, Vec3 rounding) {
    Chord chord = chord_in_cube(line->origin, line->direction);
    LaneMask hits = lanes_at_most(chord.enter, chord.leave);
    chord.enter = approach_rounded_box(line, rounding, chord.enter, 1, &hits);
    chord.leave = approach_rounded_box(line, rounding, chord.leave, -1, &hits);
    return along_ray(line, chord, hits);
}

/* Negative inside. Unlike the quartic, it keeps its precision round a thin tube. */
KERNEL_INLINE Lanes torus_field(const CenteredLine *line, float tube, Lanes distance) {
    const Lanes3 p = lanes3_along(line->origin, line->direction, distance);
    const Lanes outward = lanes_sqrt(lanes_madd(p.x, p.x, p.z * p.z)) - (1 - tube);
    return lanes_madd(outward, outward, lanes_madd(p.y, p.y, lanes_splat(-tube * tube)));
}

/* Closes in on both ends of a chord from a point inside it and two outside, and ends with a secant. */
static Chord torus_chord(const CenteredLine *line, float tube, Lanes before, Lanes within, Lanes after) {
    Lanes outside[2] = {before, after};
    Lanes inside[2] = {within, within};
    for (int step = 0; step < BISECTIONS; step++)
        for (int end = 0; end < 2; end++) {
            const Lanes middle = (outside[end] + inside[end]) * 0.5F;
            const LaneMask is_outside = lanes_positive(torus_field(line, tube, middle));
            outside[end] = lanes_select(is_outside, middle, outside[end]);
            inside[end] = lanes_select(is_outside, inside[end], middle);
        }
    for (int end = 0; end < 2; end++) {
        const Lanes depth = lanes_abs(torus_field(line, tube, inside[end]));
        const Lanes height = lanes_abs(torus_field(line, tube, outside[end]));
        inside[end] += (outside[end] - inside[end]) * depth / (depth + height + 1e-30F);
    }
    return (Chord){inside[0], inside[1]};
}

/* The torus's quartic has a minimum in each chord, and its derivative is t^3 + p t + q. The roots of that bracket the
 * quartic's own (Yuksel, "High-Performance Polynomial Root Finding for Graphics", 2022). */
KERNEL_INLINE Chords chords_in_torus(const CenteredLine *line, float tube) {
    const Lanes rim = lanes_splat(1.001F);
    const Lanes closest2 = lanes3_dot(line->origin, line->origin);
    Chords chords = {no_chord(), no_chord()};
    if (!lanes_bits(lanes_below(closest2, rim)))
        return chords;
    const float ring2 = square(1 - tube);
    const Lanes p = closest2 - (ring2 + tube * tube) + 2 * ring2 * line->direction.y * line->direction.y;
    const Lanes q = 2 * ring2 * line->origin.y * line->direction.y;
    const Lanes turn = lanes_sqrt(lanes_max(p * (-1.0F / 3), lanes_splat(0)));
    Lanes minima[2] = {-rim, turn};
    Lanes width = rim - turn;
    for (int step = 0; step < BISECTIONS; step++) {
        width *= 0.5F;
        for (int i = 0; i < 2; i++) {
            const Lanes t = minima[i] + width;
            minima[i] = lanes_select(lanes_positive(lanes_madd(lanes_madd(t, t, p), t, q)), minima[i], t);
        }
    }
    const Lanes crest = lanes_max(minima[0], lanes_min(minima[1], -minima[0] - minima[1]));
    const LaneMask is_one = lanes_positive(-torus_field(line, tube, crest));
    const LaneMask has_first = is_one | lanes_positive(-torus_field(line, tube, minima[0]));
    const LaneMask has_second = ~is_one & lanes_positive(-torus_field(line, tube, minima[1]));
    if (lanes_bits(has_first))
        chords.first = along_ray(
            line,
            torus_chord(line, tube, -rim, lanes_select(is_one, crest, minima[0]), lanes_select(is_one, rim, crest)),
            has_first);
    if (lanes_bits(has_second))
        chords.second = along_ray(line, torus_chord(line, tube, crest, minima[1], rim), has_second);
    return chords;
}

void chords_in_shape(const BvhInstance *instance, const Lanes3 *origin, const Lanes3 *direction, Chords *chords_out) {
    const ShapeParams params = instance->params;
    const float squeeze = instance->shape == SHAPE_TORUS ? params.tube : 1; /* which makes the tube round again */
    const CenteredLine line = centered((Lanes3){origin->x, origin->y * squeeze, origin->z},
                                       (Lanes3){direction->x, direction->y * squeeze, direction->z});
    chords_out->second = no_chord();
    switch (instance->shape) {
    case SHAPE_SPHERE: chords_out->first = chord_in_ball(*origin, *direction); break;
    case SHAPE_PLANE: chords_out->first = chord_below_plane(*origin, *direction); break;
    case SHAPE_BOX: chords_out->first = chord_in_cube(*origin, *direction); break;
    case SHAPE_CYLINDER: chords_out->first = chord_in_cylinder(*origin, *direction); break;
    case SHAPE_CONE: chords_out->first = chord_in_cone(&line, params.tip); break;
    case SHAPE_ROUNDED_BOX: chords_out->first = chord_in_rounded_box(&line, params.rounding); break;
    case SHAPE_TORUS: *chords_out = chords_in_torus(&line, params.tube); break;
    default: chords_out->first = no_chord();
    }
}
