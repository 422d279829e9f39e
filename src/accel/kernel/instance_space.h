/* Rays in an instance's own space. Part of the kernel. */
#pragma once

#include "accel/kernel/packet.h"

KERNEL_INLINE Lanes3 map_vectors(const Affine *map, Lanes3 v) {
    const Lanes3 x = lanes3_scale(lanes3_splat(map->x), v.x);
    return lanes3_along(lanes3_along(x, lanes3_splat(map->y), v.y), lanes3_splat(map->z), v.z);
}

/* Subtracting first keeps the detail of things far from the origin. */
KERNEL_INLINE Lanes3 local_origins(const RayStream *stream, const BvhInstance *instance, size_t first) {
    return map_vectors(&instance->to_local,
                       lanes3_sub(load_vectors(stream->origin, first), lanes3_splat(instance->to_world.origin)));
}
