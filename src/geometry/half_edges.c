/* A counting sort puts each half-edge with its lower vertex, which leaves a handful to compare at each. */
#include "geometry/half_edges.h"

#include <stdlib.h>

enum { TASK_SIZE = 8192, MOST_INSERTED = 32 };

typedef struct EdgeTable {
    size_t vertex_count;
    uint32_t *starts; /* for each vertex, its run in `keys` */
    uint64_t *keys;   /* the higher vertex, above the half-edge */
    uint32_t *twins;
} EdgeTable;

static bool is_collapsed(const Triangle *triangle) {
    const uint32_t *vertex = triangle->vertex;
    return vertex[0] == vertex[1] || vertex[1] == vertex[2] || vertex[2] == vertex[0];
}

static void sort_by_lower_vertex(const Mesh *mesh, const EdgeTable *table) {
    const Triangle *triangles = mesh->triangles.items;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        for (int k = 0; k < 3 && !is_collapsed(&triangles[i]); k++)
            table->starts[min_size(triangles[i].vertex[k], triangles[i].vertex[(k + 1) % 3])]++;
    for (size_t vertex = 0; vertex < table->vertex_count; vertex++)
        table->starts[vertex + 1] += table->starts[vertex];
    for (size_t i = 0; i < mesh->triangles.count; i++)
        for (size_t k = 0; k < 3; k++) {
            const uint32_t from = triangles[i].vertex[k];
            const uint32_t to = triangles[i].vertex[(k + 1) % 3];
            if (is_collapsed(&triangles[i]))
                table->twins[3 * i + k] = TWIN_COLLAPSED;
            else
                table->keys[--table->starts[min_size(from, to)]] = (uint64_t)max_size(from, to) << 32 | (3 * i + k);
        }
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void sort_keys(uint64_t *keys, size_t count) {
    if (count > MOST_INSERTED) /* the hub of a fan */
        qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void pair_at_vertex(uint64_t *keys, size_t count, uint32_t *twins) {
    sort_keys(keys, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && keys[end] >> 32 == keys[first] >> 32; end++)
            twins[(uint32_t)keys[end]] = TWIN_CROWDED;
        const uint32_t own = (uint32_t)keys[first];
        twins[own] = end - first == 1 ? TWIN_BOUNDARY : end - first > 2 ? TWIN_NONMANIFOLD : (uint32_t)keys[first + 1];
        if (end - first == 2)
            twins[twins[own]] = own;
    }
}

static void pair_task(void *context, size_t task) {
    const EdgeTable *table = context;
    const uint32_t *starts = table->starts;
    for (size_t vertex = task * TASK_SIZE; vertex < min_size((task + 1) * TASK_SIZE, table->vertex_count); vertex++)
        pair_at_vertex(table->keys + starts[vertex], starts[vertex + 1] - starts[vertex], table->twins);
}

uint32_t *half_edges_pair(const Mesh *mesh, Pool *pool, Arena *arena) {
    Arena scratch = {0};
    EdgeTable table = {mesh->positions.count, ARENA_ARRAY(&scratch, uint32_t, mesh->positions.count + 1),
                       ARENA_ARRAY(&scratch, uint64_t, 3 * mesh->triangles.count), NULL};
    table.twins = scratch.failed ? NULL : ARENA_ARRAY(arena, uint32_t, 3 * mesh->triangles.count);
    if (table.twins) {
        sort_by_lower_vertex(mesh, &table);
        pool_run(pool, groups_of(table.vertex_count, TASK_SIZE), pair_task, &table);
    }
    arena_free(&scratch);
    return table.twins;
}
