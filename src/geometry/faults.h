/* The edges and faces that are wrong in a mesh, and the places that they make together. */
#pragma once

#include "geometry/vec3d.h"

typedef enum FaultKind {
    FAULT_BOUNDARY,    /* an edge with one face: the rim of a hole */
    FAULT_NONMANIFOLD, /* an edge with more than two */
    FAULT_FLIPPED,     /* a face that is wound the wrong way */
    FAULT_DEGENERATE,  /* a face without area */
    FAULT_KIND_COUNT
} FaultKind;

/* One edge or face. */
typedef struct FaultMark {
    FaultKind kind;
    uint32_t face;
    Triangle corners; /* an edge has its end twice */
} FaultMark;

/* Marks of one kind that touch each other. */
typedef struct Fault {
    FaultKind kind;
    uint32_t vertex; /* one that is on it */
    size_t mark_count, vertex_count;
    double length; /* of its edges */
    Bounds bounds;
    Vec3d facing; /* the sum of its faces' normals, as they are wound */
} Fault;

typedef ARRAY_OF(FaultMark) FaultMarks;
typedef ARRAY_OF(Fault) Faults;

/* By kind, and the largest first. False if memory ran out. */
bool faults_group(const Mesh *mesh, const FaultMarks *marks, Faults *faults_out);
