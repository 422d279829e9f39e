/* A folder of RGB-D frames as a model: all of it at once, or the mesh so far of a fusion that goes on. */
#pragma once

#include "fuse/fusion.h"
#include "import/import.h"

typedef struct FusedSource {
    FuseSettings settings;
    const Fusion *fusion; /* NULL to fuse the whole folder first */
    Pool *pool;
} FusedSource;

/* For ImportSettings. The source must outlast the import. */
ModelMaker fused_model_maker(FusedSource *source);
