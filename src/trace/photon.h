/* Photons carry caustics: light that mirrors and glass have turned (Jensen, "Global Illumination using Photon Maps",
 * 1996). */
#pragma once

#include "trace/light_store.h"

typedef struct CausticGrid CausticGrid;

typedef struct Photon {
    Ray ray;
    Rgb power; /* over pi, if it were the only one; so spread over an area, it is what a white surface shows */
} Photon;

/* Its photons have the indices from `first_index` on in a Sobol sequence, whose first two dimensions started them. */
typedef struct PhotonFlight {
    const TraceScene *world;
    const LightStore *store; /* if there is one, only hits that are in it are kept; else those on what is matte */
    float width;             /* by which textures are filtered */
    uint32_t seed, first_index;
    const CausticGrid *grid; /* if there is no store */
} PhotonFlight;

typedef struct PhotonHit {
    Rgb power;         /* in a grid, spread over its cell */
    uint32_t cells[2]; /* the keys of that cell, and of the coarse one */
    uint32_t sites[4]; /* of the store round it, and each one's share */
    float weights[4];
} PhotonHit;

typedef struct PhotonHits {
    ARRAY_OF(PhotonHit) landed;
    bool failed;      /* memory ran out */
    bool cannot_grow; /* the list is in an arena, and hits that do not fit are dropped */
} PhotonHits;
