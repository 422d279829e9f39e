/* What is being inspected: a model without the studio round it, or all of a scene. Its objects are the first of the
 * scene's, in the same order. */
#pragma once

#include "content/inspect/analysis.h"
#include "content/inspect/file_frame.h"
#include "geometry/distance.h"
#include "geometry/parts.h"
#include "trace/trace_scene.h"

typedef struct Comparison {
    const char *name; /* of the other model; NULL if there is none */
    NearestTree other;
    DistanceSummary summary;
    double scale_top; /* the distance at which the heat map ends */
} Comparison;

typedef struct InspectedModel {
    Scene *scene;
    TraceScene *world; /* NULL if it is not traced */
    Contents contents; /* in the file's coordinates; a view of arrays that others own */
    FileFrame frame;
    Parts parts;
    ARRAY_OF(WorldTransform) placements; /* of each object in the file, at time 0 */
    Analysis *analysis;                  /* NULL until something needs it */
    Comparison comparison;
} InspectedModel;

/* It must not be moved afterwards. False if memory ran out; free it even then. */
bool inspected_init(InspectedModel *model, Scene *scene, const Contents *contents, const SceneBounds *bounds);
void inspected_free(InspectedModel *model);

bool inspected_analyse(InspectedModel *model, Pool *pool, Progress *progress, Error *error);

/* Measures how far it lies from the other, which need not outlast it, though the other's name must. */
bool inspected_compare(InspectedModel *model, const InspectedModel *other, const char *other_name, Pool *pool,
                       Progress *progress, Error *error);

typedef struct ElementCounts {
    size_t triangles, points;
} ElementCounts;

/* With instances written out. */
ElementCounts inspected_count(const InspectedModel *model);

/* NULL unless that object is its own, and is a mesh or a cloud. */
const Mesh *inspected_mesh_of(const InspectedModel *model, uint32_t object);

/* A point of a triangle or a cloud, where the file has it at time 0. `u` and `v` are as in a Hit. */
Vec3d inspected_point_at(const InspectedModel *model, uint32_t object, uint32_t element, float u, float v);
