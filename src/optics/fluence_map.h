/* Adds up the paths of rays. A pixel's value is the fluence there: power for each unit of length across. So a picture
 * is as bright at any size. Each thread draws on a canvas of its own. Nothing allocates after fluence_map_init. */
#pragma once

#include "base/accumulator.h"
#include "base/pool.h"
#include "optics/optical_system.h"
#include "optics/stroke.h"

enum { FLUENCE_MAX_CANVASES = 16 };

typedef struct FluenceMap {
    Accumulator mean; /* of the light that one ray leaves in each pixel */
    Image canvases[FLUENCE_MAX_CANVASES];
    size_t canvas_count;
    bool is_repeatable;
    Mapping mapping;
    uint64_t rays;
} FluenceMap;

/* With 0 for `threads`, the picture depends on the number of rays alone, and no deadline is kept. If memory runs out,
 * the arena says so. */
void fluence_map_init(FluenceMap *fluence, int width, int height, unsigned threads, Arena *arena);

static inline void fluence_map_restart(FluenceMap *fluence, Mapping mapping) {
    fluence->mapping = mapping;
    fluence->rays = 0;
}

/* Adds that many rays, or fewer once it is past that time by clock_now_s. Returns how many. */
size_t fluence_map_accumulate(FluenceMap *fluence, const OpticalSystem *optics, size_t rays, double deadline_s,
                              Pool *pool);

/* `gain` is 1 at an exposure of 0. */
void fluence_map_resolve(const FluenceMap *fluence, const OpticalSystem *optics, float gain, bool tone_mapped,
                         const Image *picture, Pool *pool);
