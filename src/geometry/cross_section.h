/* Where a plane across one axis passes through the solid of a mesh. That is inside the contours that close, so a scan
 * with a hole in its base still has a section higher up. Overlapping solids and cavities count by winding number. */
#pragma once

#include "geometry/mesh_check.h"
#include "geometry/nearest.h"

enum { CROSS_SECTION_ROWS = 512 };

/* In the plane's coordinates, which are the two axes that follow its own. The solid is on its left. */
typedef struct ContourEdge {
    Vec2 from, to;
    uint32_t face;
} ContourEdge;

/* A zeroed one is empty. Keep it from cut to cut of the same mesh. */
typedef struct CrossSection {
    int axis;
    double area;
    ARRAY_OF(Bounds) run_bounds; /* of each run of faces, so that a cut skips most */
    ARRAY_OF(ContourEdge) edges;
    float bottom, rows_per_unit;
    uint32_t row_starts[CROSS_SECTION_ROWS + 1];
    ARRAY_OF(uint32_t) row_edges; /* those that reach into each row */
} CrossSection;

/* `left_out` marks faces that count as absent, and may be NULL. False if memory ran out, which leaves it empty. */
bool cross_section_cut(CrossSection *section, const Mesh *mesh, const MeshCheck *check, const bool *left_out, int axis,
                       float offset);

/* A face of the solid that holds a point of the plane, or NO_TRIANGLE. Any thread may ask, between cuts. */
uint32_t cross_section_face_at(const CrossSection *section, Vec3 point);

void cross_section_free(CrossSection *section);
