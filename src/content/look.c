#include "content/look.h"

const char *const LOOK_NAMES[] = {"own", "clay", "normals", "wireframe", "mirror", "glass", "faults", NULL};

bool own_materials_keep(OwnMaterials *originals, Scene *scene) {
    Material *own = ARENA_ARRAY(&scene->arena, Material, scene->materials.count);
    for (size_t i = 0; own && i < scene->materials.count; i++)
        own[i] = scene->materials.items[i];
    *originals = (OwnMaterials){own, scene->materials.count};
    return own;
}

static Material material_for(Look look) {
    static const Texture NORMALS = {TEXTURE_NORMALS, .color = {1, 1, 1, 0}, .strength = 1};
    static const Texture WIRES = {TEXTURE_WIREFRAME, .color = {0.01F, 0.015F, 0.04F, 0}, .strength = 1};
    Material material = material_default();
    switch (look) {
    case LOOK_NORMALS:
    case LOOK_WIREFRAME:
        material.textures = look == LOOK_NORMALS ? &NORMALS : &WIRES;
        material.texture_count = 1;
        material.unlit = look == LOOK_NORMALS;
        break;
    case LOOK_MIRROR:
        material.color = rgb(0.95F, 0.93F, 0.88F);
        material.metal = 1;
        material.roughness = 0.17F;
        break;
    case LOOK_GLASS:
        material.color = rgb(0.86F, 0.97F, 0.95F);
        material.glass = 1.5F;
        material.specular = rgb_grey(0.9F);
        material.shininess = 120;
        break;
    default:
        material.color = rgb(0.72F, 0.5F, 0.38F);
        material.specular = rgb_grey(0.05F);
        material.shininess = 16;
        break;
    }
    return material;
}

void look_apply(const OwnMaterials *originals, Look look, bool keeps_lamps, Scene *scene) {
    for (size_t i = 0; i < originals->count; i++) {
        const Material *own = &originals->own[i];
        scene->materials.items[i] =
            look == LOOK_OWN || (keeps_lamps && material_is_lamp(own)) ? *own : material_for(look);
        scene->materials.items[i].name = own->name;
    }
}
