/* The stretches of lines that lie inside the unit solids, a vector of lines at a time. Part of the kernel. */
#pragma once

#include "accel/kernel/intersect.h"
#include "accel/kernel/ray_stream.h"

#define chords_in_shape WITH_SET(chords_in_shape, KERNEL_SET)

/* In order along the line. Only a torus has a second. */
typedef struct Chords {
    Chord first, second;
} Chords;

/* For any shape but a quad or a mesh. A plane is the half of space below it. */
void chords_in_shape(const BvhInstance *instance, const Lanes3 *origin, const Lanes3 *direction, Chords *chords_out);

KERNEL_INLINE Lanes chords_first_hit(const Chords *chords) {
    const Lanes first = chord_first_hit(chords->first);
    return lanes_select(lanes_positive(first) & lanes_below(first, lanes_splat(INFINITY)), first,
                        chord_first_hit(chords->second));
}
