#include "content/inspect/viewpoint.h"

const char *const VIEW_NAMES[] = {"front", "back", "left", "right", "top", "bottom", "iso", NULL};

static const float MARGIN = 1.12F;

/* A camera that looks straight down leans by this angle to the front, to have a heading. It is too small to see. */
static const float LEAN = 2e-4F;

static Vec3 world_of_upright(const FileFrame *frame, Vec3 direction) {
    return affine_vector(&frame->turn, affine_covector(&frame->upright, direction));
}

Vec3 standard_view_direction(const FileFrame *frame, StandardView view) {
    const Vec3 directions[VIEW_COUNT] = {{0, 0, 1},    {0, 0, -1},    {-1, 0, 0}, {1, 0, 0},
                                         {0, 1, LEAN}, {0, -1, LEAN}, {1, 1, 1}};
    return vec3_normalize(world_of_upright(frame, directions[view]));
}

Pose pose_framing(const FileFrame *frame, FileBox box, Vec3 toward_camera, float fov, bool is_parallel, float aspect) {
    const Vec3 right = vec3_normalize(vec3_cross(vec3(0, 1, 0), toward_camera));
    const Vec3 up = vec3_cross(toward_camera, right);
    const Vec3 half = vec3d_rounded(vec3d_along((Vec3d){0}, file_box_size(box), frame->scale / 2));
    const float slope = tanf(radians(fov) / 2);
    float half_height = 1e-6F * vec3_length(half) + 1e-12F;
    float distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        const Vec3 signed_half = {corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y,
                                  corner & 4 ? half.z : -half.z};
        const Vec3 offset = affine_vector(&frame->turn, signed_half);
        const float height = MARGIN * max_f(fabsf(vec3_dot(offset, up)), fabsf(vec3_dot(offset, right)) / aspect);
        half_height = max_f(half_height, height);
        distance = max_f(distance, height / slope + vec3_dot(offset, toward_camera));
    }
    if (is_parallel) { /* its rays start beside the camera, which must stay outside the box however it turns */
        distance = max_f(half_height / slope, 2 * vec3_length(half));
        fov = 2 * atanf(half_height / distance) / radians(1);
    }
    const Vec3 center = frame_to_world(frame, file_box_center(box));
    return (Pose){vec3_along(center, toward_camera, distance > 0 ? distance : 1), center, .fov = fov};
}

/* A scan's stray specks would leave the rest a dot. An animated model's bulk holds all of its poses. */
static FileBox box_to_frame(const FileFrame *frame) {
    const bool has_strays = vec3d_length(file_box_size(frame->whole)) > 8 * vec3d_length(file_box_size(frame->bulk));
    const Vec3d min = frame->whole.min;
    const Vec3d max = frame->whole.max;
    const FileBox *bulk = &frame->bulk;
    return has_strays ? *bulk
                      : (FileBox){{fmin(min.x, bulk->min.x), fmin(min.y, bulk->min.y), fmin(min.z, bulk->min.z)},
                                  {fmax(max.x, bulk->max.x), fmax(max.y, bulk->max.y), fmax(max.z, bulk->max.z)}};
}

Pose viewpoint_pose(const Viewpoint *viewpoint, const FileFrame *frame, Pose own, float aspect) {
    if (viewpoint->kind == VIEWPOINT_OWN)
        return own;
    if (viewpoint->kind == VIEWPOINT_STANDARD)
        return pose_framing(frame, box_to_frame(frame), standard_view_direction(frame, viewpoint->view), own.fov,
                            viewpoint->is_parallel, aspect);
    Pose pose = {frame_to_world(frame, viewpoint->position), frame_to_world(frame, viewpoint->look_at),
                 .fov = viewpoint->fov > 0 ? viewpoint->fov : own.fov};
    const Vec3 offset = vec3_sub(pose.position, pose.look_at);
    if (hypotf(offset.x, offset.z) < LEAN / 2 * fabsf(offset.y))
        pose.position = vec3_along(pose.look_at, standard_view_direction(frame, offset.y > 0 ? VIEW_TOP : VIEW_BOTTOM),
                                   fabsf(offset.y));
    return pose;
}

Viewpoint viewpoint_of_pose(Pose pose, bool is_parallel, const FileFrame *frame) {
    return (Viewpoint){VIEWPOINT_CAMERA, .position = frame_to_file(frame, pose.position),
                       .look_at = frame_to_file(frame, pose.look_at), .fov = pose.fov, .is_parallel = is_parallel};
}
