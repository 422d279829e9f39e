/* Whitted's tracer ("An Improved Illumination Model for Shaded Display", 1980), in waves instead of by recursion: a
 * wave of rays is traced, then shaded, then lit. Mirrors and glass put every branch on a stack for later waves. Nothing
 * is left to chance, so there is no noise. This is what its three files share. */
#pragma once

#include "trace/kernel/camera.h"
#include "trace/kernel/shading_points.h"
#include "trace/tracer.h"

typedef enum WhittedFlag {
    WHITTED_IN_GLASS = 1,
    WHITTED_HAS_FANNED = 2,
    WHITTED_SKIPS_LAMPS = 4, /* a highlight shows them */
} WhittedFlag;

typedef struct WhittedRays {
    ConePacket cone;
    Lanes3 weight; /* the share of what the ray sees that reaches the picture */
    Lanes blur;    /* the roughness of the surfaces that it has left, as if they were one */
    LaneInts pixel, bounces, flags;
} WhittedRays;

typedef struct WhittedHits {
    ShadingPoints points; /* `w` of the radiance is the share of the pixel that is transparent */
    LaneMask is_baked;    /* the matte light is in the store */
    Lanes blur;           /* of the rays that came */
    Lanes lamp_gloss;     /* the share of the lamps' glossy reflection that no ray will find */
} WhittedHits;

enum { WHITTED_MAX_PENDING = 3072 };

/* The rays that one generation of rays gives rise to. Those that go back and those that go on are kept apart, so that
 * the rays of a wave go alike. */
typedef struct Generation {
    LaneStack mirrored, passed;
} Generation;

typedef struct Whitted {
    const TraceContext *context;
    Rgb *colors;
    Float4 overlays[TRACER_MAX_PIXELS]; /* the splats in front of each; see splats_lay_over */
    Generation generations[2];
    Generation *next; /* which of those takes new branches */
    int16_t rays_left[TRACER_MAX_PIXELS];
    ShadowQueue shadows;
    float storage[4][LANE_STACK_FLOATS(WhittedRays, WHITTED_MAX_PENDING)];
} Whitted;

/* The light that reaches hits from their surroundings, as what a white surface shows. */
typedef struct AmbientLight {
    Lanes3 total;
    Lanes3
        open_sky; /* what it would be with nothing but the sky; set if a glossy lobe is rough, or there is no store */
    Lanes occlusion; /* see MaterialPacket */
} AmbientLight;

/* whitted_branches.c: sends on what the surfaces mirror, bend and let through. `rays` have arrived at them. */
#define whitted_branch WITH_SET(whitted_branch, KERNEL_SET)
void whitted_branch(Whitted *tracer, const WhittedRays *rays, const SurfacePacket *surfaces,
                    const AmbientLight *ambient, WhittedHits *hits);

/* whitted_lights.c: adds the light of suns, points and proxy lights to a wave's hits. */
#define whitted_light WITH_SET(whitted_light, KERNEL_SET)
void whitted_light(Whitted *tracer, WhittedHits *wave, size_t packet_count);
