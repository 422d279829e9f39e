#include "sample/tile_grid.h"

void tile_grid_init(TileGrid *grid, int width, int height, Arena *arena) {
    const size_t across = groups_of((size_t)width, TILE_SIZE);
    const size_t count = across * groups_of((size_t)height, TILE_SIZE);
    *grid = (TileGrid){.tiles = ARENA_ARRAY(arena, SampleTile, count),
                       .across = across,
                       .count = count,
                       .width = width,
                       .height = height,
                       .points = ARENA_ARRAY(arena, Point, count * TILE_PIXELS)};
}

/* Not at the grid's start, so that a picture that is never subdivided touches none of the tiles' memory. */
void tile_grid_place(const TileGrid *grid, SampleTile *tile) {
    tile->origin = tile_grid_origin(grid, (size_t)(tile - grid->tiles));
    tile->width = min_i(TILE_SIZE, grid->width - tile->origin.x);
    tile->height = min_i(TILE_SIZE, grid->height - tile->origin.y);
}

void tile_grid_add_sample(TileGrid *grid, Point point) {
    for (int row = (point.y - 1) / TILE_SIZE; row <= point.y / TILE_SIZE; row++)
        for (int column = (point.x - 1) / TILE_SIZE; column <= point.x / TILE_SIZE; column++) {
            const size_t index = (size_t)row * grid->across + (size_t)column;
            if ((size_t)column >= grid->across || index >= grid->count)
                continue;
            SampleTile *tile = &grid->tiles[index];
            const Offset at = {(uint8_t)(point.x - column * TILE_SIZE), (uint8_t)(point.y - row * TILE_SIZE)};
            tile->samples[tile->sample_count++] = (TileSample){at, (uint32_t)grid->sample_count};
            tile_bits_add(&tile->traced, at.x, at.y);
        }
    grid->points[grid->sample_count++] = point;
}

void tile_grid_add_requests(TileGrid *grid, size_t limit) {
    for (SampleTile *tile = grid->tiles; tile < grid->tiles + grid->count; tile++)
        for (size_t i = 0; i < tile->request_count && grid->sample_count < limit; i++) {
            const Offset at = tile->requests[i];
            const Point point = {(uint16_t)(tile->origin.x + at.x), (uint16_t)(tile->origin.y + at.y)};
            if (tile_bits_have(&tile->traced, at.x, at.y))
                continue;
            if (at.x % TILE_SIZE == 0 || at.y % TILE_SIZE == 0) {
                tile_grid_add_sample(grid, point);
                continue;
            }
            tile->samples[tile->sample_count++] = (TileSample){at, (uint32_t)grid->sample_count};
            tile_bits_add(&tile->traced, at.x, at.y);
            grid->points[grid->sample_count++] = point;
        }
}
