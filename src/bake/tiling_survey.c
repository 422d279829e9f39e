/* Finds, for each new tile, whether a wall stands on it and what area each of its sites represents. */
#include "bake/tiling.h"

enum { MOST_RAYS_A_TILE = 8 };

/* As a share of the tile spacing. A light leak across a triangle as small as this is a fraction of a cell wide. */
static const float SMALLEST_TESTED = 1.0F / 8;

static bool is_too_small(const Tiling *tiling, const Tile *tile) {
    return tile->bits[0] + tile->bits[1] == 0 &&
           tiling_length(tiling, tile, 0) < SMALLEST_TESTED * tiling->sites.items[tile->sites[0]].spacing;
}

/* A wall stands on a tile if some corner cannot be seen from the middle, or from the next corner. The rays are lifted,
 * or a curved surface would block them itself. */
static void add_sight_lines(const Tiling *tiling, const Tile *tile, RayBatch *batch) {
    const Site *sites = tiling->sites.items;
    const Surface middle =
        patch_surface(tiling->world, tile->patch, tile_place(tile, (Vec2){0.5F, 0.5F}), tiling->focus);
    for (int i = 0; i < 4; i++) {
        ray_batch_add(batch, ray_to_site(&middle, sites[tile->sites[i]].origin));
        const Edge edge = tile_edge(tile, i / 2, i % 2);
        const Vec3 from = sites[edge.from].origin;
        if (edge.from != edge.to && middle.curvature == 0 && sites[edge.from].normal == sites[edge.to].normal)
            ray_batch_add(batch, (Ray){from, vec3_sub(sites[edge.to].origin, from), 1});
    }
}

static void find_walls(void *context, size_t first, size_t end) {
    const Tiling *tiling = context;
    while (first < end) {
        size_t tested[RAY_BATCH_SIZE] = {0};
        RayBatch batch;
        batch.count = 0;
        for (; first < end && batch.count + MOST_RAYS_A_TILE <= RAY_BATCH_SIZE; first++) {
            Tile *tile = &tiling->tiles.items[first];
            if (tile->kind != TILE_UNTESTED)
                continue;
            tile->kind = TILE_OPEN;
            size_t ray = batch.count;
            if (!is_too_small(tiling, tile))
                add_sight_lines(tiling, tile, &batch);
            while (ray < batch.count)
                tested[ray++] = first;
        }
        tiling->world->kernel->any(&tiling->world->tlas, &batch);
        for (size_t i = 0; i < batch.count; i++)
            if (batch.instance[i] != NO_INSTANCE)
                tiling->tiles.items[tested[i]].kind = TILE_WALLED;
    }
}

/* The integral of each corner's bilinear weight, where the density of area is itself bilinear. */
static void share_area(const Tiling *tiling, const Tile *tile) {
    Site *sites = tiling->sites.items;
    const Instance *instance = &tiling->world->instances[tile->patch.instance];
    if (instance->mesh &&
        mesh_is_cloud(instance->mesh)) { /* the balls overlap, and each shows about a third of its disc */
        sites[tile->sites[0]].area = square(instance->mesh->radii.items[tile->patch.index / 2] * instance->scale.x);
        return;
    }
    float pdf[4];
    for (int i = 0; i < 4; i++) {
        const Vec3 corner = sites[tile->sites[i]].position;
        const int across = tile->sites[i] == tile->sites[i ^ 2] ? i : i ^ 2;
        pdf[i] = vec3_length(vec3_cross(vec3_sub(sites[tile->sites[i ^ 1]].position, corner),
                                        vec3_sub(sites[tile->sites[across]].position, corner)));
    }
    for (int i = 0; i < 4; i++)
        sites[tile->sites[i]].area += (4 * pdf[i] + 2 * (pdf[i ^ 1] + pdf[i ^ 2]) + pdf[i ^ 3]) / 36;
}

bool tiling_survey(Tiling *tiling, BakeLoop *loop) {
    if (!bake_loop_run(loop, tiling->tiles.count, 4096, find_walls, tiling))
        return false;
    for (size_t i = 0; i < tiling->sites.count; i++)
        tiling->sites.items[i].area = 0;
    for (size_t i = 0; i < tiling->tiles.count; i++)
        if (tile_is_leaf(&tiling->tiles.items[i]))
            share_area(tiling, &tiling->tiles.items[i]);
    return true;
}
