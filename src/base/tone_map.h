/* tone_map, with a colour in each lane. */
#pragma once

#include "base/lanes3.h"

#define TONE_MAP_KNEE 0.8F

KERNEL_INLINE Lanes3 lanes_tone_map(Lanes3 radiance) {
    const float headroom = 1 - TONE_MAP_KNEE;
    const Lanes peak = lanes3_largest(radiance);
    const LaneMask is_bright = lanes_over(peak, TONE_MAP_KNEE);
    if (!lanes_any(is_bright))
        return radiance;
    /* One factor for all three channels keeps the hue; the light that it takes away bleaches the colour, as on film. */
    const Lanes mapped_peak = 1 - headroom * headroom / (peak - TONE_MAP_KNEE + headroom);
    const Lanes bleach = 1 - 1 / (1 + 0.15F * (peak - mapped_peak));
    const Lanes3 mapped = lanes3_lerp(lanes3_scale(radiance, mapped_peak / peak), lanes3_all(mapped_peak), bleach);
    return lanes3_select(is_bright, mapped, radiance);
}
