/* Other materials for all of a model, which show its shape better than its own do. */
#pragma once

#include "scene/scene.h"

typedef enum Look {
    LOOK_OWN,
    LOOK_CLAY,
    LOOK_NORMALS,
    LOOK_WIREFRAME,
    LOOK_MIRROR,
    LOOK_GLASS,
    LOOK_FAULTS,
    LOOK_COUNT
} Look;

/* By Look, up to NULL. */
extern const char *const LOOK_NAMES[];

/* The materials that a scene had at first. */
typedef struct OwnMaterials {
    const Material *own;
    size_t count;
} OwnMaterials;

/* False if memory ran out. */
bool own_materials_keep(OwnMaterials *originals, Scene *scene);

void look_apply(const OwnMaterials *originals, Look look, bool keeps_lamps, Scene *scene);

/* It glows all over, and not only where an image says. */
static inline bool material_is_lamp(const Material *material) {
    return float4_max3(material->emit) > 0 && !material->maps[MAP_EMIT];
}
