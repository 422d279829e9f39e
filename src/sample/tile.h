/* One tile's regions and samples. The regions are the leaves of quadtrees, in the order in which they were made. */
#pragma once

#include <stdalign.h>

#include "base/arena.h"
#include "sample/region.h"
#include "sample/settings.h"

enum {
    TILE_SIDE = TILE_SIZE + 1, /* in pixels, with the row and column that it shares with the next tiles */
    TILE_PIXELS = TILE_SIDE * TILE_SIDE,
    MAX_REGIONS = TILE_SIZE * TILE_SIZE / 4,
    NO_REGION = MAX_REGIONS, /* a spare one, which stands for all that lies outside the picture */
    MAX_NODES = MAX_REGIONS * 4 / 3,
    LEAF_NODE = 0x8000,
    MAX_LEADS = 32, /* of a round */
};

/* L*, a* + 128 and b* + 128, in quarters, ten bits each from the lowest. */
typedef uint32_t PackedLab;

enum { LAB_BITS = 10, LAB_STEPS = 4 };

typedef struct TileSample {
    Offset at;
    uint32_t index; /* among all the samples of the picture */
} TileSample;

/* A sample that may lie on a thin line, and the way that the line would go on. */
typedef struct Lead {
    Offset at;
    Vec2 step;
} Lead;

/* A bit for each pixel of a tile. */
typedef struct TileBits {
    uint64_t words[TILE_PIXELS / 64 + 1];
} TileBits;

typedef struct SampleTile {
    alignas(CACHE_LINE) Point origin;
    int width, height; /* of the part that is in the picture */
    int root_level;
    uint32_t node_count, region_count, sample_count, request_count, split_count, lead_count;
    uint32_t marked_count;                    /* the samples that its regions have been told of */
    uint64_t unweighed[MAX_REGIONS / 64 + 1]; /* a bit for each region that is new, or has new samples */
    TileBits traced;                          /* set as soon as a ray is queued */
    uint8_t ranks[MAX_REGIONS];               /* how much a ray would gain in each region; 0 for one that wants none */
    uint8_t lead_ranks[MAX_REGIONS];          /* likewise, for following its lead */
    uint16_t splits[MAX_REGIONS];             /* the regions that wait for the corners of their quarters */
    /* The roots come first, row by row. A node is LEAF_NODE plus a region, or the first of its quarters, row by row. */
    uint16_t nodes[MAX_NODES];
    Lead leads[MAX_LEADS];
    Region regions[MAX_REGIONS + 1];
    PackedLab labs[TILE_PIXELS]; /* row by row; set only where traced */
    TileSample samples[TILE_PIXELS];
    Offset requests[TILE_PIXELS + 1];
} SampleTile;

/* The index of the region that a pixel lies in, or NO_REGION. It takes no branch that depends on the pixel. */
static inline size_t tile_owner(const SampleTile *tile, unsigned x, unsigned y) {
    const int shift = tile->root_level + 1;
    size_t node = (y >> shift) * (TILE_SIZE >> shift) + (x >> shift);
    for (int level = tile->root_level; level > 0; level--) {
        const size_t entry = tile->nodes[node];
        const size_t stays = -(entry / LEAF_NODE);
        node = (node & stays) | ((entry + (y >> level & 1) * 2 + (x >> level & 1)) & ~stays);
    }
    return tile->nodes[node] - (size_t)LEAF_NODE;
}

static inline size_t tile_pixel(int x, int y) {
    return (size_t)y * TILE_SIDE + (size_t)x;
}

static inline bool tile_bits_have(const TileBits *bits, int x, int y) {
    return bits->words[tile_pixel(x, y) / 64] >> tile_pixel(x, y) % 64 & 1;
}

static inline void tile_bits_add(TileBits *bits, int x, int y) {
    bits->words[tile_pixel(x, y) / 64] |= UINT64_C(1) << tile_pixel(x, y) % 64;
}

/* Forgets every sample, and covers the tile with regions of one level. */
void tile_start(SampleTile *tile, int level);

/* Takes in the samples that have been traced since the last call: splits the regions that waited for them, and adds
 * them to the borders that they lie on. `labs` is by TileSample's index. */
void tile_take_samples(SampleTile *tile, const PackedLab *labs, bool has_stencils);

/* Starts to fetch what a round reads first. A picture's tiles do not fit in the nearer caches. */
void tile_prefetch(const SampleTile *tile);

/* Of a pixel that is traced. */
Lab tile_lab(const SampleTile *tile, int x, int y);

/* The mean squared ΔE between a region's inner samples and the ramp between its corners. */
float tile_inner_variance(const SampleTile *tile, const Region *region);
