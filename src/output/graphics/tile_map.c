#include "output/graphics/tile_map.h"

enum {
    /* An image that must be sent whole is a few kilobytes: one frame's worth on a slow link. */
    WHOLE_TILE_SIDE = 76,
    /* xterm keeps only so many images. With half as many strips, each can be replaced once before any is lost. */
    XTERM_IMAGES = 16,
    STRIPS = XTERM_IMAGES / 2,
    SIXEL_BAND = 6,
};

/* In squared ΔE. Cells beside sharp tiles stand out so much that they are all covered before any tile is sent again. */
static const float CELLS_ERROR = 1e3F;
static const float VISIBLE_CHANGE = 1;
static const float DRAFT_ERROR = 0.4F;
static const float GAP_ERROR = 1e5F;

/* About how much squared ΔE one level of 8-bit sRGB makes, in one channel. */
static const float ERROR_OF_A_LEVEL = 0.1F;

static int divide_up(int count, int size) {
    return (count + size - 1) / size;
}

/* A strip is a whole number of sixel bands, so that it ends where the next begins. */
static CellRect strip_shape(const TileMap *map, const GraphicsSupport *support) {
    const int widest = support->max_width > 0 ? max_i(1, support->max_width / map->cell_width) : map->columns;
    const int tallest = support->max_height > 0 ? max_i(1, support->max_height / map->cell_height) : map->rows;
    const int across = divide_up(map->columns, widest);
    int rows = divide_up(map->rows, max_i(1, STRIPS / across));
    while (rows * map->cell_height % SIXEL_BAND != 0)
        rows++;
    return (CellRect){.columns = divide_up(map->columns, across),
                      .rows = rows <= tallest ? rows : max_i(1, tallest / SIXEL_BAND) * SIXEL_BAND};
}

void tile_map_init(TileMap *map, const GraphicsSupport *support, int columns, int rows, int cell_width, int cell_height,
                   Arena *arena) {
    const GraphicsProtocol *protocol = graphics_protocol(support->mode);
    *map = (TileMap){.columns = columns,
                     .rows = rows,
                     .cell_width = cell_width,
                     .cell_height = cell_height,
                     .picture = bitmap_create(arena, columns * cell_width, rows * cell_height),
                     .sent = bitmap_create(arena, columns * cell_width, rows * cell_height),
                     .has_text = ARENA_ARRAY(arena, bool, (size_t)columns *(size_t)rows)};
    const CellRect shape = protocol->cancel ? strip_shape(map, support)
                                            : (CellRect){.columns = divide_up(WHOLE_TILE_SIDE, cell_width),
                                                         .rows = max_i(1, WHOLE_TILE_SIDE / cell_height)};
    const int covered_rows = protocol->floats || support->may_cover_last_row ? rows : rows - 1;
    map->tiles =
        ARENA_ARRAY(arena, ScreenTile, (size_t)divide_up(columns, shape.columns) * (size_t)divide_up(rows, shape.rows));
    for (int row = 0; map->tiles && row < covered_rows; row += shape.rows)
        for (int column = 0; column < columns; column += shape.columns)
            map->tiles[map->count++].cells =
                (CellRect){column, row, min_i(shape.columns, columns - column), min_i(shape.rows, covered_rows - row)};
    map->images_kept = support->mode == GRAPHICS_SIXEL && map->count < XTERM_IMAGES ? XTERM_IMAGES : SIZE_MAX;
}

static uint64_t squared_difference(const Bitmap *a, const Bitmap *b) {
    uint64_t sum = 0;
    for (int y = 0; y < a->height; y++) {
        const uint8_t *first = (const uint8_t *)bitmap_row(a, y);
        const uint8_t *second = (const uint8_t *)bitmap_row(b, y);
        int row_sum = 0;
        for (size_t i = 0; i < (size_t)a->width * sizeof(Rgba8); i++)
            row_sum += (first[i] - second[i]) * (first[i] - second[i]);
        sum += (uint64_t)row_sum;
    }
    return sum;
}

/* What glyphs cannot show: how much the picture changes over half a cell. */
static uint64_t squared_detail(const Bitmap *cell) {
    const int width = cell->width / 2;
    const int height = cell->height / 2;
    const Bitmap upper_left = bitmap_crop(cell, 0, 0, width, height);
    const Bitmap upper_right = bitmap_crop(cell, width, 0, width, height);
    const Bitmap lower_left = bitmap_crop(cell, 0, height, width, height);
    const Bitmap lower_right = bitmap_crop(cell, width, height, width, height);
    return squared_difference(&upper_left, &lower_right) + squared_difference(&upper_right, &lower_left);
}

static void measure_tile_task(void *context, size_t index) {
    const TileMap *map = context;
    ScreenTile *tile = &map->tiles[index];
    const CellRect cells = tile->cells;
    uint64_t sum = 0;
    for (int row = cells.row; row < cells.row + cells.rows; row++)
        for (int column = cells.column; column < cells.column + cells.columns; column++) {
            const Bitmap now = tile_map_crop(map, &map->picture, (CellRect){column, row, 1, 1});
            const Bitmap before = tile_map_crop(map, &map->sent, (CellRect){column, row, 1, 1});
            if (!map->has_text[row * map->columns + column])
                sum += tile->is_shown ? squared_difference(&now, &before) : squared_detail(&now);
        }
    const Bitmap pixels = tile_map_crop(map, &map->picture, cells);
    tile->error = ERROR_OF_A_LEVEL * (float)sum / (float)bitmap_area(&pixels);
}

void tile_map_measure(TileMap *map, Pool *pool) {
    pool_run(pool, map->count, measure_tile_task, map);
}

bool tile_map_set_text(TileMap *map, const CellGrid *overlay) {
    bool has_moved = false;
    for (ScreenTile *tile = map->tiles; tile < map->tiles + map->count; tile++)
        for (int row = tile->cells.row; row < tile->cells.row + tile->cells.rows; row++)
            for (int column = tile->cells.column; column < tile->cells.column + tile->cells.columns; column++) {
                bool *had_text = &map->has_text[row * map->columns + column];
                const bool has_text = overlay && grid_row(overlay, row)[column].code != CELL_UNKNOWN;
                tile->has_gaps |= tile->is_shown && *had_text && !has_text;
                tile->hides_text |= tile->is_shown && has_text && !*had_text;
                has_moved |= has_text != *had_text;
                *had_text = has_text;
            }
    return has_moved;
}

static float urgency(const TileMap *map, const ScreenTile *tile, bool is_final) {
    if (!tile->is_shown)
        return tile->error + CELLS_ERROR;
    if (tile->hides_text || tile->has_gaps)
        return tile->hides_text ? 2 * GAP_ERROR : GAP_ERROR;
    if (!is_final)
        return tile->error > VISIBLE_CHANGE ? tile->error : 0;
    const bool may_be_lost = map->images_sent - tile->serial > map->images_kept;
    return tile->error + (tile->is_draft || may_be_lost ? DRAFT_ERROR : 0);
}

ScreenTile *tile_map_worst(const TileMap *map, bool is_final) {
    ScreenTile *worst = NULL;
    float most = 0;
    for (ScreenTile *tile = map->tiles; tile < map->tiles + map->count; tile++)
        if (urgency(map, tile, is_final) > most) {
            most = urgency(map, tile, is_final);
            worst = tile;
        }
    return worst;
}

CellRect tile_map_cut_text(const TileMap *map, const Bitmap *bitmap, CellRect cells) {
    const int width = bitmap->width / map->columns;
    const int height = bitmap->height / map->rows;
    int left = map->columns;
    int top = map->rows;
    int right = 0;
    int bottom = 0;
    for (int row = cells.row; row < cells.row + cells.rows; row++)
        for (int column = cells.column; column < cells.column + cells.columns; column++) {
            if (map->has_text[row * map->columns + column]) {
                const Bitmap cell = bitmap_crop(bitmap, column * width, row * height, width, height);
                bitmap_clear(&cell);
                continue;
            }
            left = min_i(left, column);
            top = min_i(top, row);
            right = max_i(right, column + 1);
            bottom = row + 1;
        }
    return right > 0 ? (CellRect){left, top, right - left, bottom - top} : (CellRect){0};
}

CellRect tile_map_take(TileMap *map, ScreenTile *tile, bool is_draft) {
    const Bitmap from = tile_map_crop(map, &map->picture, tile->cells);
    const Bitmap to = tile_map_crop(map, &map->sent, tile->cells);
    bitmap_copy(&from, &to);
    *tile = (ScreenTile){.cells = tile->cells,
                         .serial = map->images_sent++,
                         .is_shown = true,
                         .is_draft = is_draft,
                         .uses_spare_id = !tile->uses_spare_id};
    return tile_map_cut_text(map, &map->sent, tile->cells);
}
