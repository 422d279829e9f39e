/* The sampler's work on vectors. The source in kernel/ is compiled once for each instruction set. */
#pragma once

#include "base/image.h"
#include "base/kernel_kind.h"
#include "sample/chords.h"
#include "sample/tile.h"

enum {
    REGION_BATCH = 16,
    SPLIT_COST = 5, /* in rays */
    RANKS = 256,    /* gains, on a scale of 8 to the octave from 2^LEAST_GAIN_OCTAVE */
    LEAST_GAIN_OCTAVE = -8,
    THRESHOLD_AREA = 32, /* thresholds are quoted for a region the size of a cell */
};

/* Under a budget a region counts as at least this uneven, in ΔE², so spare rays search flat ones for small things. */
#define DOUBT 0.02F

/* What a region's error is taken to be, and what may be done about it. */
typedef struct Weighing {
    bool follows_edges; /* else its variance counts in full, and splitting is the only step */
    float threshold;    /* in ΔE; a region that varies less wants no rays. With 0, even a flat one wants some */
} Weighing;

/* Regions of one fineness, to be weighed side by side. */
typedef struct RegionBatch {
    alignas(CACHE_LINE) int32_t corners[REGION_BATCH]; /* where the top left sample is, counted from `labs` */
    int32_t sizes[REGION_BATCH];
    float inner_variances[REGION_BATCH];                   /* negative for a region with no inner samples */
    int32_t ranks[REGION_BATCH], lead_ranks[REGION_BATCH]; /* the result, with what is written to each region */
    Region *regions[REGION_BATCH];
    const PackedLab *labs;
    size_t count;
    int fineness;
} RegionBatch;

/* Writes a whole number of vectors, so it needs room for `count` rounded up to 16. */
typedef void PackLabs(const Rgb *colors, size_t count, PackedLab *labs_out);

typedef void WeighRegions(RegionBatch *batch, Weighing weighing, const ChordTables *chords);

/* Draws the tile's part of the picture, with no seams between regions or tiles. `colors` is by TileSample's index.
 * With `softens`, edges are anti-aliased; without, each sample keeps its colour exactly. */
typedef void FillTile(const SampleTile *tile, const Rgb *colors, const ChordTables *chords, bool softens,
                      const Image *picture);

/* For up to 64 pixels square from `origin`: a word for each row, and in it a bit for each pixel that differs from one
 * of its four neighbours by more than `contrast`, in ΔE. */
typedef void FindEdges(const Image *picture, Point origin, float contrast, uint64_t rows_out[TILE_SIZE]);

typedef struct SampleKernel {
    PackLabs *pack_labs;
    WeighRegions *weigh;
    FillTile *fill;
    FindEdges *find_edges;
} SampleKernel;

/* The kind must be one that this CPU can run, or KERNEL_AUTO. */
SampleKernel sample_kernel_find(KernelKind kind);
