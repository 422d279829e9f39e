#include "content/studio_lights.h"

#include "scene/scene_bounds.h"
#include "trace/camera_rays.h"
#include "trace/scene_lights.h"

Sky studio_sky(void) {
    return (Sky){.zenith = rgb(0.13F, 0.155F, 0.21F),
                 .horizon = rgb(0.03F, 0.04F, 0.065F),
                 .ground = rgb(0.11F, 0.095F, 0.08F),
                 .softboxes = rgb(1.5F, 1.42F, 1.3F)};
}

Light studio_key_light(void) {
    return (Light){LIGHT_POINT, .position = {-3.1F, 4.6F, 3.3F}, .color = rgb(38, 34.5F, 29)};
}

Light studio_fill_light(void) {
    return (Light){LIGHT_SUN, .direction = vec3_normalize(vec3(-0.75F, -0.3F, 0.45F)),
                   .color = rgb(0.24F, 0.31F, 0.43F)};
}

static Affine camera_axes(Pose pose) {
    const CameraRays camera = camera_rays_create(pose, 1, 1, 1);
    return (Affine){camera.right, camera.up, camera.forward, vec3_splat(0)};
}

/* From below, the floor is not seen, but it would still keep the lamps' light from the model. */
static void hide_floor_from_below(TraceScene *world, uint32_t floor, Vec3 eye) {
    BvhInstance *instance = floor < world->tlas.instance_count ? &world->tlas.instances[floor] : NULL;
    const bool is_floor = instance && !trace_scene_material_at(world, floor, 0)->paint;
    if (is_floor && instance->is_hidden != (eye.y < instance->to_world.origin.y)) {
        instance->is_hidden = !instance->is_hidden;
        tlas_build(&world->tlas, TLAS_STATIC, NULL);
    }
}

void studio_aim_lights(const Studio *studio, TraceScene *world, Pose pose) {
    const Affine home = camera_axes(studio->home);
    const Affine now = camera_axes(pose);
    for (size_t i = 0; i < studio->lamp_count; i++) {
        const Contents *contents = &studio->model.scene->contents;
        const size_t index = contents->lights.count - 1 - i;
        const Light lamp = i == 0 ? studio_fill_light() : studio_key_light();
        Light *own = &contents->lights.items[index];
        own->position = affine_vector(&now, affine_covector(&home, lamp.position));
        own->direction = affine_vector(&now, affine_covector(&home, lamp.direction));
    }
    if (studio->lamp_count == 0)
        return;
    scene_lights_pose(world);
    hide_floor_from_below(world, (uint32_t)studio->model.contents.objects.count, pose.position);
}

static bool glows(const Scene *scene, const Object *object) {
    const Material *materials = scene->materials.items;
    bool found = !object->submesh_of && float4_max3(materials[object->material].emit) > 0;
    for (uint32_t i = 0; object->submesh_of && i < object->submesh_count; i++)
        found |= float4_max3(materials[object->submeshes[i].material].emit) > 0;
    return found;
}

static bool is_dark(const Scene *scene) {
    bool has_light = scene->has_sky_block || scene->contents.lights.count > 0;
    for (size_t i = 0; !has_light && i < scene->contents.objects.count; i++)
        has_light = glows(scene, &scene->contents.objects.items[i]);
    return !has_light;
}

bool studio_light_if_dark(Scene *scene) {
    SceneBounds bounds;
    if (!is_dark(scene))
        return true;
    if (!scene_bounds_measure(scene, &scene->contents, &bounds))
        return false;
    const Pose view = scene->camera.start;
    const Vec3 back = vec3_sub(view.position, view.look_at);
    const float radius = bounds.radius > 0 ? bounds.radius : vec3_length(back) / 4;
    const Vec3 center = bounds.radius > 0
                            ? vec3((float)bounds.origin[0], (float)bounds.origin[1], (float)bounds.origin[2])
                            : view.look_at;
    const Affine turn = affine_rotation(vec3(0, atan2f(back.x, back.z), 0));
    Light key = studio_key_light();
    Light fill = studio_fill_light();
    key.position = vec3_along(center, affine_vector(&turn, key.position), radius);
    key.color *= square(radius);
    fill.direction = affine_vector(&turn, fill.direction);
    scene->sky = studio_sky();
    return ARRAY_PUSH(scene->contents.lights, key) && ARRAY_PUSH(scene->contents.lights, fill);
}
