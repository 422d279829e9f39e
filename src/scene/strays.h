/* Tells the body of a model from its strays: specks, missed returns and single vertices that lie far from the rest.
 * A fence is a box that holds all of the body and none of them. */
#pragma once

#include "base/arena.h"
#include "scene/mesh.h"

/* A few needle-like triangles that reach far out from a mesh have a misplaced vertex at their tip. Such tips lie
 * outside this fence, which is endless if there are none. */
Bounds spike_fence(const Mesh *mesh);

typedef struct BodyEstimate {
    Bounds core;  /* holds nearly all of the surface */
    Bounds fence; /* some way outside it */
} BodyEstimate;

/* From at least one point, spread evenly over the surfaces. It may overwrite them. `scratch` has room for their
 * coordinates. */
BodyEstimate body_estimate(Vec3 *samples, size_t count, bool has_cloud, float *scratch);

enum { OUTSKIRT_BINS = 2048, OUTSKIRT_CELLS = 1 << 16 };

/* What lies outside a first fence. A mast or a tower has little surface but is no stray, as it reaches the body. */
typedef struct Outskirts {
    BodyEstimate body;
    float bin_width;
    int32_t changes[3][OUTSKIRT_BINS + 1]; /* along each axis, in how many things cover a bin */
    uint32_t cells[OUTSKIRT_CELLS];        /* the number of points in each, by a hash of its place */
} Outskirts;

/* NULL if memory ran out. */
Outskirts *outskirts_create(BodyEstimate body, Arena *arena);

void outskirts_add_box(Outskirts *outskirts, Bounds box);

/* Points count only where they are dense enough to be a surface, for a cloud of `cloud_size`. */
void outskirts_add_point(Outskirts *outskirts, Vec3 point, size_t cloud_size);

/* Moved out, on each side, as far as the first wide gap. */
Bounds outskirts_fence(const Outskirts *outskirts);

/* Gaussian splats are trained with all that was behind their subject, which thins out with distance. This keeps the
 * samples of the subject, and returns how many those are. `scratch` has room for three floats for each sample. */
size_t drop_surroundings(Vec3 *samples, size_t count, float *scratch);
