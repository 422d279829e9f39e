/* The Gaussian splats that a wave's rays pass through on their way to a surface or the sky. */
#pragma once

#include "accel/tlas_splats.h"
#include "trace/kernel/packets.h"

typedef struct SplatPacket {
    Lanes3 color; /* in display (sRGB) values, already multiplied by its opacity */
    Lanes transmittance;
} SplatPacket;

/* Each ray goes as far as the batch's `distance`. */
#define splats_along WITH_SET(splats_along, KERNEL_SET)
void splats_along(const TraceScene *world, const RayBatch *batch, SplatPurpose purpose, SplatPacket *packets_out);

/* Returns the light that the splats give to rays of that weight, and dims the weight by what they hide. Exposure then
 * leaves their colours as they were trained, and so does tone mapping, nearly, in the lanes of `undoes_tone_map`. */
#define splats_radiance WITH_SET(splats_radiance, KERNEL_SET)
Lanes3 splats_radiance(const TraceScene *world, const SplatPacket *splats, LaneMask undoes_tone_map, Lanes3 *weight);

/* Lays splats over finished colours, in display values, as training blended them. The fourth lane of an overlay is its
 * opacity, and that of a colour its transparency. */
#define splats_lay_over WITH_SET(splats_lay_over, KERNEL_SET)
void splats_lay_over(const Float4 *overlays, float scale, bool clips, size_t count, Rgb *colors);
