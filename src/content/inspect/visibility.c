#include "content/inspect/visibility.h"

#include "accel/blas_refit.h"

static bool is_divided(const TraceScene *world, size_t object) {
    const Instance *instance = &world->instances[object];
    return instance->mesh && instance->object->submesh_of && !mesh_is_cloud(instance->mesh);
}

static MeshMask *mask_of(Visibility *visibility, const Instance *instance) {
    MeshMask *mask = &visibility->masks[instance->object->mesh];
    if (mask->submesh_count == 0) {
        const uint32_t count = instance->object->submesh_count;
        *mask = (MeshMask){count, ARENA_ARRAY(&visibility->arena, bool, count),
                           ARENA_ARRAY(&visibility->arena, bool, count),
                           ARENA_ARRAY(&visibility->arena, bool, instance->mesh->triangles.count),
                           .changed = ARENA_ARRAY(&visibility->arena, bool, instance->mesh->triangles.count)};
        for (uint32_t i = 0; mask->shown && i < count; i++)
            mask->shown[i] = true;
    }
    return visibility->arena.failed ? NULL : mask;
}

/* Returns whether any of the object is shown. */
static bool want_submeshes(const Parts *parts, size_t object, MeshMask *mask) {
    bool is_shown = false;
    for (uint32_t i = 0; i < max_size(parts->contents->objects.items[object].submesh_count, 1); i++)
        if (parts_show_submesh(parts, object, i)) {
            is_shown = true;
            if (mask && i < mask->submesh_count)
                mask->wanted[i] = mask->is_wanted = true;
        }
    return is_shown;
}

static void refit_to_mask(MeshMask *mask, const Instance *instance, Blas *tree, Pool *pool) {
    const Mesh *mesh = instance->mesh;
    if (memcmp(mask->shown, mask->wanted, mask->submesh_count) != 0) {
        memcpy(mask->shown, mask->wanted, mask->submesh_count);
        const MeshMask own = *mask; /* so that a store to the flags is not taken to change these pointers */
        const uint32_t *submesh_of = instance->object->submesh_of;
        const Primitives elements = {
            .positions = mesh->positions.items, .triangles = mesh->triangles.items, .count = mesh->triangles.count};
        for (size_t i = 0; i < elements.count; i++) {
            const bool is_hidden = submesh_of[i] < own.submesh_count && !own.shown[submesh_of[i]];
            own.changed[i] = own.hidden[i] != is_hidden;
            own.hidden[i] = is_hidden;
        }
        blas_hide(tree, elements, own.hidden, own.changed, pool);
    }
    memset(mask->wanted, 0, mask->submesh_count);
    mask->is_wanted = false;
}

bool visibility_apply(Visibility *visibility, const Parts *parts, TraceScene *world, Pool *pool) {
    if (!visibility->masks && parts->hidden_count + parts->isolated_count == 0)
        return true;
    if (!visibility->masks)
        visibility->masks = ARENA_ARRAY(&visibility->arena, MeshMask, world->scene->meshes.count);
    const size_t count = parts->contents->objects.count;
    for (size_t i = 0; i < count && !visibility->arena.failed; i++)
        world->tlas.instances[i].is_hidden =
            !want_submeshes(parts, i, is_divided(world, i) ? mask_of(visibility, &world->instances[i]) : NULL);
    for (size_t i = 0; i < count && !visibility->arena.failed; i++) {
        MeshMask *mask = is_divided(world, i) ? mask_of(visibility, &world->instances[i]) : NULL;
        if (mask && mask->is_wanted)
            refit_to_mask(mask, &world->instances[i], (Blas *)world->tlas.instances[i].mesh, pool);
    }
    for (TlasPart part = 0; part < TLAS_PART_COUNT; part++)
        tlas_build(&world->tlas, part, pool);
    return !visibility->arena.failed;
}

void visibility_free(Visibility *visibility) {
    arena_free(&visibility->arena);
    visibility->masks = NULL;
}
