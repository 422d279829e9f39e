/* A region is a square of the picture, from 2 to 32 pixels wide, whose corners are traced. It shares its border with
 * its neighbours, and is judged and filled from the samples on that border. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    TILE_SIZE = 64,
    TOP_LEVEL = 4,
    MAX_REGION_SIZE = 2 << TOP_LEVEL,
    SIDES = 4,
    DIRECTIONS = 32, /* of lines, over half a turn */
    NO_DIRECTION = DIRECTIONS,
};

/* A pixel, from the corner of a tile or a region. */
typedef struct Offset {
    uint8_t x, y;
} Offset;

/* The border runs clockwise from the top left corner. A side starts at a corner, and has a bit for each pixel. */
typedef struct Region {
    uint32_t samples[SIDES];
    uint32_t wanted[SIDES]; /* the border pixels that are best traced next */
    Offset corner;          /* in its tile */
    uint16_t node;          /* in its tile's quadtrees */
    uint8_t level;
    uint8_t direction; /* along which its border's colours vary least */
    uint8_t coherence; /* from 0 to 255: how well that direction explains them */
    uint8_t trend;     /* the last direction that was clear, here or in a parent; or NO_DIRECTION */
    uint8_t lead;      /* the place on the border of a sample that may lie on a thin line */
    uint8_t cost;      /* in rays, of its next step */
    bool wants_split;
    bool has_inner_samples;
} Region;

static inline void region_prefetch(const Region *region) {
    __builtin_prefetch(region);
    __builtin_prefetch(&region->has_inner_samples); /* which may be in the next cache line */
}

static inline int level_size(int level) {
    return 2 << level;
}

/* From the corner, for a place on the border. Places count pixels, and wrap round. */
static inline Offset border_offset(int level, int place) {
    const int size = level_size(level);
    const int along = place & (size - 1);
    const int side = place >> (level + 1) & (SIDES - 1);
    const int x = (along & (side % 2 - 1)) | size * (side % 2); /* on the top or the right; then turned half round */
    const int y = along & -(side % 2);
    const int turned = -(side / 2);
    return (Offset){(uint8_t)(x + (turned & (size - 2 * x))), (uint8_t)(y + (turned & (size - 2 * y)))};
}

/* Its samples all lie on a grid that cuts each side into 2 to the power of this many parts. */
static inline int region_fineness(const Region *region) {
    const uint32_t any = region->samples[0] | region->samples[1] | region->samples[2] | region->samples[3];
    const int grid = ((any & 0xAAAAAAAA) == 0) + ((any & 0xEEEEEEEE) == 0) + ((any & 0xFEFEFEFE) == 0) +
                     ((any & 0xFFFEFFFE) == 0) + (any == 1);
    return region->level + 1 > grid ? region->level + 1 - grid : 0;
}

/* Along one axis of a region, from a place in it to the side that lies ahead. */
static inline float steps_to_side(float from, float step, float size) {
    return step > 0 ? (size - from) / step : step < 0 ? -from / step : INFINITY;
}
