/* Works out, a packet at a time, what each ray needs in order to go on alone. */
#include "accel/kernel/packet.h"
#include "base/lanes3.h"

KERNEL_INLINE Lanes3 turned(Lanes3 v, LaneMask x_is_last, LaneMask y_is_last) {
    return lanes3_select(x_is_last, (Lanes3){v.y, v.z, v.x}, lanes3_select(y_is_last, (Lanes3){v.z, v.x, v.y}, v));
}

KERNEL_INLINE void prepare_packet(RayStream *stream, size_t first) {
    LaneInts axis;
    memcpy(&axis, &stream->axis[first], sizeof axis);
    const LaneMask x_is_last = ints_equal(axis, 0);
    const LaneMask y_is_last = ints_equal(axis, 1);
    const Lanes3 direction = turned(load_vectors(stream->direction, first), x_is_last, y_is_last);
    const Lanes inverse_z = turned(load_vectors(stream->inverse, first), x_is_last, y_is_last).z;
    store_vectors(stream->turned_origin, first, turned(load_vectors(stream->origin, first), x_is_last, y_is_last));
    store_vectors(stream->shear, first, (Lanes3){direction.x * -inverse_z, direction.y * -inverse_z, inverse_z});
    for (int i = 0; i < 3; i++) {
        const LaneInts source = ints_select(x_is_last, ints_splat((i + 1) % 3), ints_either(y_is_last, (i + 2) % 3, i));
        store_ints(&stream->axes[i][first], source * BVH_WIDTH);
        const Lanes to_low = lanes_load(&stream->to_low[i][first]);
        const Lanes to_high = lanes_load(&stream->to_high[i][first]);
        lanes_store(&stream->to_front[i][first], lanes_min(to_low, to_high));
        lanes_store(&stream->to_back[i][first], lanes_max(to_low, to_high));
        const LaneMask is_backward = lanes_under(lanes_load(&stream->inverse[i][first]), 0);
        store_ints(&stream->fronts[i][first], ints_either(is_backward, (2 * i + 1) * BVH_WIDTH, 2 * i * BVH_WIDTH));
    }
}

void single_ray_prepare(RayStream *stream, RaySet rays) {
    rays &= ~stream->prepared;
    for (unsigned bits; rays;) {
        const size_t first = take_packet(&rays, &bits);
        prepare_packet(stream, first);
        stream->prepared |= (RaySet)PACKET << first;
    }
}
