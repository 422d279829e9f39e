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

static bool focus_among(const Stage *stage, bool with_lamps, Focus *focus_out) {
    ARRAY_OF(Bounds) probes = {0};
    const size_t each = MOST_PROBES / (stage->world.instance_count + 1) + 1;
    bool ok = true;
    for (size_t i = 0; ok && i < stage->world.instance_count; i++) {
        const Instance *instance = &stage->world.instances[i];
        const Mesh *mesh = stage->actors[i].mesh;
        const bool is_lamp = stage->actors[i].is_emitter && !stage->actors[i].object->piece_of &&
                             float4_max3(stage_material_at(stage, (uint32_t)i, 0)->color) == 0;
        if (!instance_stands(instance) || instance->shape == SHAPE_PLANE || (is_lamp && !with_lamps))
            continue;
        const size_t elements = mesh && each > 16 ? mesh_element_count(mesh) : 0;
        for (size_t element = 0; ok && element < elements; element += groups_of(elements, each))
            ok = ARRAY_PUSH(probes, element_bounds(instance, mesh, element));
        ok = ok && (elements > 0 || ARRAY_PUSH(probes, instance_bounds(instance)));
    }
    if (probes.count > 0)
        qsort(probes.items, probes.count, sizeof(Bounds), by_diameter);
    Bounds all = bounds_empty();
    for (size_t i = 0; i < probes.count; i++) {
        if (2 * i >= probes.count && diameter_of(probes.items[i]) > BACKDROP * diameter_of(all))
            break;
        all = bounds_joined(all, probes.items[i]);
    }
    const float radius = diameter_of(all) / 2;
    *focus_out =
        radius > 0 && radius < 1e12F ? (Focus){bounds_center(all), radius} : (Focus){.radius = RADIUS_AMONG_PLANES};
    free(probes.items);
    return ok;
}

/* A lamp may be far from all that it lights, or be the only small thing there is. */
bool focus_find(const Stage *stage, Focus *focus_out) {
    Focus with_lamps;
    if (!focus_among(stage, false, focus_out) || !focus_among(stage, true, &with_lamps))
        return false;
    if (with_lamps.radius < focus_out->radius)
        *focus_out = with_lamps;
    return true;
}
