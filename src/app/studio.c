#include "app/studio.h"

#include <stdio.h>
#include <string.h>

#include "import/import.h"
#include "scene/parse.h"

/* The model fits a ball of radius 1, whose centre is at the origin. */
#define STUDIO_TEXT                                                                                                    \
    "camera { position %.9g %.9g %.9g  look_at 0 0 0  fov 32  orbit  speed 1.5 }\n"                                    \
    "sky { zenith 0.13 0.155 0.21  horizon 0.03 0.04 0.065  ground 0.11 0.095 0.08 }\n"                                \
    "fog { distance 22 }\n"                                                                                            \
    "light point { position -3.1 4.6 3.3  color 42 38 32 }\n"                                                          \
    "light sun { direction -0.75 -0.3 0.45  color 0.26 0.34 0.48 }\n"                                                  \
    "material model { color %s  specular 0.16  shininess 36 }\n"                                                       \
    "material floor { color 0.075 0.09 0.13 }\n"                                                                       \
    "plane { point 0 %.9g 0  material floor }\n"                                                                       \
    "group { scale %.9g  group { translate %.9g %.9g %.9g  mesh { file model  material model } } }\n"

static float radius_about(const Mesh *mesh, Vec3 center) {
    float radius = 0;
    for (size_t i = 0; i < mesh->triangles.count; i++)
        for (int corner = 0; corner < 3; corner++)
            radius = max_f(
                radius, vec3_length(vec3_sub(mesh->positions.items[mesh->triangles.items[i].vertex[corner]], center)));
    return radius;
}

static bool stage_model(const char *path, const Mesh *mesh, Scene *scene_out, Error *error) {
    const Vec3 center = bounds_center(mesh->bounds);
    const float radius = radius_about(mesh, center);
    if (!(radius >= 1e-11F && radius <= 1e11F))
        return FAIL(error, "%s: the model's radius is %g, and the limits are 1e-11 and 1e11", path, (double)radius);
    /* A flat model is seen more from above, and a wide one from nearer, as the picture is wide too. */
    const Vec3 half = vec3_scale(bounds_size(mesh->bounds), 0.5F / radius);
    const float pitch = radians(lerp(42, 17, saturate(half.y / 0.5F)));
    const float tallness = min_f(1, 1.15F * (half.y * cosf(pitch) + hypotf(half.x, half.z) * sinf(pitch)));
    const Vec3 eye =
        vec3_scale(vec3(0.37F * cosf(pitch), sinf(pitch), 0.93F * cosf(pitch)), 3.75F * max_f(tallness, 0.8F));
    char text[sizeof STUDIO_TEXT + 256];
    snprintf(text, sizeof text, STUDIO_TEXT, (double)eye.x, (double)eye.y, (double)eye.z,
             mesh->colors.count > 0 ? "1" : "0.8 0.72 0.62", (double)(-half.y - 1e-3F), (double)(1 / radius),
             (double)-center.x, (double)-center.y, (double)-center.z);
    return scene_parse(path, text, scene_out, error);
}

bool studio_load(const char *path, Pool *pool, Scene *scene_out, Error *error) {
    Mesh mesh;
    if (!import_mesh(path, pool, &mesh, error))
        return false;
    if (!stage_model(path, &mesh, scene_out, error)) {
        mesh_free(&mesh);
        return false;
    }
    memset(mesh.origin, 0, sizeof mesh.origin);
    scene_out->meshes.items[0].mesh = mesh;
    return true;
}
