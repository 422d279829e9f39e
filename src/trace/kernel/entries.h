/* The functions that make up this instruction set's Shader. */
#pragma once

#include "base/kernel_set.h"
#include "trace/shader.h"

#define shader_trace WITH_SET(shader_trace, KERNEL_SET)
#define shader_display WITH_SET(shader_display, KERNEL_SET)
#define shader_draw_corona WITH_SET(shader_draw_corona, KERNEL_SET)
#define shader_follow_from_camera WITH_SET(shader_follow_from_camera, KERNEL_SET)
#define shader_follow_from_surfaces WITH_SET(shader_follow_from_surfaces, KERNEL_SET)
#define shader_fly_photons WITH_SET(shader_fly_photons, KERNEL_SET)
#define shader_probe_irradiance WITH_SET(shader_probe_irradiance, KERNEL_SET)
#define shader_transmittances WITH_SET(shader_transmittances, KERNEL_SET)
#define shader_sobol_points WITH_SET(shader_sobol_points, KERNEL_SET)
#define shader_sample_emitters WITH_SET(shader_sample_emitters, KERNEL_SET)
#define shader_sample_sky WITH_SET(shader_sample_sky, KERNEL_SET)
#define shader_sky_radiances WITH_SET(shader_sky_radiances, KERNEL_SET)
#define shader_blur_sky WITH_SET(shader_blur_sky, KERNEL_SET)
#define shader_fill_albedos WITH_SET(shader_fill_albedos, KERNEL_SET)

ShaderTrace shader_trace;
ShaderDisplay shader_display;
ShaderDrawCorona shader_draw_corona;
ShaderFollowFromCamera shader_follow_from_camera;
ShaderFollowFromSurfaces shader_follow_from_surfaces;
ShaderFlyPhotons shader_fly_photons;
ShaderProbeIrradiance shader_probe_irradiance;
ShaderTransmittances shader_transmittances;
ShaderSobolPoints shader_sobol_points;
ShaderSampleEmitters shader_sample_emitters;
ShaderSampleSky shader_sample_sky;
ShaderSkyRadiances shader_sky_radiances;
ShaderBlurSky shader_blur_sky;
ShaderFillAlbedos shader_fill_albedos;
