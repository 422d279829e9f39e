/* How far one surface lies from another. */
#pragma once

#include "geometry/flat_mesh.h"
#include "geometry/nearest.h"

typedef struct DistanceSummary {
    double mean, rms; /* over the surface by area, or over a cloud's points */
    double max;       /* among the vertices and the samples of the surface */
    Vec3d farthest;   /* where that is, in the file's coordinates */
} DistanceSummary;

/* `flat` is those contents, with their points. Neither surface may be empty. The result does not depend on the pool. */
bool distance_summarize(const Scene *scene, const Contents *contents, const FlatMesh *flat, const NearestTree *to,
                        Pool *pool, Progress *progress, DistanceSummary *summary_out, Error *error);
