/* Where lines of each direction meet a region's border. Colours are compared along such chords to find the direction of
 * an edge, and blended along them to draw it (Guo, "Progressive Radiance Evaluation Using Directional Coherence Maps",
 * 1998). */
#pragma once

#include "base/arena.h"
#include "base/vec.h"
#include "sample/region.h"

enum {
    CHORD_GROUP = 4,
    FINEST_SEARCH = 3, /* directions are compared at up to 2 to the power of this many places a side */
};

/* The chords through four pixels of a row. Their ends are places on the border, in half pixels. */
typedef struct ChordGroup {
    uint8_t ends[2][CHORD_GROUP];
    float shares[CHORD_GROUP]; /* of the second end in the pixel's colour */
} ChordGroup;

/* For one direction: those of each row but the top one, from the left side on. */
static inline int chord_groups_in(int level) {
    return (level_size(level) - 1) * ((level_size(level) + CHORD_GROUP - 1) / CHORD_GROUP);
}

typedef struct ChordTables {
    ChordGroup *through_pixels[TOP_LEVEL + 1]; /* by level, and then direction */
    /* For a border of 2, 4 or 8 places a side, by direction and place: the other end of the chord, in half places. */
    uint8_t far_ends[FINEST_SEARCH][DIRECTIONS][SIDES << FINEST_SEARCH];
} ChordTables;

/* If memory runs out, the arena says so. */
void chords_init(ChordTables *chords, Arena *arena);

/* Its larger part is 1. */
Vec2 direction_step(int direction);

/* The place on a region's border where the chord from `place` ends. */
float chord_far_end(int level, int place, int direction);
