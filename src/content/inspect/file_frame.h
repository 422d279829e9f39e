/* The way between a file's own coordinates, in which everything is typed and printed, and the space that is traced,
 * where the studio has centred the model, scaled it and stood it up. */
#pragma once

#include "geometry/vec3d.h"
#include "scene/scene_bounds.h"

typedef struct FileBox {
    Vec3d min, max;
} FileBox;

typedef struct FileFrame {
    Vec3d origin;   /* the point of the file that is at the world's zero */
    Affine turn;    /* from the file's directions to the world's */
    Affine upright; /* the part of that turn that stands the model up, without turning it to the viewer */
    double scale;   /* the length in the world of the file's unit */
    Vec3 stretch;   /* a further scale for each of its axes, where they differ in unit, as degrees and metres do */
    FileBox whole, bulk;
} FileFrame;

static inline Vec3 frame_to_world(const FileFrame *frame, Vec3d point) {
    const Vec3d offset = vec3d_along((Vec3d){0}, vec3d_sub(point, frame->origin), frame->scale);
    const Affine map = affine_compose(frame->turn, affine_scaling(frame->stretch, vec3_splat(0)));
    return vec3d_rounded(vec3d_mapped(&map, offset));
}

static inline Vec3d frame_to_file(const FileFrame *frame, Vec3 point) {
    const Vec3 turned = affine_covector(&frame->turn, point);
    const Vec3 offset = {turned.x / frame->stretch.x, turned.y / frame->stretch.y, turned.z / frame->stretch.z};
    return vec3d_along(frame->origin, vec3d_of(offset), 1 / frame->scale);
}

/* One of the file's axes, as a unit vector in the world. */
static inline Vec3 frame_axis(const FileFrame *frame, int axis) {
    return axis == 0 ? frame->turn.x : axis == 1 ? frame->turn.y : frame->turn.z;
}

/* In the file's coordinates. */
static inline Vec3 frame_up(const FileFrame *frame) {
    return affine_row(&frame->upright, 1);
}

static inline Vec3d file_box_size(FileBox box) {
    return vec3d_sub(box.max, box.min);
}

static inline Vec3d file_box_center(FileBox box) {
    return vec3d_along(box.min, file_box_size(box), 0.5);
}

/* The bulk's longest side, by which tolerances and the number of digits go. */
static inline double frame_size(const FileFrame *frame) {
    const double size = (double)vec3_max_abs(vec3d_rounded(file_box_size(frame->bulk)));
    return size > 0 ? size : 1;
}

/* For contents that are traced as they are. */
static inline FileFrame frame_of_bounds(const SceneBounds *bounds) {
    const Vec3d origin = vec3d_of_array(bounds->origin);
    return (FileFrame){
        .turn = affine_identity(),
        .upright = affine_identity(),
        .scale = 1,
        .stretch = {1, 1, 1},
        .whole = {vec3d_add(origin, vec3d_of(bounds->whole.min)), vec3d_add(origin, vec3d_of(bounds->whole.max))},
        .bulk = {vec3d_add(origin, vec3d_of(bounds->bulk.min)), vec3d_add(origin, vec3d_of(bounds->bulk.max))}};
}
