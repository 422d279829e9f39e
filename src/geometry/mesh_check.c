#include "geometry/mesh_check.h"

#include <float.h>
#include <stdlib.h>

#include "base/sets.h"
#include "geometry/orientation.h"
#include "scene/topology.h"

static bool join_vertices(Mesh *mesh) {
    Arena scratch = {0};
    const uint32_t *welded = topology_weld(mesh, &scratch);
    for (size_t i = 0; welded && i < mesh->triangles.count; i++)
        for (int k = 0; k < 3; k++)
            mesh->triangles.items[i].vertex[k] = welded[mesh->triangles.items[i].vertex[k]];
    arena_free(&scratch);
    return welded;
}

/* So thin that floats cannot tell it from a line. */
static bool is_degenerate(const Mesh *mesh, size_t face, double twice_area) {
    Vec3d corners[3];
    mesh_corners_precise(mesh, face, corners);
    const Vec3d a = vec3d_sub(corners[1], corners[0]);
    const Vec3d b = vec3d_sub(corners[2], corners[0]);
    return twice_area <= (double)FLT_EPSILON / 2 * (vec3d_dot(a, a) + vec3d_dot(b, b));
}

static bool mark(MeshCheck *check, FaultKind kind, uint32_t face, Triangle corners) {
    check->counts[kind]++;
    return ARRAY_PUSH(check->marks, (FaultMark){kind, face, corners});
}

/* Also adds each face's area to its piece's. */
static bool mark_faults(const Mesh *mesh, const uint32_t *twins, uint32_t *pieces, double *areas, MeshCheck *check) {
    bool ok = true;
    for (uint32_t face = 0; ok && face < mesh->triangles.count; face++) {
        const Triangle corners = mesh->triangles.items[face];
        const double twice_area = vec3d_length(mesh_cross_precise(mesh, face));
        check->area += twice_area / 2;
        areas[sets_root(pieces, corners.vertex[0])] += twice_area / 2;
        ok = (!is_degenerate(mesh, face, twice_area) || mark(check, FAULT_DEGENERATE, face, corners)) &&
             (!check->flipped[face] || mark(check, FAULT_FLIPPED, face, corners));
        for (uint32_t edge = 3 * face; ok && edge < 3 * face + 3; edge++)
            if (twins[edge] >= TWIN_NONMANIFOLD)
                ok = mark(check, twins[edge] == TWIN_BOUNDARY ? FAULT_BOUNDARY : FAULT_NONMANIFOLD, face,
                          (Triangle){{half_edge_from(mesh, edge), half_edge_to(mesh, edge), half_edge_to(mesh, edge)}});
    }
    return ok;
}

static void find_pieces(const Mesh *mesh, const uint32_t *twins, uint32_t *pieces, bool *used, MeshCheck *check) {
    sets_reset(pieces, mesh->positions.count);
    for (size_t face = 0; face < mesh->triangles.count; face++)
        for (int k = 0; k < 3 && twins[3 * face] != TWIN_COLLAPSED; k++) {
            const uint32_t *vertex = mesh->triangles.items[face].vertex;
            used[vertex[k]] = true;
            if (k > 0)
                sets_join(pieces, vertex[0], vertex[k]);
        }
    for (size_t vertex = 0; vertex < mesh->positions.count; vertex++) {
        check->vertices += used[vertex];
        check->components += used[vertex] && pieces[vertex] == vertex;
    }
}

/* Rims that touch make one fault, with a hole for each independent cycle. A hole weighs as the disc that its rim could
 * hold. */
static void weigh_holes(const Mesh *mesh, uint32_t *pieces, double *areas, MeshCheck *check) {
    for (size_t i = 0; i < check->faults.count && check->faults.items[i].kind == FAULT_BOUNDARY; i++) {
        const Fault *rim = &check->faults.items[i];
        check->holes += max_size(rim->mark_count, rim->vertex_count) - rim->vertex_count + 1;
        areas[sets_root(pieces, rim->vertex)] -= rim->length * rim->length / (double)(4 * PI * SOLID_LARGEST_HOLES);
    }
    for (size_t face = 0; face < mesh->triangles.count; face++)
        check->solid[face] = areas[sets_root(pieces, mesh->triangles.items[face].vertex[0])] > 0;
}

static bool measure(const Mesh *mesh, const uint32_t *twins, Arena *scratch, MeshCheck *check) {
    uint32_t *pieces = ARENA_ARRAY(scratch, uint32_t, mesh->positions.count);
    double *areas = ARENA_ARRAY(scratch, double, mesh->positions.count);
    bool *used = ARENA_ARRAY(scratch, bool, mesh->positions.count);
    if (scratch->failed)
        return false;
    find_pieces(mesh, twins, pieces, used, check);
    if (!mark_faults(mesh, twins, pieces, areas, check) || !faults_group(mesh, &check->marks, &check->faults))
        return false;
    weigh_holes(mesh, pieces, areas, check);
    check->is_watertight = check->vertices > 0 && !check->counts[FAULT_BOUNDARY] && !check->counts[FAULT_NONMANIFOLD];
    return true;
}

bool mesh_check_run(Mesh *mesh, Pool *pool, Progress *progress, MeshCheck *check_out, Error *error) {
    *check_out = (MeshCheck){.triangles = mesh->triangles.count};
    check_out->flipped = ARENA_ARRAY(&check_out->arena, bool, mesh->triangles.count);
    check_out->solid = ARENA_ARRAY(&check_out->arena, bool, mesh->triangles.count);
    Arena scratch = {0};
    const bool is_joined = !check_out->arena.failed && progress_report(progress, "checking", 0) &&
                           join_vertices(mesh) && progress_report(progress, "checking", 0.2);
    const uint32_t *twins = is_joined ? half_edges_pair(mesh, pool, &scratch) : NULL;
    const bool ok = twins && progress_report(progress, "checking", 0.5) &&
                    orientation_find(mesh, twins, check_out->flipped, &check_out->volume) &&
                    progress_report(progress, "checking", 0.8) && measure(mesh, twins, &scratch, check_out);
    arena_free(&scratch);
    return ok || (progress_is_cancelled(progress) ? FAIL_CANCELLED(error) : FAIL_MEMORY(error));
}

void mesh_check_free(MeshCheck *check) {
    arena_free(&check->arena);
    free(check->marks.items);
    free(check->faults.items);
    *check = (MeshCheck){0};
}
