/* Whether a mesh is a sound solid, what it measures, and where it is at fault. */
#pragma once

#include "base/pool.h"
#include "base/progress.h"
#include "geometry/faults.h"

typedef struct MeshCheck {
    size_t vertices, triangles; /* the vertices that are used, once those at equal positions are joined */
    size_t components;          /* pieces that share no vertex */
    size_t holes;
    size_t counts[FAULT_KIND_COUNT]; /* of edges or faces */
    bool is_watertight;              /* it has faces, and every edge has exactly two */
    double area;
    double volume; /* as if no face were flipped; means nothing unless it is watertight */

    Arena arena;
    bool *flipped; /* for each face */
    bool *solid;   /* for each face, whether its piece encloses a space, but for small holes such as scans have */
    FaultMarks marks;
    Faults faults;
} MeshCheck;

/* First joins the mesh's vertices, by changing its triangles. Free the check even if this fails. */
bool mesh_check_run(Mesh *mesh, Pool *pool, Progress *progress, MeshCheck *check_out, Error *error);
void mesh_check_free(MeshCheck *check);
