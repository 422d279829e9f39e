/* A binary hierarchy of boxes over curves. It is quick to build, as it is built again with each step of a drag. */
#pragma once

#include "optics/curve.h"

typedef struct CurveNode {
    Extent extent;
    uint32_t first; /* of two children, or of a leaf's entries */
    uint32_t count; /* 0 unless it is a leaf */
} CurveNode;

typedef struct CurveEntry {
    Extent extent;
    const Curve *curve;
} CurveEntry;

typedef struct CurveTree {
    ARRAY_OF(CurveNode) nodes;
    ARRAY_OF(CurveEntry) entries;
    double touch; /* curves that are nearer to each other than this count as one surface */
} CurveTree;

/* The curves stay the caller's. It allocates only to grow. False if memory ran out. */
bool curve_tree_build(CurveTree *tree, const Curve *curves, size_t count, double touch);
void curve_tree_free(CurveTree *tree);

enum { MOST_CONTACTS = 256 };

/* The curves that a ray meets first, all at once: two lenses that are cemented, or the silver on a prism. */
typedef struct Contacts {
    double distance;
    size_t count; /* MOST_CONTACTS if there are as many or more */
    const Curve *curves[MOST_CONTACTS];
} Contacts;

/* Passes over what touches the ray's origin. */
void curve_tree_hit(const CurveTree *tree, Xy origin, Xy direction, Contacts *contacts_out);
