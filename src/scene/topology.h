/* How a mesh's triangles hang together. Vertices at the same position count as one: exporters repeat them along seams,
 * and STL repeats them all. Winding is never trusted. */
#pragma once

#include "base/arena.h"
#include "scene/mesh.h"

/* The share of its own area that a piece may lack, and still count as a solid. A hemisphere's hole is 0.5, that of a
 * box without a lid 0.25, and a scan's underside about 0.03. */
#define SOLID_LARGEST_HOLES 0.12F

/* For each vertex, the first at its position. NULL if memory ran out. */
uint32_t *topology_weld(const Mesh *mesh, Arena *arena);

/* For each vertex, the first of the island that it is on, where only the marked triangles join vertices, or all if
 * `marked` is NULL. NULL if memory ran out. */
uint32_t *topology_components(const Mesh *mesh, const uint32_t *welded, const bool *marked, Arena *arena);

/* Of the marked triangles, leaves marked those that form open sheets, and not those that enclose a space. A solid may
 * have small holes, as scans do. False if memory ran out. */
bool topology_keep_sheets(const Mesh *mesh, bool *marked);
