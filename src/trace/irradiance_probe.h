/* A point at which a bake measures the light that comes straight from the lamps and from the sky's peaks. */
#pragma once

#include "trace/emitters.h"

/* Each vector and the number after it are read as one row. */
typedef struct IrradianceProbe {
    Vec3 origin; /* of its shadow rays */
    float width; /* by which the textures of nets are filtered */
    Vec3 position;
    uint32_t first_sample;
    Vec3 normal;
    uint32_t end_sample;
} IrradianceProbe;

/* All probes share these samples. Each list is read only if the scene has such light. */
typedef struct ProbeLights {
    const TraceScene *world;
    const EmitterPoint *emitters;
    const SkySample *sky;
} ProbeLights;
