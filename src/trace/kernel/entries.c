#include "trace/kernel/entries.h"

const Shader WITH_SET(shader, KERNEL_SET) = {
    .trace = shader_trace,
    .display = shader_display,
    .draw_corona = shader_draw_corona,
    .follow_from_camera = shader_follow_from_camera,
    .follow_from_surfaces = shader_follow_from_surfaces,
    .fly_photons = shader_fly_photons,
    .probe_irradiance = shader_probe_irradiance,
    .transmittances = shader_transmittances,
    .sobol_points = shader_sobol_points,
    .sample_emitters = shader_sample_emitters,
    .sample_sky = shader_sample_sky,
    .sky_radiances = shader_sky_radiances,
    .blur_sky = shader_blur_sky,
    .fill_albedos = shader_fill_albedos,
};
