#include "import/repair.h"

#include <stdlib.h>

#include "import/cloud.h"
#include "import/normals.h"
#include "scene/topology.h"

static bool is_usable(Vec3 p) {
    return fabsf(p.x) + fabsf(p.y) + fabsf(p.z) <= 6 * MESH_MAX_COORDINATE;
}

/* Depth cameras write NaN where they saw nothing. */
static bool drop_unusable(Model *model, Mesh *mesh, Arena *scratch) {
    size_t unusable = 0;
    for (size_t i = 0; i < mesh->positions.count; i++)
        unusable += !is_usable(mesh->positions.items[i]);
    if (unusable == 0)
        return true;
    bool *kept = ARENA_ARRAY(scratch, bool, mesh_element_count(mesh));
    if (!kept)
        return false;
    for (size_t i = 0; i < mesh_element_count(mesh); i++) {
        Vec3 corners[3];
        if (!mesh_is_cloud(mesh))
            mesh_corners(mesh, i, corners);
        kept[i] = mesh_is_cloud(mesh) ? is_usable(mesh->positions.items[i])
                                      : is_usable(corners[0]) && is_usable(corners[1]) && is_usable(corners[2]);
    }
    mesh_keep(mesh, kept);
    for (size_t i = 0; i < mesh->positions.count; i++)
        mesh->positions.items[i] = is_usable(mesh->positions.items[i]) ? mesh->positions.items[i] : vec3_splat(0);
    model_warn(model, "%zu %s coordinates that are not numbers or lie beyond %g; what uses them is left out", unusable,
               singular_or_plural(unusable, "vertex has", "vertices have"), (double)MESH_MAX_COORDINATE);
    return true;
}

static bool drop_islands(Mesh *mesh, float share, Arena *scratch) {
    const uint32_t *welded = topology_weld(mesh, scratch);
    const uint32_t *islands = welded ? topology_components(mesh, welded, NULL, scratch) : NULL;
    double *areas = ARENA_ARRAY(scratch, double, mesh->positions.count);
    bool *kept = ARENA_ARRAY(scratch, bool, mesh->triangles.count);
    if (!islands || scratch->failed)
        return false;
    double largest = 0;
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        Vec3 corners[3];
        mesh_corners(mesh, i, corners);
        double *area = &areas[islands[mesh->triangles.items[i].vertex[0]]];
        *area += (double)vec3_length(triangle_cross(corners));
        largest = fmax(largest, *area);
    }
    for (size_t i = 0; i < mesh->triangles.count; i++)
        kept[i] = areas[islands[mesh->triangles.items[i].vertex[0]]] >= (double)share * largest;
    mesh_keep(mesh, kept);
    return true;
}

/* The smaller the coordinates, the closer to a surface a new ray can start. */
static void measure_and_centre(Mesh *mesh) {
    Bounds box = bounds_empty();
    for (size_t i = 0; i < mesh->positions.count && mesh_is_cloud(mesh); i++)
        box = bounds_with_point(box, mesh->positions.items[i]);
    for (size_t i = 0; i < mesh->triangles.count; i++)
        for (int k = 0; k < 3; k++)
            box = bounds_with_point(box, mesh->positions.items[mesh->triangles.items[i].vertex[k]]);
    const Vec3 middle = bounds_center(box);
    const float far = 8 * vec3_max_abs(bounds_size(box)); /* beyond this, subtracting the middle is exact */
    const Vec3 center = {fabsf(middle.x) > far ? middle.x : 0, fabsf(middle.y) > far ? middle.y : 0,
                         fabsf(middle.z) > far ? middle.z : 0};
    mesh->bounds = box;
    if (vec3_max_abs(center) == 0)
        return;
    for (size_t i = 0; i < mesh->positions.count; i++)
        mesh->positions.items[i] = vec3_sub(mesh->positions.items[i], center);
    for (int axis = 0; axis < 3; axis++)
        mesh->origin[axis] += (double)vec3_axis(center, axis);
    mesh->bounds = (Bounds){vec3_sub(box.min, center), vec3_sub(box.max, center)};
}

typedef enum Variety { VARIETY_BLANK, VARIETY_ONE_COLOR, VARIETY_MANY } Variety;

/* Exporters fill a colour that they do not have with black or white. */
static Variety variety_of(const VertexColor *colors, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (memcmp(&colors[i], &colors[0], sizeof *colors) != 0)
            return VARIETY_MANY;
    const int sum = count ? colors->color.r + colors->color.g + colors->color.b : 0;
    return sum == 0 || sum == 3 * 255 ? VARIETY_BLANK : VARIETY_ONE_COLOR;
}

static void choose_colors(Mesh *mesh) {
    const Variety on_vertices = variety_of(mesh->colors.items, mesh->colors.count);
    const Variety on_faces = variety_of((const VertexColor *)mesh->corner_colors.items, 3 * mesh->corner_colors.count);
    if (on_vertices == VARIETY_BLANK || on_faces > on_vertices)
        ARRAY_FREE(mesh->colors);
    if (on_faces <= on_vertices)
        ARRAY_FREE(mesh->corner_colors);
}

static bool repair_mesh(Model *model, Mesh *mesh, float island_share, Pool *pool) {
    Arena scratch = {0};
    const bool ok = drop_unusable(model, mesh, &scratch) &&
                    (island_share == 0 || mesh_is_cloud(mesh) || drop_islands(mesh, island_share, &scratch));
    arena_free(&scratch);
    if (!ok || mesh->positions.count == 0)
        return ok;
    measure_and_centre(mesh);
    mesh->has_colors = mesh->colors.count + mesh->corner_colors.count > 0;
    if (!model->is_literal)
        choose_colors(mesh);
    const bool has_memory = mesh_is_cloud(mesh) ? cloud_complete(mesh, pool, model->progress)
                                                : model->is_literal || normals_complete(mesh, model->has_facets, pool);
    ARRAY_FREE(mesh->smoothing_groups);
    return has_memory;
}

bool model_repair(Model *model, float island_share, Pool *pool) {
    Scene *scene = model->scene;
    for (size_t i = model->first_mesh; i < scene->meshes.count; i++) {
        if (!progress_report(model->progress, "finding normals", -1))
            return FAIL_CANCELLED(model->error);
        if (!repair_mesh(model, &scene->meshes.items[i], island_share, pool))
            return progress_is_cancelled(model->progress) ? FAIL_CANCELLED(model->error) : FAIL_MEMORY(model->error);
    }
    Contents *contents = &model->contents;
    size_t kept = 0;
    for (size_t i = 0; i < contents->objects.count; i++) {
        const Object object = contents->objects.items[i];
        if (object.shape != SHAPE_MESH || scene->meshes.items[object.mesh].positions.count > 0)
            contents->objects.items[kept++] = object;
    }
    contents->objects.count = kept;
    const char *cause = scene->warning_count > model->first_warning ? scene->warnings[scene->warning_count - 1] : NULL;
    return kept > 0 ||
           FAIL(model->error, "%s: has no faces and no points%s%s", model->path, cause ? "; " : "", cause ? cause : "");
}
