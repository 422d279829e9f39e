/* Each camera is the edges of the pyramid that it sees, as thin rods. */
#include <stdlib.h>

#include "base/sort.h"
#include "import/builder.h"
#include "import/capture/colmap.h"
#include "import/capture/up_axis.h"
#include "import/numbers.h"

enum { SAMPLES = 255 };

static const float LENGTH_SHARE = 0.09F; /* of the usual distance from a camera to a point */
static const float ROD_SHARE = 0.035F;   /* of that length */

static Affine camera_to_world(const ColmapImage *image) {
    const double *q = image->rotation;
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    const float inverse[4] = {finite_or_zero(q[0] / length), finite_or_zero(-q[1] / length),
                              finite_or_zero(-q[2] / length), finite_or_zero(-q[3] / length)};
    Affine pose = affine_of_quaternion(inverse);
    pose.origin = affine_vector(&pose, vec3_scale(vec3_of_numbers(image->translation), -1));
    return pose;
}

static Vec3 sample_of(const Mesh *cloud, size_t index) {
    return vec3_add(vec3_of_numbers(cloud->origin), cloud->positions.items[index * cloud->positions.count / SAMPLES]);
}

static float usual_distance(const ColmapViews *views, const Mesh *cloud) {
    float distances[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        const Vec3 point = sample_of(cloud, i);
        const float distance =
            vec3_length(vec3_sub(point, camera_to_world(&views->images.items[i % views->images.count]).origin));
        distances[i] = isfinite(distance) ? distance : 0;
    }
    sort_floats(distances, SAMPLES);
    return distances[SAMPLES / 2];
}

static bool add_rod(Builder *builder, Vec3 from, Vec3 to, float radius) {
    const Vec3 axis = vec3_normalize(vec3_sub(to, from));
    const Vec3 u = vec3_perpendicular(axis);
    const Vec3 sides[4] = {u, vec3_cross(axis, u), vec3_scale(u, -1), vec3_cross(u, axis)};
    const uint32_t first = (uint32_t)builder->mesh.positions.count;
    bool ok = true;
    for (int i = 0; ok && i < 8; i++) {
        const Vec3 p = vec3_along(i % 2 ? to : from, sides[i / 2], radius);
        ok = builder_vertex(builder, (double[]){(double)p.x, (double)p.y, (double)p.z});
    }
    for (uint32_t i = 0; ok && i < 8; i++) {
        for (uint32_t k = 0; ok && k < 3; k++)
            ok = builder_corner(builder, (Corner){.vertex = first + (i + k) % 8});
        ok = ok && builder_face(builder);
    }
    return ok;
}

static int compare_cameras(const void *a, const void *b) {
    const double first = ((const ColmapCamera *)a)->id;
    const double second = ((const ColmapCamera *)b)->id;
    return (first > second) - (first < second);
}

static bool add_pyramid(Builder *builder, const ColmapViews *views, const ColmapImage *image, float length) {
    const ColmapCamera *camera = bsearch(&(ColmapCamera){.id = image->camera_id}, views->cameras.items,
                                         views->cameras.count, sizeof *camera, compare_cameras);
    const Vec2 half = camera ? camera->half_size : (Vec2){0.6F, 0.45F};
    const Affine pose = camera_to_world(image);
    Vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        const Vec3 corner = {clamp_f(half.x, 0.1F, 2) * (i % 3 ? 1.0F : -1.0F),
                             clamp_f(half.y, 0.1F, 2) * (i / 2 ? 1.0F : -1.0F), 1};
        corners[i] = affine_point(&pose, vec3_scale(vec3_normalize(corner), length));
    }
    bool ok = true;
    for (int i = 0; ok && i < 4; i++)
        ok = add_rod(builder, pose.origin, corners[i], ROD_SHARE * length) &&
             add_rod(builder, corners[i], corners[(i + 1) % 4], ROD_SHARE * length);
    return ok;
}

/* From above and behind the cameras, far enough back to show them and the points near them. */
static void choose_view(Model *model, const ColmapViews *views, const Mesh *cloud, float distance) {
    Vec3 down = vec3_splat(0);
    Vec3 forward = vec3_scale(camera_to_world(views->images.items).x, 1e-3F); /* for where they cancel out */
    Bounds box = bounds_empty();
    for (size_t i = 0; i < views->images.count; i++) {
        const Affine pose = camera_to_world(&views->images.items[i]);
        down = vec3_add(down, pose.y);
        forward = vec3_add(forward, pose.z);
        box = bounds_with_point(box, pose.origin);
    }
    const Bounds cameras = box;
    for (size_t i = 0; i < SAMPLES; i++)
        if (vec3_length(vec3_sub(sample_of(cloud, i), bounds_center(cameras))) < 1.2F * distance)
            box = bounds_with_point(box, sample_of(cloud, i));
    model->up = up_axis_along(vec3_scale(down, -1));
    const Vec3 up = up_axis_vector(model->up);
    const Vec3 level = vec3_normalize(vec3_along(forward, up, -vec3_dot(forward, up)));
    const Vec3 toward =
        vec3_normalize(vec3_along(vec3_along(vec3_scale(up, 0.45F), level, -0.7F), vec3_cross(level, up), 0.55F));
    const float back = 1.45F * vec3_length(bounds_size(box));
    if (back > 0 && back < MESH_MAX_COORDINATE)
        model->hints.view = (Pose){vec3_along(bounds_center(box), toward, back), bounds_center(box), .fov = 32};
}

bool colmap_draw_cameras(Model *model, const ColmapViews *views, const Mesh *cloud) {
    if (views->images.count == 0 || views->cameras.count == 0 || cloud->positions.count == 0)
        return true;
    qsort(views->cameras.items, views->cameras.count, sizeof(ColmapCamera), compare_cameras);
    const float distance = usual_distance(views, cloud);
    choose_view(model, views, cloud, distance);
    Material material = material_default();
    material.color = rgb(0.95F, 0.2F, 0.06F);
    material.unlit = true;
    Builder builder = {.model = model};
    Submesh submesh = {0};
    bool ok = model_add_material(model, material, &submesh.material) && builder_submesh(&builder, submesh);
    for (size_t i = 0; ok && i < views->images.count; i++)
        ok = add_pyramid(&builder, views, &views->images.items[i], LENGTH_SHARE * distance);
    ok = ok && builder_close_model(&builder);
    if (ok)
        model->contents.objects.items[model->contents.objects.count - 1].is_marker = true;
    builder_free(&builder);
    return ok;
}
