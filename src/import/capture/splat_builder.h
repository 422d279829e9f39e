/* Puts a set of Gaussian splats together, from whatever numbers a file has. Start it zeroed, and free it whatever
 * happens. */
#pragma once

#include "import/builder.h"

enum { MAX_SPLATS = 1 << 26 };

/* The harmonic of degree 0, by which files divide a splat's mean colour, less a half. */
#define HARMONIC_0 0.28209479F

typedef struct Splat {
    Vec3 center;
    Gaussian shape;                    /* its quaternion may have any length */
    float harmonics[3][MAX_HARMONICS]; /* by channel; the first is the mean colour */
} Splat;

typedef struct SplatBuilder {
    Builder builder;
    size_t in_file, unusable;
} SplatBuilder;

/* The file's size must bear the count out. Harmonics above MAX_HARMONIC_DEGREE are left out. */
bool splat_builder_start(SplatBuilder *splats, Model *model, size_t count, unsigned degree);

/* No more often than that count. */
void splat_builder_add(SplatBuilder *splats, const Splat *splat);

/* For a reader that has all the splats in hand: it adds every so many, which is 1 except in a preview. */
size_t splat_builder_step(SplatBuilder *splats);

/* Hands them to the model. */
bool splat_builder_close(SplatBuilder *splats, UpAxis usual_up);

void splat_builder_free(SplatBuilder *splats);
