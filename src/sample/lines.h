/* Follows thin lines, which would else show only where they happen to meet a sample, and so come out dashed.
 *
 * From a place where a line is known, it samples a short section of each border that the line would cross next. The
 * sections that find it correct its direction, and let it look twice as far ahead in the next round. */
#pragma once

#include "base/pool.h"
#include "sample/tile_grid.h"

typedef struct Line Line;

typedef struct Lines {
    Line *items;
    size_t count, capacity;
} Lines;

/* If memory runs out, the arena says so. */
Lines lines_create(const TileGrid *grid, Arena *arena);

/* Starts a line from each of the tiles' leads. */
void lines_take_leads(Lines *lines, TileGrid *grid);

/* Reads the sections of the last call, drops the lines that have ended, and adds samples for the others, until there
 * are `limit` in all. */
void lines_advance(Lines *lines, TileGrid *grid, size_t limit, Pool *pool);
