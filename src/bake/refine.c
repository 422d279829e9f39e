#include "bake/refine.h"

#include <stdlib.h>

#include "base/sort.h"

/* The ΔE that a tile as wide as the spacing may span. A smaller one may span more, as it covers less of a picture. */
static const float CONTRAST = 2.2F;
static const float SHOWN_LEVEL = 0.3F; /* what the mean light is taken to look like */
static const float BRIGHTEST = 100;    /* far beyond white, since a hot spot lights the rest */
static const float MOST_TURN = 0.2F;   /* radians, of the normal across a tile */
static const float DARK_COARSENESS = 3;
static const float WALLED_FINENESS = 4;

typedef struct Pass {
    const Tiling *tiling;
    float level;
    bool by_light;
    size_t first; /* tiles before it are left as they are */
    float *urges; /* for each tile: over 1 to split along the first axis, and under -1 for the second */
} Pass;

float refine_level(const Tiling *tiling) {
    double sum = 0;
    double weights = 0;
    for (size_t i = 0; i < tiling->sites.count; i++) {
        const Site *site = &tiling->sites.items[i];
        const double luminance = (double)(rgb_luminance(site_light(site)) + site->live);
        const double weight = luminance > 0 ? (double)(site->area / square(site->spacing)) : 0;
        sum += weight * sqrt(luminance); /* or the wall behind a lamp would outweigh the room */
        weights += weight;
    }
    return weights > 0 ? square((float)(sum / weights)) : 0;
}

static bool is_lit(const Site *site, float level) {
    return rgb_luminance(site_light(site)) + site->live > 1e-3F * level;
}

void refine_find_dark(Tiling *tiling, float level) {
    Site *sites = tiling->sites.items;
    for (size_t i = 0; i < tiling->sites.count; i++)
        sites[i].is_dark = true;
    for (size_t index = 0; index < tiling->tiles.count; index++) {
        const Tile *tile = &tiling->tiles.items[index];
        bool has_light = false;
        for (int i = 0; i < 4 && tile_is_leaf(tile) && !has_light; i++)
            has_light = is_lit(&sites[tile->sites[i]], level);
        for (int i = 0; i < 4 && has_light; i++)
            sites[tile->sites[i]].is_dark = false;
    }
}

static float spacing_for(const Tiling *tiling, const Tile *tile) {
    Bounds box = bounds_empty();
    for (int i = 0; i < 4; i++)
        box = bounds_with_point(box, tiling->sites.items[tile->sites[i]].position);
    if (!tiling->world->instances[tile->patch.instance].mesh)
        box = bounds_with_point(
            box, patch_position(tiling->world, tile->patch, tile_place(tile, (Vec2){0.5F, 0.5F}), tiling->focus));
    return tiling_spacing_in(tiling, tile->patch.instance, box);
}

/* The shadows of suns and points are not stored, so their light counts only where it falls on the whole tile. */
static Vec2 contrast_across(const Pass *pass, const Tile *tile) {
    const Site *sites = pass->tiling->sites.items;
    float live = INFINITY;
    for (int i = 0; i < 4; i++)
        live = min_f(live, sites[tile->sites[i]].live);
    Rgb shown[4];
    for (int i = 0; i < 4; i++)
        shown[i] =
            float4_min((site_light(&sites[tile->sites[i]]) + live) * (SHOWN_LEVEL / pass->level), rgb_grey(BRIGHTEST));
    Lab labs[4];
    lab_from_rgb4(shown, labs);
    return (Vec2){sqrtf(max_f(lab_distance2(labs[0], labs[1]), lab_distance2(labs[2], labs[3]))),
                  sqrtf(max_f(lab_distance2(labs[0], labs[2]), lab_distance2(labs[1], labs[3])))};
}

/* Keeps the tiling balanced: a neighbour with four tiles along one edge would lose its detail there, as light must be
 * linear along that edge for both. */
static bool is_outdone(const Tiling *tiling, Edge edge) {
    const uint32_t middle = edge.from == edge.to ? NO_SITE : tiling_midpoint(tiling, edge.from, edge.to);
    return middle != NO_SITE && (tiling_midpoint(tiling, edge.from, middle) != NO_SITE ||
                                 tiling_midpoint(tiling, middle, edge.to) != NO_SITE);
}

static float split_priority(const Tiling *tiling, const Tile *tile, int axis, float spacing, bool is_dark,
                            float contrast) {
    const float size = tiling_length(tiling, tile, axis) / spacing;
    if (tile->bits[axis] == TILE_MAX_BITS || !(size * FINEST_DIVISION > 1.4F))
        return 0;
    float urge = size * (tile->kind == TILE_WALLED && !is_dark ? WALLED_FINENESS : 1);
    bool outdone = false;
    for (int side = 0; side < 2; side++) {
        const Edge edge = tile_edge(tile, axis, side);
        const Vec3 turn = vec3_sub(normal_unpack(tiling->sites.items[edge.from].normal),
                                   normal_unpack(tiling->sites.items[edge.to].normal));
        urge = max_f(urge, vec3_length(turn) / MOST_TURN * min_f(1, 4 * size));
        outdone |= is_outdone(tiling, edge);
    }
    urge = is_dark ? urge / DARK_COARSENESS : max_f(urge, contrast * sqrtf(size) / CONTRAST);
    return max_f(urge, outdone ? 1.5F : 0);
}

static void judge(void *context, size_t first, size_t end) {
    const Pass *pass = context;
    const Tiling *tiling = pass->tiling;
    for (size_t index = first; index < end; index++) {
        const Tile *tile = &tiling->tiles.items[pass->first + index];
        if (!tile_is_leaf(tile))
            continue;
        bool is_dark = true;
        for (int i = 0; i < 4 && pass->level > 0; i++)
            is_dark &= tiling->sites.items[tile->sites[i]].is_dark;
        const float spacing = spacing_for(tiling, tile);
        const Vec2 contrast =
            pass->by_light && !is_dark && tile->kind != TILE_WALLED ? contrast_across(pass, tile) : (Vec2){0, 0};
        const float along = split_priority(tiling, tile, 0, spacing, is_dark, contrast.x);
        const float across = split_priority(tiling, tile, 1, spacing, is_dark, contrast.y);
        pass->urges[index] = along >= across ? along : -across;
    }
}

static bool run_pass(Tiling *tiling, Pass pass, size_t most_sites, BakeLoop *loop) {
    const size_t count = tiling->tiles.count - pass.first;
    if (tiling->sites.count >= most_sites)
        return true;
    Arena scratch = {0};
    pass.urges = ARENA_ARRAY(&scratch, float, count);
    float *ranked = ARENA_ARRAY(&scratch, float, count);
    bool ok = !scratch.failed && bake_loop_run(loop, count, 4096, judge, &pass);
    size_t wishes = 0;
    for (size_t i = 0; ok && i < count; i++)
        if (fabsf(pass.urges[i]) > 1)
            ranked[wishes++] = fabsf(pass.urges[i]);
    const size_t room = most_sites - tiling->sites.count;
    if (wishes > room)
        sort_floats(ranked, wishes);
    const float least = wishes > room ? ranked[wishes - room - 1] : 1;
    for (size_t i = 0; ok && i < count; i++)
        ok = !(fabsf(pass.urges[i]) > least) || tiling_split(tiling, pass.first + i, pass.urges[i] < 0);
    arena_free(&scratch);
    return ok;
}

bool refine_by_shape(Tiling *tiling, float level, size_t most_sites, BakeLoop *loop) {
    for (size_t first = 0; first < tiling->tiles.count;) {
        const Pass pass = {tiling, level, false, first, NULL};
        first = tiling->tiles.count;
        if (!run_pass(tiling, pass, most_sites, loop))
            return false;
    }
    return true;
}

bool refine_by_light(Tiling *tiling, float level, size_t most_sites, BakeLoop *loop) {
    return run_pass(tiling, (Pass){tiling, level, true, 0, NULL}, most_sites, loop);
}
