#include "content/inspect/analysis.h"

#include <stdlib.h>

static bool index_marks(Analysis *analysis, Pool *pool, const Progress *progress, Error *error) {
    const FaultMarks *marks = &analysis->check.marks;
    Mesh marked = analysis->flat.mesh;
    marked.triangles.count = min_size(marks->count, MESH_MAX_ELEMENTS);
    marked.triangles.items = calloc(marked.triangles.count + 1, sizeof(Triangle));
    for (size_t i = 0; marked.triangles.items && i < marked.triangles.count; i++)
        marked.triangles.items[i] = marks->items[i].corners;
    const bool ok = marked.triangles.items ? nearest_tree_build(&marked, pool, progress, &analysis->marks, error)
                                           : FAIL_MEMORY(error);
    free(marked.triangles.items);
    return ok;
}

Analysis *analysis_create(const Scene *scene, const Contents *contents, Pool *pool, Progress *progress, Error *error) {
    Analysis *analysis = calloc(1, sizeof *analysis);
    if ((analysis || FAIL_MEMORY(error)) && flat_mesh_build(scene, contents, FLAT_FACES, &analysis->flat, error) &&
        mesh_check_run(&analysis->flat.mesh, pool, progress, &analysis->check, error) &&
        index_marks(analysis, pool, progress, error))
        return analysis;
    analysis_free(analysis);
    return NULL;
}

void analysis_free(Analysis *analysis) {
    if (!analysis)
        return;
    nearest_tree_free(&analysis->marks);
    mesh_check_free(&analysis->check);
    flat_mesh_free(&analysis->flat);
    free(analysis);
}
