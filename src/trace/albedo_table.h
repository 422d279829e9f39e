/* The share of light that a rough lobe reflects in all, by its roughness and the slant of the view. */
#pragma once

#include "base/float4.h"

/* Anything smoother is a perfect mirror. */
#define MIN_ROUGHNESS 0.04F

/* Smoother sheen would reflect more than it gets at a grazing view. */
#define MIN_SHEEN_ROUGHNESS 0.3F

enum { ALBEDO_ROUGHNESSES = 101, ALBEDO_COSINES = 32 };

/* There is a row for each roughness from 0 to 1. Its entries are even steps in the square root of the cosine, and each
 * holds a pair of numbers for either end of its step. */
typedef struct AlbedoTable {
    Float4 ggx[ALBEDO_ROUGHNESSES * ALBEDO_COSINES];   /* the pair is a GgxAlbedo */
    Float4 sheen[ALBEDO_ROUGHNESSES * ALBEDO_COSINES]; /* the first of the pair is the albedo */
    Float4 means[ALBEDO_ROUGHNESSES];                  /* of those three numbers, weighted by the cosine */
} AlbedoTable;
