/* The light from far away: what a ray sees if it hits nothing, and what that adds to every surface. */
#pragma once

#include "trace/kernel/packets.h"

/* The sky without its clouds or softboxes. */
KERNEL_INLINE Lanes3 sky_gradient(const Sky *sky, Lanes height) {
    const Lanes to_horizon = lanes_square(lanes_square(1 - lanes_min(lanes_abs(height), lanes_splat(1))));
    return lanes3_lerp(
        lanes3_select(lanes_positive(height), lanes3_from_rgb(sky->zenith), lanes3_from_rgb(sky->ground)),
        lanes3_from_rgb(sky->horizon), to_horizon);
}

/* A studio's softboxes show only in reflections, so the rays that come straight from the camera see a plain backdrop.
 */
KERNEL_INLINE Lanes3 sky_or_backdrop(const Sky *sky, Lanes3 radiance, Lanes height, LaneMask is_unturned) {
    return sky->softboxes[0] > 0 && !sky->panorama.pixels
               ? lanes3_select(is_unturned, sky_gradient(sky, height), radiance)
               : radiance;
}

/* `spread` is the angle that each ray stands for, in radians. */
#define sky_radiance WITH_SET(sky_radiance, KERNEL_SET)
Lanes3 sky_radiance(const Sky *sky, const Noise *noise, const Lanes3 *direction, Lanes spread, LaneMask mask);

/* The same, as a mirror of that roughness shows it to a viewer who faces it. */
#define sky_blurred WITH_SET(sky_blurred, KERNEL_SET)
Lanes3 sky_blurred(const TraceScene *world, const Lanes3 *direction, Lanes spread, Lanes roughness, LaneMask mask);

/* The radiance of a white surface that faces `normal`, with nothing between it and the sky. */
KERNEL_INLINE Lanes3 sky_irradiance(const SkyIrradiance *light, Lanes3 n) {
    const Lanes harmonics[8] = {
        n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.x * n.z, 3 * n.y * n.y - 1, n.x * n.x - n.z * n.z};
    Lanes3 sum = lanes3_from_rgb(light->terms[0]);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        sum = lanes3_along(sum, lanes3_from_rgb(light->terms[i + 1]), harmonics[i]);
    return lanes3_max(sum, lanes3_grey(0));
}

/* Where a direction is in a panorama, from its top left corner, in shares of its size. */
KERNEL_INLINE Lanes2 panorama_place(Lanes3 direction) {
    const Lanes ring = lanes_sqrt(direction.x * direction.x + direction.z * direction.z);
    return (Lanes2){0.5F + lanes_atan2(direction.x, -direction.z) * (0.5F / PI),
                    lanes_atan2(ring, direction.y) * (1 / PI)};
}

/* Fog veils what the eye sees, and does not change how things are lit. Returns the light that it adds on that stretch
 * of the rays, and dims their weight. */
KERNEL_INLINE Lanes3 fog_along(const TraceScene *world, Lanes distance, Lanes3 *weight) {
    const Fog *fog = &world->scene->fog;
    const Sky *sky = &world->scene->sky;
    const Rgb color = fog->has_color         ? fog->color
                      : sky->panorama.pixels ? world->sky_irradiance.terms[0]
                                             : sky->horizon;
    const Lanes clear = lanes_exp(-fog->density * distance);
    const Lanes3 added = lanes3_scale(lanes3_mul(*weight, lanes3_from_rgb(color)), 1 - clear);
    *weight = lanes3_scale(*weight, clear);
    return added;
}
