#include "bake/layout.h"

#include <stdlib.h>

/* A rectangle of a patch, addressed as a Tile is: its column and row among the rectangles of its size. */
typedef struct Window {
    uint32_t at[2];
    uint8_t bits[2];
} Window;

typedef struct LeafCount {
    size_t leaves;
    int most_bits[2];
} LeafCount;

typedef struct StoreBuilder {
    const Tiling *tiling;
    LightStore *store;
    uint32_t *divides; /* for each walled tile */
} StoreBuilder;

/* Descends the tile tree for as long as the window lies within one child. */
static const Tile *narrow(const Tiling *tiling, const Tile *tile, Window window) {
    while (tile->kind == TILE_SPLIT && tile->bits[tile->axis] < window.bits[tile->axis]) {
        const int below = window.bits[tile->axis] - tile->bits[tile->axis] - 1;
        tile = &tiling->tiles.items[tile->children + (window.at[tile->axis] >> below & 1)];
    }
    return tile;
}

static void count_leaves(const Tiling *tiling, const Tile *tile, Window window, LeafCount *counts) {
    tile = narrow(tiling, tile, window);
    for (uint32_t half = 0; half < 2 && tile->kind == TILE_SPLIT; half++)
        count_leaves(tiling, &tiling->tiles.items[tile->children + half], window, counts);
    counts->leaves += tile->kind != TILE_SPLIT;
    for (int axis = 0; axis < 2; axis++)
        counts->most_bits[axis] = max_i(counts->most_bits[axis], tile->bits[axis]);
}

static StoreCell cell_of_leaf(const StoreBuilder *layout, const Tile *tile) {
    StoreCell cell = {.kind = tile->kind == TILE_EMPTY ? STORE_EMPTY : STORE_SMOOTH,
                      .bits = {tile->bits[0], tile->bits[1]},
                      .apex = tile->patch.apex};
    if (tile->kind == TILE_WALLED) {
        cell.kind = STORE_OCCLUDED;
        cell.at[0] = layout->divides[tile - layout->tiling->tiles.items];
    } else {
        memcpy(cell.at, tile->sites, sizeof cell.at);
    }
    return cell;
}

/* A grid has about as many cells as there are leaves under it, so that a few of them reach any leaf. */
static bool fill_cell(const StoreBuilder *layout, size_t index, const Tile *tile, Window window) {
    LightStore *store = layout->store;
    tile = narrow(layout->tiling, tile, window);
    if (tile->kind != TILE_SPLIT) {
        store->cells.items[index] = cell_of_leaf(layout, tile);
        return true;
    }
    LeafCount counts = {0};
    count_leaves(layout->tiling, tile, window, &counts);
    uint32_t more[2] = {tile->axis == 0, tile->axis == 1};
    while ((size_t)2 << (more[0] + more[1]) <= counts.leaves) {
        const int left[2] = {counts.most_bits[0] - window.bits[0] - (int)more[0],
                             counts.most_bits[1] - window.bits[1] - (int)more[1]};
        if (max_i(left[0], left[1]) <= 0)
            break;
        more[left[1] > left[0]]++;
    }
    const size_t first = store->cells.count;
    const uint32_t count = 1U << (more[0] + more[1]);
    Window inner = {.bits = {(uint8_t)(window.bits[0] + more[0]), (uint8_t)(window.bits[1] + more[1])}};
    store->cells.items[index] =
        (StoreCell){{(uint32_t)first, more[0], more[1]}, STORE_GRID, {inner.bits[0], inner.bits[1]}, tile->patch.apex};
    bool ok = ARRAY_RESIZE(store->cells, first + count);
    for (uint32_t i = 0; ok && i < count; i++) {
        inner.at[0] = window.at[0] << more[0] | (i & ((1U << more[0]) - 1));
        inner.at[1] = window.at[1] << more[1] | i >> more[0];
        ok = fill_cell(layout, first + i, tile, inner);
    }
    return ok;
}

static bool add_divides(const StoreBuilder *layout) {
    const Tiling *tiling = layout->tiling;
    for (size_t index = 0; index < tiling->tiles.count; index++) {
        const Tile *tile = &tiling->tiles.items[index];
        if (tile->kind != TILE_WALLED)
            continue;
        OccludedCell divide;
        for (int i = 0; i < 4; i++) {
            divide.sites[i] = tile->sites[i];
            divide.origins[i] = tiling->sites.items[tile->sites[i]].origin;
        }
        layout->divides[index] = (uint32_t)layout->store->divides.count;
        if (!ARRAY_PUSH(layout->store->divides, divide))
            return false;
    }
    return true;
}

LightStore *layout_store(const Tiling *tiling) {
    LightStore *store = calloc(1, sizeof *store);
    const StoreBuilder layout = {tiling, store, calloc(tiling->tiles.count + 1, sizeof(uint32_t))};
    bool ok = store && layout.divides && ARRAY_RESIZE(store->first_cell, tiling->first_root.count) &&
              ARRAY_RESIZE(store->cells, tiling->root_count) && ARRAY_RESIZE(store->lights, tiling->sites.count) &&
              add_divides(&layout) && layout_light(tiling, store);
    for (size_t i = 0; ok && i < tiling->first_root.count; i++)
        store->first_cell.items[i] = tiling->first_root.items[i];
    for (size_t root = 0; ok && root < tiling->root_count; root++)
        ok = fill_cell(&layout, root, &tiling->tiles.items[root], (Window){0});
    free(layout.divides);
    if (!ok) {
        light_store_free(store);
        return NULL;
    }
    store->focus = tiling->focus;
    return store;
}

typedef enum Standing { SITE_FREE, SITE_HANGING, SITE_BY_WALL } Standing;

static void mark_hanging(const Tiling *tiling, uint32_t from, uint32_t to, uint8_t *standings) {
    const uint32_t middle = from == to ? NO_SITE : tiling_midpoint(tiling, from, to);
    if (middle == NO_SITE || standings[middle] != SITE_FREE)
        return;
    standings[middle] = SITE_HANGING;
    mark_hanging(tiling, from, middle, standings);
    mark_hanging(tiling, middle, to, standings);
}

/* A site in the middle of a larger tile's edge has to agree with that edge, or there would be a seam. */
bool layout_light(const Tiling *tiling, LightStore *store) {
    uint8_t *standings = calloc(tiling->sites.count + 1, 1);
    if (!standings)
        return false;
    const Tile *tiles = tiling->tiles.items;
    for (size_t index = 0; index < tiling->tiles.count; index++)
        for (int i = 0; i < 4 && tiles[index].kind == TILE_WALLED; i++)
            standings[tiles[index].sites[i]] = SITE_BY_WALL;
    for (size_t index = 0; index < tiling->tiles.count; index++)
        for (int i = 0; i < 4 && tiles[index].kind == TILE_OPEN; i++) {
            const Edge edge = tile_edge(&tiles[index], i / 2, i % 2);
            mark_hanging(tiling, edge.from, edge.to, standings);
        }
    Rgb *lights = store->lights.items;
    Rgb sum = {0}; /* with the weights in its fourth lane */
    for (size_t i = 0; i < tiling->sites.count; i++) {
        const Site *site = &tiling->sites.items[i];
        lights[i] =
            standings[i] == SITE_HANGING ? (lights[site->parents[0]] + lights[site->parents[1]]) / 2 : site_light(site);
        lights[i][3] = 0;
        if (float4_max3(site->bounced) > 0)
            sum +=
                (Rgb){site->bounced[0], site->bounced[1], site->bounced[2], 1} * (site->area / square(site->spacing));
    }
    store->ambient = sum[3] > 0 ? rgb(sum[0], sum[1], sum[2]) / sum[3] : rgb_grey(0);
    free(standings);
    return true;
}
