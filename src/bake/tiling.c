#include "bake/tiling.h"

#include <stdlib.h>

#include "bake/focus.h"
#include "base/random.h"

/* However far an object is from the scene's focus, it gets at least this many tiles across, unless it is small. */
static const float LEAST_DIVISIONS = 40;

void tiling_free(Tiling *tiling) {
    ARRAY_FREE(tiling->first_root);
    ARRAY_FREE(tiling->tiles);
    ARRAY_FREE(tiling->sites);
    ARRAY_FREE(tiling->slots);
}

/* The spacing grows faster than the distance from the focus, so that an endless plane has a finite number of tiles. */
float tiling_spacing_in(const Tiling *tiling, uint32_t instance, Bounds box) {
    const Vec3 center = tiling->focus.center;
    const float distance = vec3_length(vec3_sub(vec3_min(vec3_max(center, box.min), box.max), center));
    if (distance <= tiling->focus.radius)
        return tiling->spacing;
    const float grown = tiling->spacing * powf(distance / tiling->focus.radius, 1.5F);
    const BvhInstance *object = &tiling->world->tlas.instances[instance];
    if (object->shape == SHAPE_PLANE)
        return grown;
    return clamp_f(vec3_length(bounds_size(instance_bounds(object))) / LEAST_DIVISIONS, tiling->spacing, grown);
}

float tiling_length(const Tiling *tiling, const Tile *tile, int axis) {
    float longest2 = 0;
    for (int side = 0; side < 2; side++) {
        const Edge edge = tile_edge(tile, axis, side);
        const Vec3 step = vec3_sub(tiling->sites.items[edge.to].position, tiling->sites.items[edge.from].position);
        longest2 = max_f(longest2, vec3_dot(step, step));
    }
    return sqrtf(longest2);
}

/* A site's rays start a little off its surface. Where two surfaces nearly touch, that point stays between them. */
static Vec3 origin_over(const TraceScene *world, const Surface *surface, float lift) {
    const Vec3 start = surface_exit(surface, 1);
    const Vec3 rise = vec3_sub(vec3_along(surface->shadow_origin, surface->normal, lift), start);
    const Hit hit = kernel_nearest_one(world->kernel, &world->tlas, (Ray){start, rise, 1});
    return vec3_along(start, rise, hit.instance == NO_INSTANCE ? 1 : hit.distance / 2);
}

Site tiling_site_on(const Tiling *tiling, const Tile *tile, Vec2 within, Vec2 lengths) {
    const Surface exact = patch_surface(tiling->world, tile->patch, tile_place(tile, within), tiling->focus);
    const float spacing = tiling_spacing_in(tiling, tile->patch.instance, (Bounds){exact.position, exact.position});
    const float inset = max_f(0.1F * spacing / FINEST_DIVISION, 8 * exact.ray_epsilon);
    const bool at_apex = exact.instance->mesh && tile->at[0] == 0 && within.x == 0;
    const Vec2 inside = {within.x + copysignf(min_f(inset / lengths.x, 0.1F), 0.75F - within.x),
                         at_apex ? 0.5F : within.y + copysignf(min_f(inset / lengths.y, 0.1F), 0.75F - within.y)};
    const Surface surface = patch_surface(tiling->world, tile->patch, tile_place(tile, inside), tiling->focus);
    const float lift = min_f(inset, 0.1F * max_f(lengths.x, lengths.y));
    /* On the very edge of a box, the normal may be the next face's. */
    const bool is_on_edge = !exact.instance->mesh && vec3_dot(exact.normal, surface.normal) < 0.8F;
    return (Site){.position = exact.position,
                  .origin = origin_over(tiling->world, &surface, lift),
                  .normal = normal_pack(is_on_edge ? surface.normal : exact.shading_normal),
                  .parents = {NO_SITE, NO_SITE},
                  .spacing = spacing};
}

static uint32_t *slot_for(const Tiling *tiling, uint32_t low, uint32_t high) {
    for (size_t i = hash_pair(low, high);; i++) {
        uint32_t *slot = &tiling->slots.items[i & (tiling->slots.count - 1)];
        const uint32_t *parents = tiling->sites.items[*slot].parents;
        if (*slot == 0 || (parents[0] == low && parents[1] == high)) /* site 0 is a corner, and so marks a free slot */
            return slot;
    }
}

uint32_t tiling_midpoint(const Tiling *tiling, uint32_t a, uint32_t b) {
    if (!tiling->sites.items[a].is_parent || !tiling->sites.items[b].is_parent)
        return NO_SITE;
    const uint32_t found = *slot_for(tiling, a < b ? a : b, a < b ? b : a);
    return found ? found : NO_SITE;
}

static bool make_room(Tiling *tiling) {
    if (2 * (tiling->sites.count - tiling->corner_count + 2) > tiling->slots.count) {
        const size_t size = max_size(1024, 4 * tiling->slots.count);
        tiling->slots.count = 0;
        if (!ARRAY_RESIZE(tiling->slots, size))
            return false;
        for (size_t i = tiling->corner_count; i < tiling->sites.count; i++)
            *slot_for(tiling, tiling->sites.items[i].parents[0], tiling->sites.items[i].parents[1]) = (uint32_t)i;
    }
    return ARRAY_RESERVE(tiling->sites, tiling->sites.count + 2) &&
           ARRAY_RESERVE(tiling->tiles, tiling->tiles.count + 2);
}

/* Until it has been lit, a new site takes the light of the two that it lies between, but not of one behind a wall. */
static void inherit(const Tiling *tiling, const Tile *tile, Vec2 within, Site *site) {
    const TraceScene *world = tiling->world;
    Surface surface = patch_surface(world, tile->patch, tile_place(tile, within), tiling->focus);
    surface.position = site->origin;
    float count = 0;
    for (int i = 0; i < 2; i++) {
        const Site *parent = &tiling->sites.items[site->parents[i]];
        if (kernel_nearest_one(world->kernel, &world->tlas, ray_to_site(&surface, parent->origin)).instance !=
            NO_INSTANCE)
            continue;
        count++;
        site->bounced += (parent->bounced - site->bounced) / count;
        site->caustic += (parent->caustic - site->caustic) / count;
    }
}

static uint32_t halve_edge(Tiling *tiling, const Tile *tile, int axis, int side) {
    const Edge edge = tile_edge(tile, axis, side);
    if (edge.from == edge.to)
        return edge.from;
    const uint32_t low = edge.from < edge.to ? edge.from : edge.to;
    const uint32_t high = edge.from < edge.to ? edge.to : edge.from;
    uint32_t *slot = slot_for(tiling, low, high);
    if (*slot)
        return *slot;
    const Vec2 within = axis ? (Vec2){(float)side, 0.5F} : (Vec2){0.5F, (float)side};
    Site site =
        tiling_site_on(tiling, tile, within, (Vec2){tiling_length(tiling, tile, 0), tiling_length(tiling, tile, 1)});
    site.parents[0] = low;
    site.parents[1] = high;
    tiling->sites.items[low].is_parent = tiling->sites.items[high].is_parent = true;
    site.is_dark = tiling->sites.items[low].is_dark && tiling->sites.items[high].is_dark;
    inherit(tiling, tile, within, &site);
    tiling->sites.items[tiling->sites.count] = site;
    return *slot = (uint32_t)tiling->sites.count++;
}

bool tiling_split(Tiling *tiling, size_t index, int axis) {
    if (!make_room(tiling))
        return false;
    Tile *tile = &tiling->tiles.items[index];
    const uint32_t middle[2] = {halve_edge(tiling, tile, axis, 0), halve_edge(tiling, tile, axis, 1)};
    for (uint32_t half = 0; half < 2; half++) {
        Tile *child = &tiling->tiles.items[tiling->tiles.count + half];
        *child = *tile;
        child->kind = TILE_UNTESTED;
        child->bits[axis]++;
        child->at[axis] = 2 * tile->at[axis] + half;
        for (int side = 0; side < 2; side++)
            child->sites[(side << (1 - axis)) + (half ? 0 : 1 << axis)] = middle[side];
    }
    tile->kind = TILE_SPLIT;
    tile->axis = (uint8_t)axis;
    tile->children = (uint32_t)tiling->tiles.count;
    tiling->tiles.count += 2;
    return true;
}
