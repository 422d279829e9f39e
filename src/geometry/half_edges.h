/* Which triangles meet at each edge. Half-edge 3t + k runs from corner k of triangle t to its next corner. */
#pragma once

#include "base/arena.h"
#include "base/pool.h"
#include "scene/mesh.h"

/* What stands in place of a twin. Of the half-edges at a non-manifold edge, only one says so. */
#define TWIN_BOUNDARY UINT32_MAX
#define TWIN_NONMANIFOLD (UINT32_MAX - 1)
#define TWIN_CROWDED (UINT32_MAX - 2)   /* the others at such an edge */
#define TWIN_COLLAPSED (UINT32_MAX - 3) /* its triangle uses a vertex twice, and so has no edges */

static inline uint32_t half_edge_from(const Mesh *mesh, uint32_t half_edge) {
    return mesh->triangles.items[half_edge / 3].vertex[half_edge % 3];
}

static inline uint32_t half_edge_to(const Mesh *mesh, uint32_t half_edge) {
    return mesh->triangles.items[half_edge / 3].vertex[(half_edge + 1) % 3];
}

/* For each half-edge, the only other one between the same two vertices, whichever way it runs. NULL if memory ran
 * out. */
uint32_t *half_edges_pair(const Mesh *mesh, Pool *pool, Arena *arena);
