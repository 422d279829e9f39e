/* All the tiles of a picture, and the list of its samples. Here pixels count from the picture's corner. */
#pragma once

#include "sample/tile.h"

typedef struct TileGrid {
    SampleTile *tiles; /* row by row */
    size_t across, count;
    int width, height; /* of the picture */
    Point *points;     /* of the samples, in the order of their rays */
    size_t sample_count;
} TileGrid;

/* If memory runs out, the arena says so. */
void tile_grid_init(TileGrid *grid, int width, int height, Arena *arena);

static inline Point tile_grid_origin(const TileGrid *grid, size_t index) {
    return (Point){(uint16_t)(index % grid->across * TILE_SIZE), (uint16_t)(index / grid->across * TILE_SIZE)};
}

/* Tells one of the tiles which part of the picture it has. */
void tile_grid_place(const TileGrid *grid, SampleTile *tile);

/* The tile that a pixel lies in, or NULL. */
static inline const SampleTile *tile_grid_find(const TileGrid *grid, int x, int y) {
    const size_t index = (size_t)y / TILE_SIZE * grid->across + (size_t)x / TILE_SIZE;
    return x < 0 || y < 0 || (size_t)x / TILE_SIZE >= grid->across || index >= grid->count ? NULL : &grid->tiles[index];
}

/* The region of that tile that it lies in, or NULL. */
static inline const Region *tile_region_at(const SampleTile *tile, int x, int y) {
    const size_t owner = tile ? tile_owner(tile, (unsigned)x % TILE_SIZE, (unsigned)y % TILE_SIZE) : NO_REGION;
    return owner == NO_REGION ? NULL : &tile->regions[owner];
}

/* Makes a sample of a pixel that is not one yet, and gives it to each tile that it lies in or on. */
void tile_grid_add_sample(TileGrid *grid, Point point);

/* Makes samples of the tiles' requests, in their order, until there are `limit` in all. */
void tile_grid_add_requests(TileGrid *grid, size_t limit);
