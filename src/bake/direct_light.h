/* The light that comes to each site straight from what glows, and from the peaks of the sky. Every site takes the same
 * points of them, so that a shadow's error is smooth, and needs no denoising that would blur it. */
#pragma once

#include "bake/tiling.h"

/* Brings every site that is not dark up to that many samples. False if cancelled or out of memory. */
bool direct_light_sample(Tiling *tiling, unsigned samples, BakeLoop *loop);
