/* The screen, cut into rectangles of cells that are each sent as one image, and how wrong each of them looks. It writes
 * no bytes. Nothing allocates after tile_map_init. */
#pragma once

#include "cell/grid.h"
#include "output/graphics/protocol.h"

typedef struct CellRect {
    int column, row, columns, rows;
} CellRect;

typedef struct ScreenTile {
    CellRect cells;
    float error;     /* about the mean squared ΔE between what the screen shows there and the picture */
    size_t serial;   /* how many images had been sent before this one */
    bool is_shown;   /* its pixels are on the screen */
    bool is_draft;   /* they were sent at less than the finest quality */
    bool has_gaps;   /* they leave out cells that no longer hold text */
    bool hides_text; /* they cover cells that now do */
    bool uses_spare_id;
} ScreenTile;

typedef struct TileMap {
    int columns, rows;
    int cell_width, cell_height; /* in the bitmaps */
    Bitmap picture;              /* the caller fills it in */
    Bitmap sent;                 /* the picture as it was when each tile went, and clear where there was text */
    bool *has_text;              /* for each cell */
    ScreenTile *tiles;
    size_t count;
    size_t images_sent;
    size_t images_kept; /* after so many newer ones, the terminal may forget an image */
} TileMap;

/* `cell_width` and `cell_height` are those of the bitmaps. If memory runs out, the arena says so. */
void tile_map_init(TileMap *map, const GraphicsSupport *support, int columns, int rows, int cell_width, int cell_height,
                   Arena *arena);

static inline Bitmap tile_map_crop(const TileMap *map, const Bitmap *bitmap, CellRect cells) {
    return bitmap_crop(bitmap, cells.column * map->cell_width, cells.row * map->cell_height,
                       cells.columns * map->cell_width, cells.rows * map->cell_height);
}

/* Call after the picture has changed. */
void tile_map_measure(TileMap *map, Pool *pool);

/* `overlay` is CELL_UNKNOWN where there is no text, or NULL. Returns whether the text has moved. */
bool tile_map_set_text(TileMap *map, const CellGrid *overlay);

/* The tile most worth sending, or NULL. Until the picture `is_final`, small changes are left for later. */
ScreenTile *tile_map_worst(const TileMap *map, bool is_final);

/* Counts the tile as sent, and returns the cells of `sent` to encode, which may be none. */
CellRect tile_map_take(TileMap *map, ScreenTile *tile, bool is_draft);

/* Makes the pixels of each cell with text clear, and returns the least rectangle that holds the other cells. The bitmap
 * has a whole number of pixels for each of the map's cells. */
CellRect tile_map_cut_text(const TileMap *map, const Bitmap *bitmap, CellRect cells);
