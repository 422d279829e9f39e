/* One frame into one block, with a voxel in each lane. A voxel takes the pixel that its centre falls in. */
#include "base/kernel_set.h"
#include "base/lanes_memory.h"
#include "fuse/tsdf.h"

#define integrate_block WITH_SET(integrate_block, KERNEL_SET)

BlockIntegrator integrate_block;

/* A colour is the mean of about this many frames at most, as its bits could not take in a smaller share. */
static const float MOST_COLOR_WEIGHT = 24;

enum { CHANNEL_MASK = (1 << TSDF_COLOR_BITS) - 1, PLAIN_GREY = 0xB4B4B4 };

KERNEL_INLINE LaneInts blend_colors(LaneInts stored, LaneInts seen, Lanes share) {
    LaneInts blended = {0};
    for (int channel = 0; channel < 3; channel++) {
        const Lanes before = lanes_from_ints(stored >> channel * TSDF_COLOR_BITS & CHANNEL_MASK);
        const Lanes now = lanes_from_ints((seen >> 8 * channel & 255) << 2);
        blended |= ints_from_lanes(lanes_madd(now - before, share, before + 0.5F)) << channel * TSDF_COLOR_BITS;
    }
    return blended;
}

KERNEL_INLINE void update_voxels(VoxelBlock *block, size_t first, LaneMask seen, Lanes distance, LaneInts colors) {
    const Lanes weight = lanes_load(&block->weights[first]) + lanes_where(seen, lanes_splat(1));
    const Lanes share = lanes_where(seen, 1 / lanes_at_least(weight, 1));
    const Lanes before = lanes_load(&block->distances[first]);
    lanes_store(&block->weights[first], weight);
    lanes_store(&block->distances[first], lanes_madd(lanes_where(seen, distance) - before, share, before));
    LaneInts stored;
    memcpy(&stored, &block->colors[first], sizeof stored);
    stored = blend_colors(stored, colors, lanes_where(seen, lanes_at_least(share, 1 / MOST_COLOR_WEIGHT)));
    memcpy(&block->colors[first], &stored, sizeof stored);
}

void integrate_block(VoxelBlock *block, const Affine *to_camera, const DepthFrame *frame, float truncation_m) {
    const Intrinsics camera = frame->intrinsics;
    const Affine map = *to_camera;
    const float inverse_truncation = 1 / truncation_m;
    for (size_t first = 0; first < BLOCK_VOXELS; first += LANE_COUNT) {
        const LaneInts voxel = lanes_index() + (int32_t)first;
        Lanes3 p = lanes3_along(lanes3_splat(map.origin), lanes3_splat(map.x), lanes_from_ints(voxel & 7));
        p = lanes3_along(p, lanes3_splat(map.y), lanes_from_ints(voxel >> 3 & 7));
        p = lanes3_along(p, lanes3_splat(map.z), lanes_from_ints(voxel >> 6));
        const Lanes inverse_z = 1 / p.z;
        const Lanes2 slope = {p.x * inverse_z, p.y * inverse_z};
        const Lanes x = slope.x * camera.fx + (camera.cx + 0.5F);
        const Lanes y = slope.y * camera.fy + (camera.cy + 0.5F);
        const LaneMask in_view = lanes_positive(p.z) & lanes_positive(x) & lanes_positive(y) &
                                 lanes_under(x, (float)frame->width) & lanes_under(y, (float)frame->height);
        const LaneInts pixel =
            ints_from_lanes(lanes_where(in_view, y)) * frame->width + ints_from_lanes(lanes_where(in_view, x));
        const Lanes depth = lanes_gather(frame->depths.items, pixel);
        const Lanes along_ray = lanes_sqrt(lanes_madd(slope.x, slope.x, lanes_madd(slope.y, slope.y, lanes_splat(1))));
        const Lanes distance = (depth - p.z) * along_ray * inverse_truncation;
        const LaneMask seen = in_view & lanes_positive(depth) & lanes_over(distance, -1);
        if (lanes_any(seen))
            update_voxels(block, first, seen, lanes_min(distance, lanes_splat(1)),
                          frame->colors.count ? ints_gather(frame->colors.items, pixel) : ints_splat(PLAIN_GREY));
    }
}
