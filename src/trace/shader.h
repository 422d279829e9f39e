/* The shading, whose source in kernel/ is compiled once for each instruction set. Any thread may call these, and none
 * allocates but for the photons' list. */
#pragma once

#include "trace/albedo_table.h"
#include "trace/corona.h"
#include "trace/emitters.h"
#include "trace/irradiance_probe.h"
#include "trace/path.h"
#include "trace/photon.h"

/* As tracer_trace, for at most TRACER_MAX_PIXELS. */
typedef void ShaderTrace(const TraceContext *context, const Vec2 *pixels, size_t count, float footprint,
                         Rgb *colors_out);

/* Multiplies radiances by `scale`, and then exposes and tone-maps them if the context says so. */
typedef void ShaderDisplay(const TraceContext *context, Rgb *colors, size_t count, float scale);

/* Draws on the columns from `first` up to `end` of a row that is `down` radii below the corona's centre. */
typedef void ShaderDrawCorona(const Corona *corona, bool is_tone_mapped, float down, int first, int end, Rgb *row);

/* Each follows one path for each sample. The fourth lane of its radiance is a PathEnd. */
typedef void ShaderFollowFromCamera(const CameraPaths *paths, size_t count, Rgb *radiances_out);
typedef void ShaderFollowFromSurfaces(const Transport *transport, const SurfaceSample *samples, size_t count,
                                      Rgb *radiances_out);

/* Adds to `hits` each place where a photon falls after a mirror or glass has turned it. */
typedef void ShaderFlyPhotons(const PhotonFlight *flight, const Photon *photons, size_t count, PhotonHits *hits);

/* For at most RAY_BATCH_SIZE probes, sums what a white surface shows of each one's samples of the lights. For a probe
 * whose first sample is 0, `delta_out` gets the light of suns and points. */
typedef void ShaderProbeIrradiance(const ProbeLights *lights, const IrradianceProbe *probes, size_t count,
                                   Rgb *sampled_out, Rgb *delta_out);

/* The share of light that gets along each ray, whose direction is of unit length. Textures are filtered by `width`. */
typedef void ShaderTransmittances(const TraceScene *world, const Ray *rays, size_t count, float width, Rgb *shares_out);

/* A run of points of a scrambled Sobol sequence in the unit square. Each dimension is another such sequence. */
typedef void ShaderSobolPoints(uint32_t seed, uint32_t first_index, int dimension, size_t count, Vec2 *points_out);

/* The scene must have emitters. `picks` choose among them, and `places` in the unit square a point on each. If `picks`
 * is NULL the places do both, so that an even spread of them is even over all the emitters together. */
typedef void ShaderSampleEmitters(const TraceScene *world, const float *picks, const Vec2 *places, size_t count,
                                  EmitterPoint *points_out);

/* The sky must have peaks. */
typedef void ShaderSampleSky(const TraceScene *world, const Vec2 *places, size_t count, SkySample *samples_out);

typedef void ShaderSkyRadiances(const Sky *sky, const Noise *noise, const Vec3 *directions, size_t count,
                                Rgb *radiances_out);
typedef void ShaderBlurSky(const SkyBin *bins, size_t count, BlurredSky *blurred_out);
typedef void ShaderFillAlbedos(AlbedoTable *table, bool with_sheen);

struct Shader {
    ShaderTrace *trace;
    ShaderDisplay *display;
    ShaderDrawCorona *draw_corona;
    ShaderFollowFromCamera *follow_from_camera;
    ShaderFollowFromSurfaces *follow_from_surfaces;
    ShaderFlyPhotons *fly_photons;
    ShaderProbeIrradiance *probe_irradiance;
    ShaderTransmittances *transmittances;
    ShaderSobolPoints *sobol_points;
    ShaderSampleEmitters *sample_emitters;
    ShaderSampleSky *sample_sky;
    ShaderSkyRadiances *sky_radiances;
    ShaderBlurSky *blur_sky;
    ShaderFillAlbedos *fill_albedos;
};

/* The CPU must be able to run that kind. */
const Shader *shader_find(KernelKind kind);
