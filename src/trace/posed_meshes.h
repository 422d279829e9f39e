/* The scene's meshes that a skin or morph targets bend, as they are at the moment that is traced. */
#pragma once

#include "accel/blas.h"
#include "scene/deformer.h"

typedef struct PosedMeshes {
    PosedMesh *meshes; /* one for each of the scene's; NULL if none has a deformer */
    double time_s;
} PosedMeshes;

/* False if memory ran out. */
bool posed_meshes_init(PosedMeshes *posed, const Scene *scene, Arena *arena);

/* The scene's own mesh, if nothing bends it. */
static inline const Mesh *posed_meshes_get(const PosedMeshes *posed, const Scene *scene, uint32_t index) {
    return scene->meshes.items[index].deformer ? &posed->meshes[index].mesh : &scene->meshes.items[index];
}

/* Poses the meshes for the scene's clip, and refits their trees. With `only_moving`, the clip is the last call's. */
void posed_meshes_update(PosedMeshes *posed, const Scene *scene, double time_s, bool only_moving, Blas *trees,
                         Pool *pool);
