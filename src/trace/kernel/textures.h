/* Textures, averaged over each ray's footprint, so that one ray shows a fine pattern as its mean. Patterns are
 * box-filtered in closed form, noise drops its fine octaves, and images take several taps along the ellipse. */
#pragma once

#include "trace/kernel/footprint.h"

/* noise.c: a sum of octaves, from about -1 to 1. Those finer than `footprint` fade to their mean, zero. Lanes outside
 * the mask cost no octaves. */
#define noise_fractal WITH_SET(noise_fractal, KERNEL_SET)
Lanes noise_fractal(const Noise *noise, const Lanes3 *point, Lanes footprint, int octaves, LaneMask mask);

/* patterns.c: each gives the share of the footprint that the texture covers. */
#define pattern_cover WITH_SET(pattern_cover, KERNEL_SET)
Lanes pattern_cover(const Texture *texture, const Footprint *footprint);

#define solid_cover WITH_SET(solid_cover, KERNEL_SET)
Lanes solid_cover(const Noise *noise, const Texture *texture, const SurfacePacket *surfaces, Lanes width,
                  LaneMask mask);

#define wireframe_cover WITH_SET(wireframe_cover, KERNEL_SET)
Lanes wireframe_cover(const SurfacePacket *surfaces, Lanes width);

/* images.c: the colour is multiplied by alpha, unless the image holds numbers. */
#define image_filtered WITH_SET(image_filtered, KERNEL_SET)
Lanes4 image_filtered(const Mipmap *mipmap, const Texture *texture, const Footprint *footprint, LaneMask mask);
