/* Takes hidden parts out of a scene that is ready to trace. No mesh's tree is rebuilt: whole objects leave the upper
 * level, and a mesh that is partly hidden is refitted. */
#pragma once

#include "geometry/parts.h"
#include "trace/trace_scene.h"

typedef struct MeshMask {
    uint32_t submesh_count;
    bool *shown, *wanted;   /* for each submesh: in the tree now, and by any object that has the mesh */
    bool *hidden, *changed; /* for each triangle */
    bool is_wanted;         /* some object shows some of it */
} MeshMask;

/* A zeroed one has hidden nothing. */
typedef struct Visibility {
    Arena arena;
    MeshMask *masks; /* for each of the scene's meshes */
} Visibility;

/* The parts' objects must be the first of the world's. Call it again after the world is refreshed, and never while it
 * is traced. False if memory ran out. */
bool visibility_apply(Visibility *visibility, const Parts *parts, TraceScene *world, Pool *pool);

void visibility_free(Visibility *visibility);
