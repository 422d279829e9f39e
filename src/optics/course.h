/* One ray of one wavelength, from a lamp to its end. It is never split or dimmed: chance decides at each surface, so
 * every ray carries the same share of the power all the way. Any run of ray numbers covers the chances evenly. */
#pragma once

#include "optics/apparatus.h"

typedef enum Fate { FATE_ESCAPED, FATE_ABSORBED, FATE_OUT_OF_BOUNCES } Fate;

typedef struct Course {
    Tint tint;
    Fate fate;
    size_t count;
    Xy points[OPTICS_MAX_BOUNCES + 2]; /* the last is far away if it escaped */
} Course;

/* The apparatus must have a lamp. */
void course_trace(const Apparatus *apparatus, uint64_t number, Course *course_out);
