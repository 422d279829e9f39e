/* The rays through a packet of pixels. */
#pragma once

#include "trace/camera_rays.h"
#include "trace/kernel/packets.h"

/* Rays, and the cones that they stand for (Amanatides, "Ray Tracing with Cones", 1984). */
typedef struct ConePacket {
    RayPacket axis;
    Lanes width;  /* at the origin */
    Lanes spread; /* how much wider for each unit of distance */
} ConePacket;

KERNEL_INLINE Lanes3 camera_offset(const CameraRays *camera, Lanes right, Lanes up) {
    return lanes3_along(lanes3_scale(lanes3_splat(camera->right), right), lanes3_splat(camera->up), up);
}

/* `footprint` is the width that each ray stands for, in pixels. */
KERNEL_INLINE ConePacket camera_cones(const CameraRays *camera, Lanes2 pixel, float footprint) {
    const Lanes3 position = lanes3_splat(camera->position);
    const Lanes3 forward = lanes3_splat(camera->forward);
    const Lanes3 offset = camera_offset(camera, (pixel.x - camera->center.x) * camera->step.x,
                                        (camera->center.y - pixel.y) * camera->step.y);
    const Lanes size = lanes_splat(camera->step.y * footprint);
    if (camera->parallel_scale > 0)
        return (ConePacket){{lanes3_along(position, offset, lanes_splat(camera->parallel_scale)), forward},
                            size * camera->parallel_scale,
                            lanes_splat(0)};
    return (ConePacket){{position, lanes3_normalize(lanes3_add(forward, offset))}, lanes_splat(0), size};
}

/* Moves each ray to a place on a thin lens, given in the unit square, and aims it where it met the plane of focus. */
KERNEL_INLINE void camera_defocus(const CameraRays *camera, Lanes2 at, RayPacket *rays) {
    const Lanes2 disc = lanes_on_circle(camera->lens_radius * lanes_sqrt(at.x), at.y);
    const Lanes3 offset = camera_offset(camera, disc.x, disc.y);
    const Lanes to_focus = camera->focus / lanes3_dot(rays->direction, lanes3_splat(camera->forward));
    rays->origin = lanes3_add(rays->origin, offset);
    rays->direction = lanes3_normalize(lanes3_sub(lanes3_scale(rays->direction, to_focus), offset));
}
