#include "trace/kernel/entries.h"
#include "trace/kernel/packets.h"

/* A white-hot core, a wide halo and four faint spikes, all of which reach zero at radius 1. */
static inline Lanes3 glow(Rgb color, Lanes x, float y) {
    const Lanes r2 = x * x + y * y;
    const Lanes window = lanes_square(lanes_at_least(1 - r2, 0));
    const Lanes core = lanes_reciprocal(lanes_square(1 + 160 * r2));
    const Lanes halo = 0.5F * lanes_reciprocal(1 + 45 * r2);
    const Lanes off_axis2 = lanes_min(x * x, lanes_splat(y * y));
    const Lanes spikes = 0.22F * window * lanes_reciprocal((1 + 14 * r2) * (1 + 2600 * off_axis2));
    return lanes3_along(lanes3_all(float4_max3(color) * core * window), lanes3_from_rgb(color),
                        (halo + spikes + 2 * core) * window);
}

/* The screen blend, which nears white and never passes it. */
static inline Lanes screened(Lanes under, Lanes light) {
    return under + (1 - under) * light * lanes_reciprocal(1 + 0.6F * light + 0.4F * lanes_at_least(light - 1, 0));
}

void shader_draw_corona(const Corona *corona, bool is_tone_mapped, float down, int first, int end, Rgb *row) {
    const float step = 1 / corona->radius.x;
    for (int column = first; column < end; column += LANE_COUNT) {
        const size_t count = (size_t)(end - column);
        const Lanes across = (lanes_from_ints(column + lanes_index()) + (0.5F - corona->center.x)) * step;
        const Lanes3 light = glow(corona->color, across, down);
        const Lanes4 under = lanes4_load(row + column, count);
        const Lanes3 color = is_tone_mapped ? (Lanes3){screened(under.xyz.x, light.x), screened(under.xyz.y, light.y),
                                                       screened(under.xyz.z, light.z)}
                                            : lanes3_add(under.xyz, light);
        const Lanes transparency = under.w * lanes_saturate(1 - lanes3_largest(light)); /* it hides what is behind */
        lanes4_store(row + column, count, (Lanes4){color, transparency});
    }
}
