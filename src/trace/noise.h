/* Smooth value noise from a small table, which repeats every 32 units. */
#pragma once

#include <stdint.h>

enum { NOISE_PERIOD = 32 };

typedef struct Noise {
    /* By y, x and z. Each entry has the four corners of a square in x and y, and the first z is repeated at the end, so
     * that the eight corners of a cell are one load. */
    int8_t squares[NOISE_PERIOD][NOISE_PERIOD][NOISE_PERIOD + 1][4];
    int8_t padding[8]; /* that load takes sixteen bytes */
} Noise;

void noise_init(Noise *noise);
