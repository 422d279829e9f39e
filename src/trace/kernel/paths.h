/* What the path tracer's two files share. */
#pragma once

#include "trace/kernel/camera.h"
#include "trace/kernel/sampling.h"
#include "trace/kernel/shading_points.h"
#include "trace/path.h"

/* What a path has met since the eye, or since its last matte bounce. */
typedef enum PathKind {
    PATH_FROM_CAMERA, /* sharp mirrors and glass at most */
    PATH_FROM_MATTE,  /* nothing */
    PATH_CAUSTIC,     /* only what makes caustics */
    PATH_BLURRED,
} PathKind;

/* The choices at a hit. Each has a dimension of the path's Sobol sequence; the first of all go to the path's start. */
typedef enum PathChoice {
    CHOICE_DIRECTION,
    CHOICE_LOBE,
    CHOICE_EMITTER,
    CHOICE_SKY,
    CHOICE_LIGHT,
    CHOICE_SURVIVAL,
    CHOICE_COUNT
} PathChoice;

typedef struct PathPacket {
    ConePacket cone;
    Lanes3 weight;
    Lanes pdf;       /* see BsdfSample */
    Lanes travelled; /* straight on, since that was drawn */
    SobolPacket sequence;
    LaneInts slot, kind, bounces;
    LaneInts turns;    /* the bounces that did not go straight on */
    LaneInts in_glass; /* 0 or 1 */
} PathPacket;

KERNEL_INLINE LaneInts path_dimension(const PathPacket *paths, PathChoice choice) {
    return (paths->bounces + 1) * CHOICE_COUNT + (int32_t)choice;
}

typedef struct PathVertices {
    ShadingPoints points; /* `w` of the radiance is a PathEnd */
    const PathPacket *paths;
    LaneMask leaves_gloss; /* photons carry what the glossy lobes reflect of lamps */
    LaneMask glass_blocks_shadows;
    Lanes occlusion; /* see MaterialPacket */
} PathVertices;

/* path_lights.c: samples the lights at a wave's hits. */
#define paths_light WITH_SET(paths_light, KERNEL_SET)
void paths_light(ShadowQueue *queue, PathVertices *wave, size_t packet_count);
