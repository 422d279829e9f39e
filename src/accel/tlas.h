/* The upper level of the hierarchy: shapes and meshes placed in space. What moves has a tree of its own, so that a
 * frame rebuilds nothing else. */
#pragma once

#include "accel/blas.h"
#include "accel/csg.h"

struct BvhInstance {
    Shape shape;
    bool moves;
    bool is_hidden;   /* tlas_build leaves it out */
    const Blas *mesh; /* for SHAPE_MESH */
    Affine to_world;
    Affine to_local; /* set by tlas_build */
    ShapeParams params;
    bool is_subtracted; /* its outside is the inside of the solid that it helps to make */
    CsgNode *csg; /* the tree that it is a leaf of, or NULL; the first leaf stands for the tree in the hierarchy */
};

typedef enum TlasPart { TLAS_STATIC, TLAS_DYNAMIC, TLAS_PART_COUNT } TlasPart;

typedef struct InstanceTree {
    Bvh bvh;
    BvhBox *boxes;    /* a leaf is one of these, whose id is the instance */
    uint32_t *planes; /* endless, and so outside the tree */
    size_t plane_count;
    size_t splat_count; /* of its instances that are Gaussian splats */
} InstanceTree;

typedef struct SectionPlane SectionPlane;

typedef struct Tlas {
    BvhInstance *instances;
    size_t instance_count;
    InstanceTree parts[TLAS_PART_COUNT];
    const SectionPlane *section; /* for section_kernel alone */
    SplatInstance *splats;       /* the static ones first; see tlas_splats.h */
    LevelOfDetail detail;        /* for large clouds; set it between frames */
} Tlas;

/* Takes all the memory that the TLAS will need. `instances` stays the caller's. False if memory ran out. */
bool tlas_init(Tlas *tlas, BvhInstance *instances, size_t instance_count, Arena *arena);

/* Call for both parts before tracing, and for TLAS_DYNAMIC whenever a `to_world` has changed. Allocates nothing.
 * An instance that is scaled to nothing, or beyond what floats can hold, is left out. */
void tlas_build(Tlas *tlas, TlasPart part, Pool *pool);
