/* Caustics: light from a lamp that only sharp mirrors and glass have turned (Arvo, "Backward Ray Tracing", 1986).
 * Gathered paths leave out exactly these. A photon is shared among the sites as a look-up there would take them. */
#pragma once

#include "bake/tiling.h"
#include "trace/photon_source.h"

/* Adds to a zeroed estimate for each site. The store is the tiling's. False if cancelled or out of memory. */
bool photons_shoot(const Tiling *tiling, const LightStore *store, const PhotonSource *source, size_t count,
                   uint32_t seed, BakeLoop *loop, Estimate *estimates);
