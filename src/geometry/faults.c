#include "geometry/faults.h"

#include <stdlib.h>

#include "base/sets.h"

typedef struct Grouping {
    const Mesh *mesh;
    uint32_t *sets;     /* of vertices */
    uint32_t *fault_of; /* for each vertex that has been counted, one more than its fault */
    Faults *faults;
} Grouping;

static bool add_mark(const Grouping *grouping, const FaultMark *mark) {
    const Vec3 *positions = grouping->mesh->positions.items;
    const uint32_t *corners = mark->corners.vertex;
    const uint32_t root = sets_root(grouping->sets, corners[0]);
    if (!grouping->fault_of[root]) {
        if (!ARRAY_PUSH(*grouping->faults, (Fault){mark->kind, root, .vertex_count = 1, .bounds = bounds_empty()}))
            return false;
        grouping->fault_of[root] = (uint32_t)grouping->faults->count;
    }
    Fault *fault = &grouping->faults->items[grouping->fault_of[root] - 1];
    fault->mark_count++;
    fault->length += vec3d_length(vec3d_sub(vec3d_of(positions[corners[0]]), vec3d_of(positions[corners[1]])));
    fault->facing = vec3d_add(fault->facing, mesh_cross_precise(grouping->mesh, mark->face));
    for (int k = 0; k < 3; k++) {
        fault->bounds = bounds_with_point(fault->bounds, positions[corners[k]]);
        fault->vertex_count += !grouping->fault_of[corners[k]];
        grouping->fault_of[corners[k]] = grouping->fault_of[root];
    }
    return true;
}

/* Touches only the marks' own vertices, so that a sound mesh costs nothing. */
static bool group_kind(const Grouping *grouping, const FaultMarks *marks, FaultKind kind) {
    const FaultMark *end = ARRAY_END(*marks);
    for (const FaultMark *mark = marks->items; mark != end; mark++)
        for (int k = 0; k < 3 && mark->kind == kind; k++) {
            grouping->sets[mark->corners.vertex[k]] = mark->corners.vertex[k];
            grouping->fault_of[mark->corners.vertex[k]] = 0;
        }
    for (const FaultMark *mark = marks->items; mark != end; mark++)
        for (int k = 1; k < 3 && mark->kind == kind; k++)
            sets_join(grouping->sets, mark->corners.vertex[0], mark->corners.vertex[k]);
    for (const FaultMark *mark = marks->items; mark != end; mark++)
        if (mark->kind == kind && !add_mark(grouping, mark))
            return false;
    return true;
}

static int compare_faults(const void *first, const void *second) {
    const Fault *a = first;
    const Fault *b = second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->length != b->length)
        return a->length > b->length ? -1 : 1;
    return a->vertex < b->vertex ? -1 : 1;
}

bool faults_group(const Mesh *mesh, const FaultMarks *marks, Faults *faults_out) {
    if (marks->count == 0)
        return true;
    Arena scratch = {0};
    const Grouping grouping = {mesh, ARENA_ARRAY(&scratch, uint32_t, mesh->positions.count),
                               ARENA_ARRAY(&scratch, uint32_t, mesh->positions.count), faults_out};
    bool ok = !scratch.failed;
    for (FaultKind kind = 0; ok && kind < FAULT_KIND_COUNT; kind++)
        ok = group_kind(&grouping, marks, kind);
    arena_free(&scratch);
    if (ok)
        qsort(faults_out->items, faults_out->count, sizeof *faults_out->items, compare_faults);
    return ok;
}
