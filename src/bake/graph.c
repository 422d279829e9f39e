#include "bake/graph.h"

#include <stdlib.h>

/* Links are listed twice: to count them, and then, once there is room, to write them. */
static void add_link(const GraphLevel *level, uint32_t from, uint32_t to) {
    if (from != to && level->links)
        level->links[--level->starts[from]] = to;
    else if (from != to)
        level->starts[from]++;
}

static void list_edges(const Tiling *tiling, const GraphLevel *level) {
    for (size_t index = 0; index < tiling->tiles.count; index++)
        for (int i = 0; i < 4 && tiling->tiles.items[index].kind == TILE_OPEN; i++) {
            const Edge edge = tile_edge(&tiling->tiles.items[index], i / 2, i % 2);
            add_link(level, edge.from, edge.to);
            add_link(level, edge.to, edge.from);
        }
}

static void list_between_clusters(const GraphLevel *fine, const GraphLevel *level) {
    for (size_t node = 0; node < fine->count; node++)
        for (uint32_t link = fine->starts[node]; link < fine->starts[node + 1]; link++)
            add_link(level, fine->clusters[node], fine->clusters[fine->links[link]]);
}

/* `clusters` is not needed yet, so it serves to remember the last node that linked to each, which finds repeated links.
 * */
static void drop_repeats(const GraphLevel *level) {
    uint32_t kept = 0;
    for (uint32_t node = 0; node < level->count; node++) {
        const uint32_t start = level->starts[node];
        level->starts[node] = kept;
        for (uint32_t link = start; link < level->starts[node + 1]; link++)
            if (level->clusters[level->links[link]] != node + 1) {
                level->clusters[level->links[link]] = node + 1;
                level->links[kept++] = level->links[link];
            }
    }
    level->starts[level->count] = kept;
}

/* A node starts a cluster with those of its neighbours that have none or, if all have one, joins a neighbour's. Returns
 * the number of clusters. */
static size_t form_clusters(const GraphLevel *level) {
    uint32_t count = 0;
    memset(level->clusters, 0xFF, level->count * sizeof *level->clusters);
    for (size_t node = 0; node < level->count; node++) {
        if (level->clusters[node] != NO_SITE || level->starts[node] == level->starts[node + 1])
            continue;
        bool founds = false;
        for (uint32_t link = level->starts[node]; link < level->starts[node + 1]; link++)
            if (level->clusters[level->links[link]] == NO_SITE) {
                level->clusters[level->links[link]] = count;
                founds = true;
            }
        level->clusters[node] = founds ? count++ : level->clusters[level->links[level->starts[node]]];
    }
    return count;
}

static bool build_level(Graph *graph, const Tiling *tiling, size_t count) {
    GraphLevel *level = &graph->levels[graph->level_count++];
    *level = (GraphLevel){count, ARENA_ARRAY(&graph->arena, uint32_t, count + 1), NULL,
                          ARENA_ARRAY(&graph->arena, uint32_t, count)};
    for (int turn = 0; turn < 2 && !graph->arena.failed; turn++) {
        if (level == graph->levels)
            list_edges(tiling, level);
        else
            list_between_clusters(level - 1, level);
        for (size_t node = 0; turn == 0 && node < count; node++)
            level->starts[node + 1] += level->starts[node];
        if (turn == 0)
            level->links = ARENA_ARRAY(&graph->arena, uint32_t, level->starts[count]);
    }
    if (!graph->arena.failed)
        drop_repeats(level);
    return !graph->arena.failed;
}

bool graph_build(Graph *graph, const Tiling *tiling, const BakeLoop *loop) {
    *graph = (Graph){0};
    for (size_t count = tiling->sites.count; count > 0 && graph->level_count < GRAPH_MAX_LEVELS;) {
        if (!build_level(graph, tiling, count) || !bake_loop_continues(loop))
            return false;
        count = form_clusters(&graph->levels[graph->level_count - 1]);
    }
    return true;
}
