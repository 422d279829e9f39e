#include "trace/posed_meshes.h"

#include "accel/blas_refit.h"

bool posed_meshes_init(PosedMeshes *posed, const Scene *scene, Arena *arena) {
    *posed = (PosedMeshes){0};
    for (size_t i = 0; i < scene->meshes.count; i++) {
        if (!scene->meshes.items[i].deformer)
            continue;
        posed->meshes = posed->meshes ? posed->meshes : ARENA_ARRAY(arena, PosedMesh, scene->meshes.count);
        if (!posed->meshes || !posed_mesh_init(&posed->meshes[i], &scene->meshes.items[i], arena))
            return false;
    }
    return true;
}

void posed_meshes_update(PosedMeshes *posed, const Scene *scene, double time_s, bool only_moving, Blas *trees,
                         Pool *pool) {
    if (!posed->meshes || (only_moving && time_s == posed->time_s))
        return;
    posed->time_s = time_s;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const Mesh *mesh = &posed->meshes[i].mesh;
        if (!mesh->deformer || (only_moving && !deformer_moves(mesh->deformer, scene->contents.clip)))
            continue;
        posed_mesh_update(&posed->meshes[i], scene->contents.clip, time_s, pool);
        blas_refit(&trees[i],
                   (Primitives){.positions = mesh->positions.items,
                                .triangles = mesh->triangles.items,
                                .count = mesh->triangles.count},
                   pool);
    }
}
