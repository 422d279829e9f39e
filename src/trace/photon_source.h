/* Starts photons at the lights, and aims them at what is shiny or clear, as no other photon could make a caustic. */
#pragma once

#include "trace/photon.h"

enum { PHOTON_MAX_TARGETS = 16, PHOTON_MAX_SOURCES = SCENE_MAX_LIGHTS + 2 };

typedef struct PhotonSource {
    const TraceScene *world;
    Focus targets[PHOTON_MAX_TARGETS]; /* balls that hold all such things between them */
    size_t target_count;
    float far;                         /* light from the sky starts this far from its target */
    float chances[PHOTON_MAX_SOURCES]; /* of each light, then of the emitters, then of the sky's peaks */
    bool has_work;
} PhotonSource;

void photon_source_init(PhotonSource *source, const TraceScene *world, Focus focus);

/* The photons from `first_index` on in a sequence. The source must have work. */
void photons_emit(const PhotonSource *source, uint32_t seed, uint32_t first_index, size_t count, Photon *photons_out);
