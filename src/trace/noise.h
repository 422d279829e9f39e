/* Smooth value noise from a small table, which repeats every 32 units. */
#pragma once

#include "base/float4.h"
#include "base/vec.h"

enum { NOISE_PERIOD = 32 };

typedef struct Noise {
    /* Each entry has the four corners of a square in x and y, so that a look-up is two loads. */
    int8_t squares[NOISE_PERIOD][NOISE_PERIOD][NOISE_PERIOD][4];
} Noise;

void noise_init(Noise *noise);

/* A sum of octaves, from about -1 to 1. Those finer than `footprint` fade to their mean, zero, and cost nothing. */
float noise_fractal(const Noise *noise, Vec3 point, float footprint, int octaves);
