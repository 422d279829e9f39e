/* Finds the best cut of each cell of a row, with a cell in each lane of a vector. The source in kernel/ is compiled
 * once for each instruction set, and all give the same bits. */
#pragma once

#include "base/image.h"
#include "base/kernel_kind.h"
#include "cell/mosaic.h"

enum { CUT_BATCH = 16 };

/* The results for some cells of a row. The arrays that it points to have room for just those cells. */
typedef struct CutBatch {
    int column, row;
    size_t count; /* at most CUT_BATCH */
    Lab *means;
    Moments *moments; /* the mosaic's group_count for each cell */
    Lab fgs[CUT_BATCH], bgs[CUT_BATCH];
    float gains[CUT_BATCH];
    int32_t glyphs[CUT_BATCH];
    Ink fg_inks[CUT_BATCH], bg_inks[CUT_BATCH]; /* in 24 bits */
} CutBatch;

/* A cut that gains less than `least_gain` gives way to the space, in the mean colour. */
typedef void FindCuts(const Mosaic *mosaic, const Image *picture, float least_gain, CutBatch *batch);

/* The kind must be one that this CPU can run, or KERNEL_AUTO. */
FindCuts *cut_finder(KernelKind kind);
