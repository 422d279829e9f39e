#include "trace/noise.h"

#include "base/random.h"

static int8_t lattice_value(uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t index = (z % NOISE_PERIOD * NOISE_PERIOD + y % NOISE_PERIOD) * NOISE_PERIOD + x % NOISE_PERIOD;
    return (int8_t)((int)(hash_mix(index + 1) % 255) - 127);
}

void noise_init(Noise *noise) {
    for (uint32_t z = 0; z <= NOISE_PERIOD; z++)
        for (uint32_t y = 0; y < NOISE_PERIOD; y++)
            for (uint32_t x = 0; x < NOISE_PERIOD; x++)
                for (uint32_t corner = 0; corner < 4; corner++)
                    noise->squares[y][x][z][corner] = lattice_value(x + corner % 2, y + corner / 2, z);
}
