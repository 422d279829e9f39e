#include "content/inspect/pick.h"

#include "accel/section_plane.h"
#include "accel/tlas_splats.h"

enum { SNAP_STEPS = 4 }; /* of the rays that look for vertices, to each side of the place */

/* The studio's floor is no part of the model, and must not hide its underside. */
static Hit cast(const InspectedModel *model, Ray ray) {
    Tlas tlas = model->world->tlas;
    if (model->contents.groups.items != model->scene->contents.groups.items)
        tlas.parts[TLAS_STATIC].plane_count = 0;
    const Hit surface = kernel_nearest_one(model->world->kernel, &tlas, ray);
    ray.t_max = surface.instance == NO_INSTANCE ? ray.t_max : surface.distance;
    const Hit splat = tlas_has_splats(&tlas) ? tlas_nearest_splat(&tlas, model->world->kernel->kind, ray) : surface;
    return splat.instance == NO_INSTANCE ? surface : splat;
}

bool pick_is_in_sight(const InspectedModel *model, const Projection *projection, Vec3 point) {
    const SectionPlane *plane = model->world->tlas.section;
    const float slack = 2e-3F * projection->size.y;
    Vec2 place;
    if (!projection_place(projection, point, &place) ||
        (plane && vec3_dot(point, plane->normal) > plane->offset + slack))
        return false;
    Ray ray = projection_ray(projection, place);
    ray.t_max = vec3_length(vec3_sub(point, ray.origin)) - slack;
    return cast(model, ray).instance == NO_INSTANCE;
}

static uint32_t part_of(const InspectedModel *model, Hit hit) {
    if (hit.instance >= model->contents.objects.count) /* a section's cap */
        return hit.triangle - 1;
    return parts_at(&model->parts, hit.instance, inspected_mesh_of(model, hit.instance) ? hit.triangle : 0);
}

/* What stands still is placed in double precision, so that a vertex has the very numbers of its file. */
static Vec3d point_of_mesh(const InspectedModel *model, Hit hit) {
    const BvhInstance *instance = &model->world->tlas.instances[hit.instance];
    const Mesh *posed = model->world->instances[hit.instance].mesh;
    if (!instance->moves)
        return inspected_point_at(model, hit.instance, hit.triangle, hit.u, hit.v);
    if (mesh_is_cloud(posed))
        return frame_to_file(&model->frame, affine_point(&instance->to_world, posed->positions.items[hit.triangle]));
    Vec3 corners[3];
    mesh_corners(posed, hit.triangle, corners);
    const Vec3 local = vec3_along(vec3_lerp(corners[0], corners[1], hit.u), vec3_sub(corners[2], corners[0]), hit.v);
    return frame_to_file(&model->frame, affine_point(&instance->to_world, local));
}

typedef struct SnapSearch {
    const InspectedModel *model;
    const Projection *projection;
    Vec2 place;
    float nearest; /* in heights of the picture */
    Pick best;
} SnapSearch;

static void try_corners(SnapSearch *search, Hit hit) {
    const InspectedModel *model = search->model;
    const Projection *projection = search->projection;
    const Mesh *mesh = inspected_mesh_of(model, hit.instance);
    for (int k = 0; mesh && k < (mesh_is_cloud(mesh) ? 1 : 3); k++) {
        const Vec3d vertex = point_of_mesh(model, (Hit){hit.instance, 0, hit.triangle, k == 1, k == 2});
        const Vec3 in_world = frame_to_world(&model->frame, vertex);
        Vec2 place;
        if (!projection_place(projection, in_world, &place))
            continue;
        const float distance =
            hypotf((place.x - search->place.x) * projection->size.x / projection->size.y, place.y - search->place.y);
        if (distance < search->nearest && (mesh_is_cloud(mesh) || pick_is_in_sight(model, projection, in_world))) {
            search->nearest = distance;
            search->best = (Pick){true, true, vertex, part_of(model, hit)};
        }
    }
}

Pick pick_at(const InspectedModel *model, const Projection *projection, Vec2 place, float snap_radius) {
    const Ray ray = projection_ray(projection, place);
    const Hit hit = cast(model, ray);
    SnapSearch search = {model, projection, place, snap_radius, {.part = NO_PART}};
    if (hit.instance != NO_INSTANCE) {
        const Mesh *mesh = inspected_mesh_of(model, hit.instance);
        const Vec3d point = mesh ? point_of_mesh(model, hit)
                                 : frame_to_file(&model->frame, vec3_along(ray.origin, ray.direction, hit.distance));
        search.best = (Pick){true, mesh && mesh_is_cloud(mesh), point, part_of(model, hit)};
    }
    const Vec2 step = {snap_radius / SNAP_STEPS * projection->size.y / projection->size.x, snap_radius / SNAP_STEPS};
    for (int y = -SNAP_STEPS; snap_radius > 0 && y <= SNAP_STEPS; y++)
        for (int x = -SNAP_STEPS; x <= SNAP_STEPS; x++) {
            const Vec2 nearby = {place.x + (float)x * step.x, place.y + (float)y * step.y};
            try_corners(&search, cast(model, projection_ray(projection, nearby)));
        }
    return search.best;
}
