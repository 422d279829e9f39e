/* The store while it is being made. Each patch is the root of a binary tree of tiles, and light is measured at the
 * sites in their corners. Tiles that meet share their sites, since a site between two others is made only once. */
#pragma once

#include "bake/loop.h"
#include "trace/light_store.h"

enum {
    TILING_MAX_PATCHES = 1 << 23, /* objects that would pass it keep direct light */
    TILE_MAX_BITS = 22,
    FINEST_DIVISION = 24, /* the smallest tiles are this many to the spacing */
};

#define NO_SITE UINT32_MAX

/* A Monte Carlo estimate of some light: its mean is `sum` over `weight`. */
typedef struct Estimate {
    Rgb sum;
    float weight;
    float squares;  /* of each one's luminance */
    float backdrop; /* the luminance of the other light there, which masks their noise, times `weight` */
} Estimate;

typedef struct Site {
    Rgb direct, bounced, caustic; /* the best estimates so far */
    Estimate gathered;
    Vec3 position;
    Vec3 origin; /* of its rays: off the surface, and off any wall that the surface ends at */
    PackedNormal normal;
    uint32_t parents[2]; /* the sites that it is midway between; NO_SITE for a patch's corner */
    float area;          /* that it stands for */
    float spacing;       /* that tiles are meant to have here, where the light is even */
    float live;          /* the luminance from suns and points, which is not stored */
    uint32_t paths;      /* gathered so far */
    uint16_t lamp_samples;
    bool is_parent;
    bool is_dark; /* and so are its neighbours, as inside a solid; it gets few rays */
} Site;

typedef enum TileKind { TILE_EMPTY, TILE_UNTESTED, TILE_OPEN, TILE_WALLED, TILE_SPLIT } TileKind;

typedef struct Tile {
    uint32_t sites[4]; /* as in a StoreCell */
    Patch patch;
    uint32_t at[2];    /* its column and row among the tiles of its size */
    uint32_t children; /* the first of two */
    uint8_t bits[2];
    uint8_t axis; /* along which it is split */
    uint8_t kind;
} Tile;

typedef struct Tiling {
    const TraceScene *world;
    Focus focus;
    float spacing;                 /* within the focus */
    ARRAY_OF(uint32_t) first_root; /* as a store's `first_cell` */
    size_t root_count;
    ARRAY_OF(Tile) tiles;
    ARRAY_OF(Site) sites;
    size_t corner_count;      /* the sites that have no parents come first */
    ARRAY_OF(uint32_t) slots; /* a hash table of the others, by their parents */
} Tiling;

/* tiling_roots.c. `divisions` is the number of spacings in the focus's radius. Free it even if this fails. */
bool tiling_init(Tiling *tiling, const TraceScene *world, float divisions, const BakeLoop *loop);

void tiling_free(Tiling *tiling);

/* 0 if the instance moves, or has nothing diffuse. */
size_t tiling_patches_for(const TraceScene *world, uint32_t instance);

/* A site with no light yet, at a place on a tile, where (1, 1) is the tile's far corner. */
Site tiling_site_on(const Tiling *tiling, const Tile *tile, Vec2 within, Vec2 lengths);

/* NO_SITE if none has been made. */
uint32_t tiling_midpoint(const Tiling *tiling, uint32_t a, uint32_t b);

/* Halves a leaf.  False if memory ran out. */
bool tiling_split(Tiling *tiling, size_t index, int axis);

/* Finds which new tiles have a wall between their sites, and every site's area. False if it was cancelled. */
bool tiling_survey(Tiling *tiling, BakeLoop *loop);

float tiling_spacing_in(const Tiling *tiling, uint32_t instance, Bounds box);

static inline bool tile_is_leaf(const Tile *tile) {
    return tile->kind != TILE_EMPTY && tile->kind != TILE_SPLIT;
}

static inline Vec2 tile_place(const Tile *tile, Vec2 within) {
    return (Vec2){((float)tile->at[0] + within.x) / (float)(1U << tile->bits[0]),
                  ((float)tile->at[1] + within.y) / (float)(1U << tile->bits[1])};
}

/* One of the two edges that run along an axis. A triangle's shrunken edge has one site at both ends. */
typedef struct Edge {
    uint32_t from, to;
} Edge;

static inline Edge tile_edge(const Tile *tile, int axis, int side) {
    const int first = side << (1 - axis);
    return (Edge){tile->sites[first], tile->sites[first + (1 << axis)]};
}

float tiling_length(const Tiling *tiling, const Tile *tile, int axis);

static inline Rgb site_light(const Site *site) {
    return site->direct + site->bounced + site->caustic;
}
