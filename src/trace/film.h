/* Adds up paths for each pixel of a picture, a budget at a time. The result depends on the number of paths alone. */
#pragma once

#include "base/accumulator.h"
#include "trace/caustic_map.h"

/* Lamps and the sky that are seen directly are tone-mapped path by path, as the other tracers do it, so that their
 * edges are smooth. The rest is noisy, and has to be averaged first. */
typedef struct Film {
    Accumulator sources, surfaces;
    size_t next_turn;    /* a turn is some paths for each pixel of one block */
    CausticMap caustics; /* a pass of it for each turn of all the blocks */
    bool pass_has_begun;
} Film;

/* If memory runs out, the arena says so. */
void film_init(Film *film, int width, int height, Arena *arena);

static inline void film_restart(Film *film) {
    film->next_turn = 0;
    film->pass_has_begun = false;
}

/* Goes toward `samples` paths a pixel, by about `most_paths` at most. Returns how many it traced,
 * with the photons. */
size_t film_accumulate(Film *film, const TraceContext *context, int samples, size_t most_paths, Pool *pool);

/* The paths that every pixel has, at least. */
int film_samples(const Film *film);

/* Writes the pixels that have any paths. */
void film_resolve(const Film *film, const TraceContext *context, const Image *picture, Pool *pool);
