#include "import/capture/up_axis.h"

#include "base/sort.h"

enum { SAMPLES = 1024, STRAYS = SAMPLES / 100 };

UpAxis up_axis_along(Vec3 direction) {
    static const UpAxis AXES[3][2] = {{UP_X, UP_MINUS_X}, {UP_Y, UP_MINUS_Y}, {UP_Z, UP_MINUS_Z}};
    const int axis = vec3_longest_axis(direction);
    return AXES[axis][vec3_axis(direction, axis) < 0];
}

Vec3 up_axis_vector(UpAxis up) {
    static const Vec3 UPS[UP_AXIS_COUNT] = {
        [UP_X] = {1, 0, 0},        [UP_Y] = {0, 1, 0},        [UP_Z] = {0, 0, 1},
        [UP_MINUS_X] = {-1, 0, 0}, [UP_MINUS_Y] = {0, -1, 0}, [UP_MINUS_Z] = {0, 0, -1}};
    return UPS[up];
}

static Vec3 sample_of(const Mesh *cloud, size_t index) {
    const Vec3 origin = {(float)cloud->origin[0], (float)cloud->origin[1], (float)cloud->origin[2]};
    return vec3_add(origin, cloud->positions.items[index * cloud->positions.count / SAMPLES]);
}

/* Where the origin lies in the range of the points along an axis: 0 at the low end, and 1 at the high end. */
static float origin_share(const Mesh *cloud, int axis) {
    float values[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        const float value = vec3_axis(sample_of(cloud, i), axis);
        values[i] = isfinite(value) ? value : 0;
    }
    sort_floats(values, SAMPLES);
    return values[STRAYS] / (values[STRAYS] - values[SAMPLES - 1 - STRAYS]);
}

UpAxis up_axis_guess(const Mesh *cloud, UpAxis usual) {
    if (cloud->positions.count < SAMPLES / 8)
        return usual;
    const float shares[3] = {origin_share(cloud, 0), origin_share(cloud, 1), origin_share(cloud, 2)};
    for (int axis = 1; axis < 3; axis++) {
        const bool is_centred = fabsf(shares[0] - 0.5F) < 0.2F && fabsf(shares[3 - axis] - 0.5F) < 0.2F;
        const float beyond_end = fabsf(shares[axis] - 0.5F) - 0.5F;
        if (is_centred && beyond_end > -0.1F && beyond_end < 0.35F)
            return axis == 1 ? (shares[1] < 0.5F ? UP_Y : UP_MINUS_Y) : shares[2] < 0.5F ? UP_Z : usual;
    }
    return usual;
}

bool cloud_is_in_camera_axes(const Mesh *cloud, Pose *view_out) {
    Bounds seen = bounds_empty(); /* the slopes to the points, and their nearness */
    for (size_t i = 0; i < SAMPLES && cloud->positions.count > 0; i++) {
        const Vec3 point = sample_of(cloud, i);
        if (!(point.z > 0) || max_f(fabsf(point.x), fabsf(point.y)) > 1.5F * point.z)
            return false;
        seen = bounds_with_point(seen, vec3_scale(vec3(point.x, point.y, 1), 1 / point.z));
    }
    const Vec3 middle = bounds_center(seen);
    const float half_height = 0.6F * max_f(bounds_size(seen).y, 0.7F * bounds_size(seen).x);
    if (min_f(bounds_size(seen).x, bounds_size(seen).y) > 0.1F)
        *view_out = (Pose){{0, 0, 0},
                           vec3_scale(vec3(middle.x, middle.y, 1), 1 / middle.z),
                           .fov = 2 * atanf(half_height) / radians(1)};
    return true;
}
