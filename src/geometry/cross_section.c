#include "geometry/cross_section.h"

#include <stdlib.h>

#include "base/sets.h"
#include "scene/topology.h"

enum { RUN_SIZE = 64 };

static Vec2 in_plane(Vec3 point, int axis) {
    return (Vec2){vec3_axis(point, (axis + 1) % 3), vec3_axis(point, (axis + 2) % 3)};
}

static bool measure_runs(CrossSection *section, const Mesh *mesh) {
    if (section->run_bounds.count > 0)
        return true;
    if (!ARRAY_RESIZE(section->run_bounds, groups_of(mesh->triangles.count, RUN_SIZE)))
        return false;
    for (size_t face = 0; face < mesh->triangles.count; face++) {
        Bounds *box = &section->run_bounds.items[face / RUN_SIZE];
        *box = face % RUN_SIZE ? *box : bounds_empty();
        for (int k = 0; k < 3; k++)
            *box = bounds_with_point(*box, mesh->positions.items[mesh->triangles.items[face].vertex[k]]);
    }
    return true;
}

/* Always from below to above, so that the two faces of an edge find exactly the same point. */
static Vec2 crossing_point(Vec3 below, Vec3 above, int axis, float offset) {
    const float t = (offset - vec3_axis(below, axis)) / (vec3_axis(above, axis) - vec3_axis(below, axis));
    return in_plane(vec3_lerp(below, above, t), axis);
}

static bool cut_face(CrossSection *section, const Vec3 corners[3], uint32_t face, bool is_flipped, float offset) {
    Vec2 ends[2];
    int crossings = 0;
    for (int k = 0; k < 3; k++) {
        const Vec3 from = corners[k];
        const Vec3 to = corners[(k + 1) % 3];
        const bool rises = vec3_axis(to, section->axis) > offset;
        if (rises == (vec3_axis(from, section->axis) > offset))
            continue;
        ends[rises != is_flipped] = crossing_point(rises ? from : to, rises ? to : from, section->axis, offset);
        crossings++;
    }
    return crossings == 0 || ARRAY_PUSH(section->edges, (ContourEdge){ends[0], ends[1], face});
}

/* A contour is closed if as many edges leave each of its points as arrive there. */
static bool keep_closed_contours(CrossSection *section) {
    const size_t count = section->edges.count;
    Arena scratch = {0};
    Mesh ends = {.positions = {ARENA_ARRAY(&scratch, Vec3, 2 * count), 2 * count, 0}};
    uint32_t *contours = ARENA_ARRAY(&scratch, uint32_t, 2 * count);
    int *surplus = ARENA_ARRAY(&scratch, int, 2 * count);
    bool *is_open = ARENA_ARRAY(&scratch, bool, 2 * count);
    for (size_t i = 0; !scratch.failed && i < 2 * count; i++) {
        const Vec2 end = i % 2 ? section->edges.items[i / 2].to : section->edges.items[i / 2].from;
        ends.positions.items[i] = vec3(end.x, end.y, 0);
    }
    const uint32_t *welded = scratch.failed ? NULL : topology_weld(&ends, &scratch);
    section->edges.count = 0;
    if (welded) {
        sets_reset(contours, 2 * count);
        for (size_t i = 0; i < 2 * count; i++) {
            surplus[welded[i]] += i % 2 ? 1 : -1;
            sets_join(contours, welded[i], welded[i ^ 1]);
        }
        for (uint32_t i = 0; i < 2 * count; i++)
            is_open[sets_root(contours, i)] |= surplus[i] != 0;
        for (size_t i = 0; i < count; i++)
            if (!is_open[sets_root(contours, welded[2 * i])])
                section->edges.items[section->edges.count++] = section->edges.items[i];
    }
    arena_free(&scratch);
    return welded;
}

static int row_at(const CrossSection *section, float y) {
    return clamp_i(floor_to_int((y - section->bottom) * section->rows_per_unit), 0, CROSS_SECTION_ROWS - 1);
}

/* A counting sort, in two passes. */
static bool sort_into_rows(CrossSection *section) {
    uint32_t *starts = section->row_starts;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < section->edges.count; i++) {
            const ContourEdge *edge = &section->edges.items[i];
            const int last = row_at(section, max_f(edge->from.y, edge->to.y));
            for (int row = row_at(section, min_f(edge->from.y, edge->to.y)); row <= last; row++)
                if (pass == 0)
                    starts[row]++;
                else
                    section->row_edges.items[--starts[row]] = i;
        }
        for (int row = 0; pass == 0 && row < CROSS_SECTION_ROWS; row++)
            starts[row + 1] += starts[row];
        if (!ARRAY_RESERVE(section->row_edges, starts[CROSS_SECTION_ROWS])) {
            memset(section->row_starts, 0, sizeof section->row_starts);
            return false;
        }
    }
    return true;
}

static void measure_contours(CrossSection *section) {
    float top = -INFINITY;
    section->bottom = INFINITY;
    for (size_t i = 0; i < section->edges.count; i++) {
        const ContourEdge *edge = &section->edges.items[i];
        section->area += ((double)edge->from.x * (double)edge->to.y - (double)edge->from.y * (double)edge->to.x) / 2;
        section->bottom = min_f(section->bottom, edge->from.y);
        top = max_f(top, edge->from.y);
    }
    section->area = fabs(section->area);
    section->rows_per_unit = top > section->bottom ? CROSS_SECTION_ROWS / (top - section->bottom) : 0;
}

bool cross_section_cut(CrossSection *section, const Mesh *mesh, const MeshCheck *check, const bool *left_out, int axis,
                       float offset) {
    section->axis = axis;
    section->area = 0;
    section->edges.count = 0;
    memset(section->row_starts, 0, sizeof section->row_starts);
    bool ok = measure_runs(section, mesh);
    for (uint32_t run = 0; run < section->run_bounds.count; run++) {
        const Bounds *box = &section->run_bounds.items[run];
        if (vec3_axis(box->min, axis) > offset || vec3_axis(box->max, axis) <= offset)
            continue;
        for (uint32_t face = run * RUN_SIZE; ok && face < min_size((run + 1) * RUN_SIZE, mesh->triangles.count);
             face++) {
            Vec3 corners[3];
            mesh_corners(mesh, face, corners);
            if (check->solid[face] && !(left_out && left_out[face]))
                ok = cut_face(section, corners, face, check->flipped[face], offset);
        }
    }
    if (!ok || !keep_closed_contours(section))
        return false;
    measure_contours(section);
    return sort_into_rows(section);
}

/* By the edges that a ray to the right crosses. The face is that of the first by which it leaves a solid. */
uint32_t cross_section_face_at(const CrossSection *section, Vec3 point) {
    const Vec2 at = in_plane(point, section->axis);
    const int row = row_at(section, at.y);
    int winding = 0;
    float nearest[2] = {INFINITY, INFINITY};
    uint32_t faces[2] = {NO_TRIANGLE, NO_TRIANGLE};
    for (uint32_t i = section->row_starts[row]; i < section->row_starts[row + 1]; i++) {
        const ContourEdge *edge = &section->edges.items[section->row_edges.items[i]];
        const bool rises = edge->to.y > at.y;
        if (rises == (edge->from.y > at.y))
            continue;
        const float x = lerp(edge->from.x, edge->to.x, (at.y - edge->from.y) / (edge->to.y - edge->from.y));
        if (x <= at.x)
            continue;
        winding += rises ? 1 : -1;
        faces[rises] = x < nearest[rises] ? edge->face : faces[rises];
        nearest[rises] = min_f(x, nearest[rises]);
    }
    return winding ? faces[winding > 0] : NO_TRIANGLE;
}

void cross_section_free(CrossSection *section) {
    free(section->run_bounds.items);
    free(section->edges.items);
    free(section->row_edges.items);
    *section = (CrossSection){0};
}
