/* The points of a picture that have been traced so far, and their colours. It reaches past the picture to whole
 * tiles and one point more, since a region's corners are points that it shares with its neighbours. */
#pragma once

#include "base/arena.h"
#include "base/pool.h"
#include "sample/settings.h"

enum { TILE_SIZE = 64 };

typedef struct Point {
    uint16_t x, y;
} Point;

/* L*a*b* in 64ths, clipped to the display's range. */
typedef int16_t PackedLab __attribute__((vector_size(8)));

typedef struct Lattice {
    int width, height; /* of the picture */
    int tiles_across, tiles_down;
    size_t stride, words_across;
    uint64_t *traced; /* a bit for each point, set as soon as it is queued */
    float footprint;  /* the width that a single ray stands for, in points */
    Rgb *colors;
    PackedLab *labs;
    Point *queue; /* room for every point */
    size_t queued;
} Lattice;

void lattice_init(Lattice *lattice, int width, int height, Arena *arena);

/* Forgets every sample. */
void lattice_clear(Lattice *lattice);

/* Traces the queue in order, so that neighbours in it share a batch, and empties it. Each point gets the mean of
 * `samples` rays. Returns the number of rays. */
size_t lattice_trace(Lattice *lattice, Source source, int samples, Pool *pool);

static inline size_t lattice_tile_count(const Lattice *lattice) {
    return (size_t)lattice->tiles_across * (size_t)lattice->tiles_down;
}

static inline Point lattice_tile_origin(const Lattice *lattice, size_t tile) {
    const size_t across = (size_t)lattice->tiles_across;
    return (Point){(uint16_t)(tile % across * TILE_SIZE), (uint16_t)(tile / across * TILE_SIZE)};
}

static inline size_t lattice_index(const Lattice *lattice, int x, int y) {
    return (size_t)y * lattice->stride + (size_t)x;
}

static inline size_t lattice_word(const Lattice *lattice, int x, int y) {
    return (size_t)y * lattice->words_across + (size_t)x / 64;
}

static inline bool lattice_has(const Lattice *lattice, int x, int y) {
    return lattice->traced[lattice_word(lattice, x, y)] >> (x & 63) & 1;
}

/* Which of up to 63 points from (x, y) rightward are traced. */
static inline uint64_t lattice_row(const Lattice *lattice, int x, int y, int count) {
    const uint64_t *word = &lattice->traced[lattice_word(lattice, x, y)];
    const int shift = x & 63;
    return (word[0] >> shift | word[1] << 1 << (63 - shift)) & ((UINT64_C(1) << count) - 1);
}

/* Queues a point, unless it is traced or queued already. */
static inline void lattice_request(Lattice *lattice, int x, int y) {
    uint64_t *word = &lattice->traced[lattice_word(lattice, x, y)];
    const uint64_t bit = UINT64_C(1) << (x & 63);
    if (!(*word & bit))
        lattice->queue[lattice->queued++] = (Point){(uint16_t)x, (uint16_t)y};
    *word |= bit;
}

static inline Lab lattice_lab(const Lattice *lattice, int x, int y) {
    return __builtin_convertvector(__builtin_convertvector(lattice->labs[lattice_index(lattice, x, y)], Int4), Lab) *
           (1.0F / 64);
}
