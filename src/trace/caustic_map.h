/* Caustics for the path tracer, whose paths would seldom find a small lamp through glass. Photons are summed in the
 * cells of a grid, and a path takes the light of the cell that it lands in. Each pass has new photons and a finer grid,
 * so the mean of the passes converges (Knaus and Zwicker, "Progressive Photon Mapping: A Probabilistic Approach",
 * 2011). A map depends on the pass's number alone, and allocates nothing after caustic_map_init. */
#pragma once

#include "base/pool.h"
#include "trace/photon_source.h"
#include "trace/tracer.h"

enum { CAUSTIC_BATCHES = 16, CAUSTIC_MAX_PROBES = 8 };

/* Each photon also goes into a cell that is larger by so many powers of two. Paths that have scattered look there, as
 * the few that ran into a sharp focus would show as white specks. */
enum { CAUSTIC_COARSE_LEVELS = 4 };

/* Cells look about equally large from the camera: their side is the power of two nearest to a size that grows with
 * distance. The offsets differ from pass to pass, so that no edge of a cell stays in the picture. */
struct CausticGrid {
    Vec3 eye;
    float least_size, size_per_distance;
    Vec3 offset;        /* in cells */
    float level_offset; /* in powers of two */
    Vec3 side_axis;     /* surfaces that face along it and against it keep their light apart */

    uint32_t *keys; /* a hash table of the cells that have light; 0 marks a free slot */
    Rgb *lights;    /* what a white surface shows there */
    uint32_t slot_mask;
};

typedef struct CausticMap {
    CausticGrid grid;
    PhotonSource source;
    PhotonHits batches[CAUSTIC_BATCHES];
    size_t photons_a_pass, photons_shot;
    uint32_t pass;
} CausticMap;

/* For a picture of so many pixels. If memory runs out, the arena says so. */
void caustic_map_init(CausticMap *map, size_t pixels, Arena *arena);

/* Empties it. Pass 0 also finds what makes caustics, so call that after any change to the scene or the camera. */
void caustic_map_begin_pass(CausticMap *map, const TraceContext *context, uint32_t pass);

/* Shoots some more of the pass's photons, and returns how many; 0 once there are no more. */
size_t caustic_map_fill(CausticMap *map, Pool *pool);

/* NULL if the scene makes no caustics. */
static inline const CausticGrid *caustic_map_grid(const CausticMap *map) {
    return map->source.has_work ? &map->grid : NULL;
}
