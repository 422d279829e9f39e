/* Where every pixel gets rays, they are traced a square block at a time. */
#pragma once

#include "sample/region.h"
#include "sample/settings.h"

enum { BLOCK_SIDE = 16, BLOCK_PIXELS = BLOCK_SIDE * BLOCK_SIDE };

_Static_assert((int)BLOCK_PIXELS <= (int)SOURCE_BATCH, "a block is one batch");

/* A block's packets are squares of 4x4 pixels along a Z curve, so that each run of 16 or 64 rays is compact. */
static inline Offset packet_corner(int packet) {
    return (Offset){(uint8_t)(4 * ((packet & 1) | (packet >> 1 & 2))),
                    (uint8_t)(4 * ((packet >> 1 & 1) | (packet >> 2 & 2)))};
}
