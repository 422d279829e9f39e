#include "trace/material_traits.h"

#include "trace/albedo_table.h"

static bool is_black(Rgb color) {
    return !(float4_max3(color) > 0);
}

static unsigned gloss_features(const Material *material) {
    const bool has_layers = material->clearcoat.weight > 0 || !is_black(material->sheen.color);
    const bool mirrors = material->metal > 0 || material->coat.reflectance > 0 || !is_black(material->reflect);
    if (!mirrors && !has_layers && material->glass == 0)
        return 0;
    const bool is_rough = material->roughness >= MIN_ROUGHNESS || material->maps[MAP_GLOSSINESS] || has_layers;
    return FEATURE_GLOSS | (is_rough ? FEATURE_ROUGH : 0) | (has_layers ? FEATURE_LAYERS : 0) |
           (material->glass > 0 ? FEATURE_GLASS : 0) |
           (material->glass > 0 && !is_black(material->volume.absorption) ? FEATURE_ABSORPTION : 0);
}

unsigned material_features(const Material *material) {
    const bool has_holes = material->opacity < 1 || material->uses_vertex_alpha || material->alpha_cutoff > 1;
    const unsigned features = (material->texture_count > 0 || material->vertex_colors ? FEATURE_TEXTURES : 0) |
                              (has_holes ? FEATURE_HOLES : 0) |
                              (material->one_sided || material->culls_back_faces ? FEATURE_CULLING : 0);
    if (material->unlit)
        return features | FEATURE_EMISSION;
    return features | gloss_features(material) | (is_black(material->emit) ? 0 : FEATURE_EMISSION) |
           (is_black(material->specular) ? 0 : FEATURE_HIGHLIGHT) |
           (material->maps[MAP_NORMAL] ? FEATURE_NORMAL_MAP : 0);
}

MaterialTraits material_traits(const Scene *scene, const Material *material) {
    const Texture *map = material->maps[MAP_EMIT];
    const Rgb mean = map ? mipmap_mean(&scene->images.items[map->image].mipmap) : rgb_grey(1);
    return (MaterialTraits){material_features(material), material->unlit ? 0 : rgb_luminance(material->emit * mean)};
}

bool material_has_matte_lobes(const Material *material) {
    const unsigned features = material_features(material);
    const bool has_color = !is_black(material->color) || features & FEATURE_TEXTURES;
    const bool is_clear = material->glass > 0 && material->transmission >= 1 && !material->maps[MAP_TRANSMISSION];
    const bool is_metal = material->metal >= 1 && !material->maps[MAP_METAL];
    const bool has_body = !is_clear && !is_metal;
    return !material->unlit &&
           ((has_color && has_body) || (features & FEATURE_ROUGH && (!is_clear || material->metal > 0)));
}

bool material_may_make_caustics(const Material *material) {
    const unsigned features = material_features(material);
    const bool may_be_smooth =
        material->roughness < MAX_CAUSTIC_ROUGHNESS || material->maps[MAP_METAL] || material->maps[MAP_GLOSSINESS];
    return features & FEATURE_GLASS || (features & FEATURE_GLOSS && may_be_smooth);
}
