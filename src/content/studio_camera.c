#include "content/studio_camera.h"

#include "trace/camera_rays.h"

static const float ORBIT_FOV = 32;
static const float MARGIN = 1.09F;
static const float NEAREST_ORBIT = 3;

/* A view that looks straight up or down leans by this angle, so that it has a heading to be steered from. */
static const float LEAN = 1e-3F;

/* The least distance from which the model is in view from every side. It lies inside an upright cylinder, and inside
 * the ball of radius 1. */
static float fitting_distance(Vec3 half, float pitch, float aspect) {
    const float slope = tanf(radians(ORBIT_FOV) / 2) / MARGIN;
    const float radius = min_f(hypotf(half.x, half.z), 1);
    const float up = sinf(pitch);
    const float level = cosf(pitch);
    const float near_bottom = (half.y * level + radius * up) / slope + radius * level - half.y * up;
    const float near_top = fabsf(half.y * level - radius * up) / slope + radius * level + half.y * up;
    const float sides = radius * hypotf(level, 1 / (slope * aspect)) + half.y * up;
    return max_f(min_f(max_f(near_bottom, near_top), hypotf(1, 1 / slope)),
                 min_f(sides, hypotf(1, 1 / (slope * aspect))));
}

/* The least distance from which the corners of its box are in view from the front. */
static float fitting_distance_from_front(Vec3 half, float pitch, float aspect) {
    const float slope = tanf(radians(ORBIT_FOV) / 2) / MARGIN;
    const float up = sinf(pitch);
    const float level = cosf(pitch);
    const float near_bottom = (half.y * level + half.z * up) / slope - half.y * up;
    return max_f(near_bottom, half.x / (slope * aspect) + half.y * up) + half.z * level;
}

/* A flat model is seen more from above. */
static float pitch_for(Vec3 half_size) {
    return radians(lerp(42, 17, saturate(half_size.y / 0.5F)));
}

/* A survey fills its first view, although its corners then leave the picture as the camera circles it. */
static float orbit_distance(OrbitSubject subject, float aspect) {
    const float pitch = pitch_for(subject.half_size);
    return subject.is_survey ? fitting_distance_from_front(subject.half_size, pitch, aspect)
                             : max_f(fitting_distance(subject.half_size, pitch, aspect), NEAREST_ORBIT);
}

Camera studio_orbit_camera(OrbitSubject subject, float yaw) {
    const float pitch = pitch_for(subject.half_size);
    const Vec3 toward = {sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    const float distance = orbit_distance(subject, 2);
    return (Camera){
        {vec3_scale(toward, distance), vec3_splat(0), .fov = ORBIT_FOV}, .steering = STEERING_ORBIT, .speed = 0.5F};
}

/* A picture so narrow that the model would be lost in the studio's haze gets a wider angle instead. */
void studio_fit_camera(Studio *studio, float aspect) {
    const float narrowest = 0.75F;
    if (vec3_max_abs(studio->orbited.half_size) == 0 || !(aspect > 0))
        return;
    const float distance = orbit_distance(studio->orbited, max_f(aspect, narrowest));
    Pose *start = &studio->own_camera.start;
    *start = studio->home;
    start->position = vec3_scale(start->position, max_f(1, distance / vec3_length(start->position)));
    if (aspect < narrowest)
        start->fov = min_f(2 * atanf(tanf(radians(ORBIT_FOV) / 2) * narrowest / aspect) / radians(1), 130);
    studio_use_camera(studio, studio->playback.camera);
}

/* It looks at the point of its line of sight that is nearest to the model's middle, which is then the pivot. */
Pose studio_camera_at(const Studio *studio, double time_s) {
    const Model *model = &studio->model;
    if (studio->playback.camera == 0)
        return model->scene->camera.start;
    const ModelCamera *camera = &model->cameras.items[studio->playback.camera - 1];
    group_transforms(&model->contents, time_s, true, studio->groups);
    const Affine to_studio = placement_of(vec3_splat(0), studio->turn, vec3_splat(1 / studio->bounds.radius));
    const Affine map =
        affine_compose(to_studio, world_transform_from(&studio->groups[camera->group], studio->bounds.origin));
    Vec3 forward = vec3_scale(vec3_normalize(map.z), -1);
    if (!(vec3_length(forward) > 0.5F && vec3_length(map.origin) < 1e12F)) /* its node has no size, or no place */
        return studio->own_camera.start;
    if (hypotf(forward.x, forward.z) < LEAN)
        forward = vec3_along(vec3(0, forward.y, 0), vec3_normalize(map.y), -forward.y * LEAN);
    const float distance = max_f(-vec3_dot(map.origin, forward), 0.25F);
    const float parallel_fov = 2 * atanf(camera->half_height / studio->bounds.radius / distance) / radians(1);
    Pose pose = {map.origin, vec3_along(map.origin, forward, distance),
                 .fov = camera->fov > 0 ? camera->fov : clamp_f(parallel_fov, 0.01F, 179)};
    const CameraRays level = camera_rays_create(pose, 1, 1, 1);
    pose.roll = atan2f(vec3_dot(map.y, level.right), vec3_dot(map.y, level.up));
    return pose;
}

void studio_use_camera(Studio *studio, size_t number) {
    Camera *camera = &studio->model.scene->camera;
    *camera = studio->own_camera;
    studio->playback.camera = number;
    if (number == 0)
        return;
    camera->start = studio_camera_at(studio, 0);
    camera->path.count = 0;
    camera->lens.is_parallel = studio->model.cameras.items[number - 1].fov == 0;
}
