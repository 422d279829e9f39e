/* The check of a whole model, made ready for painting its faults and capping its sections. */
#pragma once

#include "geometry/flat_mesh.h"
#include "geometry/mesh_check.h"
#include "geometry/nearest.h"

typedef struct Analysis {
    FlatMesh flat;
    MeshCheck check;
    NearestTree marks; /* of the check's marks, by their numbers */
} Analysis;

/* NULL on failure. */
Analysis *analysis_create(const Scene *scene, const Contents *contents, Pool *pool, Progress *progress, Error *error);
void analysis_free(Analysis *analysis);
