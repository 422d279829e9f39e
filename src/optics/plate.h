/* Adds up the courses of rays. A point's value is the fluence there: power for each unit of length across. So a picture
 * is as bright at any size. Each thread draws on a canvas of its own. Nothing allocates after plate_init. */
#pragma once

#include "base/pool.h"
#include "optics/apparatus.h"
#include "optics/stroke.h"

enum { PLATE_MAX_CANVASES = 16 };

typedef struct Plate {
    Image sum;
    Image canvases[PLATE_MAX_CANVASES];
    size_t canvas_count;
    bool is_repeatable;
    Mapping mapping;
    uint64_t rays;
} Plate;

/* With 0 for `threads`, the picture depends on the number of rays alone, and no deadline is kept. If memory runs out,
 * the arena says so. */
void plate_init(Plate *plate, int width, int height, unsigned threads, Arena *arena);

static inline void plate_restart(Plate *plate, Mapping mapping) {
    plate->mapping = mapping;
    plate->rays = 0;
}

/* Adds that many rays, or fewer once it is past that time by clock_now_s. Returns how many. */
size_t plate_expose(Plate *plate, const Apparatus *apparatus, size_t rays, double deadline_s, Pool *pool);

/* `gain` is 1 at an exposure of 0. */
void plate_develop(const Plate *plate, const Apparatus *apparatus, float gain, bool tone_mapped, const Image *picture,
                   Pool *pool);
