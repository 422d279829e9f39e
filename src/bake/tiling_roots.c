/* A tile for each side of everything diffuse. Corners share a site where the surface goes on smoothly. */
#include <stdlib.h>

#include "bake/focus.h"
#include "bake/tiling.h"
#include "scene/topology.h"

static const float SMOOTH_COSINE = 0.995F;

enum { MOST_SITES_COMPARED = 16 }; /* the tip of a cone may have thousands */

/* For each vertex of a mesh, a list of the sites that stand on it. */
typedef struct Welds {
    const uint32_t *welded;
    uint32_t *first;         /* each is one more than a site, and 0 ends a list */
    ARRAY_OF(uint32_t) next; /* by site */
} Welds;

size_t tiling_patches_for(const TraceScene *world, uint32_t instance) {
    const Object *object = world->instances[instance].object;
    const Material *materials = world->scene->materials.items;
    bool found = !object->submesh_of && material_has_matte_lobes(&materials[object->material]);
    for (uint32_t i = 0; object->submesh_of && i < object->submesh_count; i++)
        found |= material_has_matte_lobes(&materials[object->submeshes[i].material]);
    return found && instance_is_static(&world->tlas.instances[instance]) ? patch_count(&world->instances[instance]) : 0;
}

static bool are_smooth(PackedNormal a, PackedNormal b) {
    return vec3_dot(normal_unpack(a), normal_unpack(b)) > SMOOTH_COSINE;
}

static Vec2 corner_place(int corner) {
    return (Vec2){(float)(corner & 1), (float)(corner >> 1)};
}

static bool root_on_shape(Tiling *tiling, Tile *tile, size_t first_site) {
    Vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = patch_position(tiling->world, tile->patch, corner_place(i), tiling->focus);
    const Vec2 lengths = {vec3_length(vec3_sub(corners[1], corners[0])), vec3_length(vec3_sub(corners[2], corners[0]))};
    if (!ARRAY_RESERVE(tiling->sites, tiling->sites.count + 4) || !tiling->sites.items)
        return false;
    for (int i = 0; i < 4; i++) {
        const Site site = tiling_site_on(tiling, tile, corner_place(i), lengths);
        size_t twin = first_site;
        while (twin < tiling->sites.count && !(vec3_equal(tiling->sites.items[twin].position, site.position) &&
                                               are_smooth(tiling->sites.items[twin].normal, site.normal)))
            twin++;
        tile->sites[i] = (uint32_t)twin;
        if (twin == tiling->sites.count)
            tiling->sites.items[tiling->sites.count++] = site;
    }
    return true;
}

static bool root_on_point(Tiling *tiling, Tile *tile) {
    for (int i = 0; i < 4; i++)
        tile->sites[i] = (uint32_t)tiling->sites.count;
    return ARRAY_PUSH(tiling->sites, tiling_site_on(tiling, tile, (Vec2){0, 0}, (Vec2){0, 0}));
}

static uint32_t welded_site(const Tiling *tiling, const Welds *welds, uint32_t vertex, PackedNormal normal) {
    uint32_t link = welds->next.items ? welds->first[vertex] : 0;
    for (int i = 0; link && i < MOST_SITES_COMPARED; i++, link = welds->next.items[link - 1])
        if (are_smooth(tiling->sites.items[link - 1].normal, normal))
            return link - 1;
    return NO_SITE;
}

/* The apex faces the shortest edge, so that a sliver is cut across and not along. */
static bool root_on_triangle(Tiling *tiling, Tile *tile, Welds *welds) {
    const BvhInstance *placed = &tiling->world->tlas.instances[tile->patch.instance];
    const Mesh *mesh = tiling->world->instances[tile->patch.instance].mesh;
    const uint32_t triangle = tile->patch.index / 2;
    Vec3 corners[3];
    mesh_corners(mesh, triangle, corners);
    float facing[3];
    for (uint8_t i = 0; i < 3; i++) {
        facing[i] = vec3_length(affine_vector(&placed->to_world, vec3_sub(corners[(i + 1) % 3], corners[(i + 2) % 3])));
        tile->patch.apex = facing[i] < facing[tile->patch.apex] ? i : tile->patch.apex;
    }
    const Vec2 lengths = {max_f(facing[0], max_f(facing[1], facing[2])), facing[tile->patch.apex]};
    const Vec3 side = vec3_scale(triangle_cross(corners), tile->patch.index % 2 ? -1 : 1);
    for (int i = 0; i < 3; i++) {
        const int corner = (tile->patch.apex + i) % 3;
        const int slot = i == 2 ? 3 : i;
        const uint32_t vertex = welds->welded[mesh->triangles.items[triangle].vertex[corner]];
        const Vec3 stored = normal_unpack(mesh->normals.items[triangle].corner[corner]);
        const Vec3 normal =
            affine_covector(&placed->to_local, vec3_scale(stored, copysignf(1, vec3_dot(stored, side))));
        tile->sites[slot] = welded_site(tiling, welds, vertex, normal_pack(normal));
        if (tile->sites[slot] != NO_SITE)
            continue;
        tile->sites[slot] = (uint32_t)tiling->sites.count;
        if (!ARRAY_RESIZE(welds->next, tiling->sites.count) || !ARRAY_PUSH(welds->next, welds->first[vertex]) ||
            !ARRAY_PUSH(tiling->sites, tiling_site_on(tiling, tile, corner_place(slot), lengths)))
            return false;
        welds->first[vertex] = (uint32_t)tiling->sites.count;
    }
    tile->sites[2] = tile->sites[0];
    return true;
}

/* One side is done before the other, so that sites which are near in memory are near in space and in their light. */
static bool add_roots(Tiling *tiling, uint32_t instance_id, Welds *welds, const BakeLoop *loop) {
    const Instance *instance = &tiling->world->instances[instance_id];
    const size_t count = patch_count(instance);
    const size_t first_site = tiling->sites.count;
    Arena scratch = {0};
    if (instance->mesh && !mesh_is_cloud(instance->mesh)) {
        welds->welded = topology_weld(instance->mesh, &scratch);
        welds->first = ARENA_ARRAY(&scratch, uint32_t, instance->mesh->positions.count);
    }
    bool ok = !instance->mesh || mesh_is_cloud(instance->mesh) || (welds->welded && welds->first);
    for (size_t turn = 0; ok && turn < count; turn++) {
        const uint32_t index = (uint32_t)(2 * turn < count ? 2 * turn : 2 * turn - count + 1);
        const Material *material = trace_scene_material_at(tiling->world, instance_id, instance->mesh ? index / 2 : 0);
        if (!material_has_matte_lobes(material))
            continue;
        Tile *tile = &tiling->tiles.items[tiling->first_root.items[instance_id] + index];
        *tile = (Tile){.patch = {instance_id, index, 0}, .kind = TILE_UNTESTED};
        ok = !instance->mesh                 ? root_on_shape(tiling, tile, first_site)
             : mesh_is_cloud(instance->mesh) ? root_on_point(tiling, tile)
                                             : root_on_triangle(tiling, tile, welds);
        ok = ok && (turn % 4096 > 0 || bake_loop_continues(loop));
    }
    arena_free(&scratch);
    return ok;
}

bool tiling_init(Tiling *tiling, const TraceScene *world, float divisions, const BakeLoop *loop) {
    *tiling = (Tiling){.world = world};
    if (!focus_find(world, &tiling->focus) || !ARRAY_RESIZE(tiling->first_root, world->tlas.instance_count))
        return false;
    tiling->spacing = tiling->focus.radius / divisions;
    for (uint32_t i = 0; i < world->tlas.instance_count; i++) {
        const size_t count = tiling_patches_for(world, i);
        const bool is_stored = count > 0 && tiling->root_count + count <= TILING_MAX_PATCHES;
        tiling->first_root.items[i] = is_stored ? (uint32_t)tiling->root_count : NO_PATCHES;
        tiling->root_count += is_stored ? count : 0;
    }
    Welds welds = {0};
    bool ok = ARRAY_RESIZE(tiling->tiles, tiling->root_count);
    for (uint32_t i = 0; ok && i < world->tlas.instance_count; i++)
        ok = tiling->first_root.items[i] == NO_PATCHES || add_roots(tiling, i, &welds, loop);
    free(welds.next.items);
    tiling->corner_count = tiling->sites.count;
    return ok;
}
