#include "bake/focus.h"

#include <stdlib.h>

enum { MOST_PROBES = 1 << 16 };

/* A thing that is this many times the size of all the smaller ones together is their backdrop. */
static const float BACKDROP = 3;
static const float RADIUS_AMONG_PLANES = 10;

static float diameter_of(Bounds box) {
    return vec3_length(bounds_size(box));
}

static int by_diameter(const void *a, const void *b) {
    const float first = diameter_of(*(const Bounds *)a);
    const float second = diameter_of(*(const Bounds *)b);
    return (first > second) - (first < second);
}

static bool focus_among(const TraceScene *world, bool with_lamps, Focus *focus_out) {
    ARRAY_OF(Bounds) probes = {0};
    const size_t each = MOST_PROBES / (world->tlas.instance_count + 1) + 1;
    bool ok = true;
    for (size_t i = 0; ok && i < world->tlas.instance_count; i++) {
        const BvhInstance *placed = &world->tlas.instances[i];
        const Mesh *mesh = world->instances[i].mesh;
        const bool is_lamp = world->instances[i].summary.flags & INSTANCE_IS_EMITTER &&
                             !world->instances[i].object->submesh_of &&
                             float4_max3(trace_scene_material_at(world, (uint32_t)i, 0)->color) == 0;
        if (!instance_is_static(placed) || placed->shape == SHAPE_PLANE || (is_lamp && !with_lamps))
            continue;
        const size_t elements = mesh && each > 16 ? mesh_element_count(mesh) : 0;
        for (size_t element = 0; ok && element < elements; element += groups_of(elements, each))
            ok = ARRAY_PUSH(probes, element_bounds(placed, mesh, element));
        ok = ok && (elements > 0 || ARRAY_PUSH(probes, instance_bounds(placed)));
    }
    if (probes.count > 0)
        qsort(probes.items, probes.count, sizeof(Bounds), by_diameter);
    Bounds all = bounds_empty();
    for (size_t i = 0; i < probes.count; i++) {
        if (2 * i >= probes.count && diameter_of(probes.items[i]) > BACKDROP * diameter_of(all))
            break;
        all = bounds_union(all, probes.items[i]);
    }
    const float radius = diameter_of(all) / 2;
    *focus_out =
        radius > 0 && radius < 1e12F ? (Focus){bounds_center(all), radius} : (Focus){.radius = RADIUS_AMONG_PLANES};
    free(probes.items);
    return ok;
}

/* A lamp may be far from all that it lights, or be the only small thing there is. */
bool focus_find(const TraceScene *world, Focus *focus_out) {
    Focus with_lamps;
    if (!focus_among(world, false, focus_out) || !focus_among(world, true, &with_lamps))
        return false;
    if (with_lamps.radius < focus_out->radius)
        *focus_out = with_lamps;
    return true;
}
