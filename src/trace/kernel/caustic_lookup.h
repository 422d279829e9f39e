/* The cells of a CausticGrid that a packet of hits is in. */
#pragma once

#include "trace/caustic_map.h"
#include "trace/kernel/surfaces.h"

typedef struct CausticCells {
    LaneUints key; /* never 0 */
    Lanes area;    /* of the surface within the cell, on average over the grid's offsets */
} CausticCells;

KERNEL_INLINE LaneUints hash_with(LaneUints hash, Lanes whole_number) {
    return lanes_hash(hash + (LaneUints)(whole_number + 0.5F));
}

KERNEL_INLINE CausticCells caustic_cells(const CausticGrid *grid, const SurfacePacket *surfaces, LaneMask is_coarse) {
    const Lanes3 offset = lanes3_sub(surfaces->position, lanes3_splat(grid->eye));
    const Lanes wanted = lanes_at_least(lanes3_length(offset) * grid->size_per_distance, grid->least_size);
    const Lanes level = lanes_clamp(lanes_floor(lanes_log2(wanted) + grid->level_offset), -50, 50) +
                        lanes_either(is_coarse, CAUSTIC_COARSE_LEVELS, 0);
    const Lanes size = (Lanes)((ints_from_lanes(level) + 127) << 23) * exp2f(0.5F - grid->level_offset);
    const Lanes3 place = lanes3_along(lanes3_splat(grid->offset), offset, 1 / size);
    const Lanes side =
        lanes_either(lanes_positive(lanes3_dot(surfaces->normal, lanes3_splat(grid->side_axis))), 0, 128);
    LaneUints key = hash_with((LaneUints){0}, level + side + lanes_either(is_coarse, 256, 0));
    key = hash_with(hash_with(hash_with(key, lanes_floor(place.x)), lanes_floor(place.y)), lanes_floor(place.z));
    /* A slanted surface keeps up to 6% less of itself in a point's cell than one along the grid does. */
    const Lanes3 squares = lanes3_mul(surfaces->normal, surfaces->normal);
    const Lanes slant = lanes_sqrt(lanes_saturate(1 - lanes3_dot(squares, squares)));
    return (CausticCells){key | 0x80000000U, size * size * (1 - 0.07F * slant)};
}

/* What a white surface shows at the mask's hits; black in the other lanes. */
KERNEL_INLINE Lanes3 caustics_at(const CausticGrid *grid, const SurfacePacket *surfaces, LaneMask mask,
                                 LaneMask is_coarse) {
    const LaneUints key = caustic_cells(grid, surfaces, is_coarse).key;
    Lanes3 light = lanes3_grey(0);
    for (uint32_t probe = 0; probe < CAUSTIC_MAX_PROBES && lanes_any(mask); probe++) {
        const LaneInts slot = (LaneInts)((key + probe) & grid->slot_mask);
        const LaneInts found = ints_gather(grid->keys, slot);
        const LaneMask matches = mask & ints_equal(found ^ (LaneInts)key, 0);
        if (lanes_any(matches))
            lanes3_set(&light, matches, lanes4_gather(grid->lights, ints_filled(matches, slot)).xyz);
        mask &= ~matches & ~ints_equal(found, 0);
    }
    return light;
}
