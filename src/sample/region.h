/* Regions, and the tree that they form in a tile.
 *
 * A region is always split across its longer side, and a square across its width, so its level gives its size: 2x2,
 * 2x4, 4x4, 4x8 and so on up to 32x32. Number a tile's 2x2 squares along a Z curve, and a region of level n is an
 * aligned run of 2^n of them. The tree therefore needs no pointers: each square just notes its region's level. */
#pragma once

#include "sample/lattice.h"

enum {
    TILE_SQUARES = TILE_SIZE * TILE_SIZE / 4,
    TOP_LEVEL = 8,
    LEVEL_DONE = 255,    /* a 2x2 region that has been split: each of its points is traced */
    LEVEL_OUTSIDE = 254, /* of the picture */
};

/* It holds the points from (x, y) to (x + width, y + height), both ends included. */
typedef struct Region {
    int x, y, width, height;
} Region;

typedef struct RegionTree {
    uint8_t levels[TILE_SQUARES];
} RegionTree;

/* Moves bit i of five to bit 2i. */
static inline unsigned bits_spread(unsigned bits) {
    bits = (bits | bits << 4) & 0x10F;
    bits = (bits | bits << 2) & 0x133;
    return (bits | bits << 1) & 0x155;
}

static inline unsigned bits_gathered(unsigned bits) {
    bits &= 0x155;
    bits = (bits | bits >> 1) & 0x133;
    bits = (bits | bits >> 2) & 0x10F;
    return (bits | bits >> 4) & 0x1F;
}

/* The square at a point, counted from the tile's corner. */
static inline unsigned square_at(unsigned x, unsigned y) {
    return bits_spread(x / 2) << 1 | bits_spread(y / 2);
}

static inline int level_width(int level) {
    return 2 << level / 2;
}

static inline int level_height(int level) {
    return 2 << (level + 1) / 2;
}

static inline Region region_of(Point tile_origin, unsigned first_square, int level) {
    return (Region){tile_origin.x + 2 * (int)bits_gathered(first_square >> 1),
                    tile_origin.y + 2 * (int)bits_gathered(first_square), level_width(level), level_height(level)};
}

/* For walking a tree: how many squares there are from a region's first to the next region's. */
static inline unsigned squares_at_level(int level) {
    return level <= TOP_LEVEL ? 1U << level : 1;
}
