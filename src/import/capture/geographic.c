#include "import/capture/geographic.h"

enum { SAMPLES = 4096 };

static const double METRES_A_DEGREE = 111320;

/* Taken as they are, degrees would make the land a needle at least this many times as tall as it is wide. */
static const float NEEDLE = 100;

Affine geographic_to_metres(Model *model, Mesh *mesh) {
    Bounds box = bounds_empty();
    for (size_t i = 0; i < mesh->positions.count; i += 1 + mesh->positions.count / SAMPLES)
        if (isfinite(vec3_length(mesh->positions.items[i])))
            box = bounds_with_point(box, mesh->positions.items[i]);
    const Vec3 size = bounds_size(box);
    const double longitude = mesh->origin[0] + (double)bounds_center(box).x;
    const double latitude = mesh->origin[1] + (double)bounds_center(box).y;
    const float width = max_f(size.x, size.y);
    if (!(min_f(size.x, size.y) > 0 && size.z > NEEDLE * width && width < 10 && fabs(longitude) <= 360 &&
          fabs(latitude) < 89 && hypot(longitude, latitude) > (double)(2 * width)))
        return affine_identity();
    const Vec3 degrees = {(float)(1 / (METRES_A_DEGREE * cos(latitude * M_PI / 180))), (float)(1 / METRES_A_DEGREE), 1};
    for (size_t i = 0; i < mesh->positions.count; i++) {
        mesh->positions.items[i].x /= degrees.x;
        mesh->positions.items[i].y /= degrees.y;
    }
    mesh->origin[0] /= (double)degrees.x;
    mesh->origin[1] /= (double)degrees.y;
    model->hints.stretch = vec3(1 / degrees.x, 1 / degrees.y, 1);
    model->up = UP_Z;
    return affine_scaling(degrees, vec3_splat(0));
}
