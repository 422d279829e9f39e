/* Baked irradiance. It is known at sites on the surfaces, and each patch is cut into rectangles between four of them,
 * small where the light changes. A look-up goes down one or a few grids to its rectangle, and interpolates. Surfaces
 * share sites only where they join smoothly, so no light passes from one to another. A finished store never changes.
 *
 * It holds all light but what comes straight from a sun or a point, whose shadows no grid would keep sharp. */
#pragma once

#include "trace/patch.h"

enum { STORE_PLACE_BITS = 24 };

#define NO_PATCHES UINT32_MAX

typedef enum StoreKind {
    STORE_EMPTY,    /* nothing diffuse is there */
    STORE_SMOOTH,   /* `at` has the sites: (0, 0), (1, 0), (0, 1), (1, 1) */
    STORE_OCCLUDED, /* a wall stands on the rectangle; `at[0]` is its OccludedCell */
    STORE_GRID,     /* `at` has the first cell, and how many bits of each coordinate choose among the cells */
} StoreKind;

typedef struct StoreCell {
    uint32_t at[4];
    uint8_t kind;
    uint8_t bits[2]; /* the rectangle, or each cell of the grid, is 2^-bits of its patch wide and high */
    uint8_t apex;    /* see Patch */
} StoreCell;

/* Here a look-up takes only the sites that it can see. */
typedef struct OccludedCell {
    uint32_t sites[4];
    Vec3 origins[4];
} OccludedCell;

typedef struct LightStore {
    Focus focus;
    Rgb ambient;                   /* the mean of the scattered light, for what is not in the store */
    ARRAY_OF(uint32_t) first_cell; /* for each instance, that of its first patch, or NO_PATCHES */
    ARRAY_OF(StoreCell) cells;
    ARRAY_OF(OccludedCell) divides;
    ARRAY_OF(Rgb) lights; /* at each site: what a white surface shows there */
} LightStore;

/* From a surface to the origin of a site nearby, clear of the surface's own curve. */
Ray ray_to_site(const Surface *surface, Vec3 origin);

size_t light_store_bytes(const LightStore *store);

/* Releases one that came from calloc, with all that it holds. Takes NULL. */
void light_store_free(LightStore *store);
