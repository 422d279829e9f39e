#include "support/materials.h"

typedef struct MaterialRecipe {
    const char *name;
    float metal, roughness, coat, glass;
    float transmission_lost, holes;
    Clearcoat clearcoat;
    float sheen;
} MaterialRecipe;

static const MaterialRecipe RECIPES[SAMPLE_MATERIAL_COUNT] = {
    {.name = "matte"},
    {"mirror", .metal = 1},
    {"polished metal", .metal = 1, .roughness = 0.2F},
    {"brushed metal", .metal = 1, .roughness = 0.5F, .coat = 0.04F},
    {"rough metal", .metal = 1, .roughness = 1},
    {"half metal", .metal = 0.5F, .roughness = 0.7F, .coat = 0.04F},
    {"varnish", .coat = 0.1F},
    {"plastic", .roughness = 0.3F, .coat = 0.04F},
    {"rubber", .roughness = 0.9F, .coat = 0.04F},
    {"veil", .metal = 0.3F, .roughness = 0.4F, .coat = 0.04F, .holes = 0.5F},
    {"car paint", .metal = 0.8F, .roughness = 0.5F, .coat = 0.04F, .clearcoat = {1, 0}},
    {"satin varnish", .clearcoat = {0.7F, 0.3F}},
    {"velvet", .roughness = 0.8F, .coat = 0.04F, .sheen = 0.9F},
    {"glass", .glass = 1.5F},
    {"etched glass", .roughness = 0.25F, .glass = 1.5F},
    {"frosted glass", .roughness = 0.6F, .glass = 1.5F},
    {"ground glass", .roughness = 1, .glass = 1.5F},
    {"milky glass", .roughness = 0.4F, .coat = 0.04F, .glass = 1.5F, .transmission_lost = 0.6F},
};

Material sample_material(size_t index, Rgb color) {
    const MaterialRecipe *recipe = &RECIPES[index];
    Material material = material_default();
    material.name = recipe->name;
    material.color = color;
    material.metal = recipe->metal;
    material.roughness = recipe->roughness;
    material.coat = coat_of_reflectance(recipe->coat);
    material.glass = recipe->glass;
    material.transmission = 1 - recipe->transmission_lost;
    material.opacity = 1 - recipe->holes;
    material.clearcoat = recipe->clearcoat;
    material.sheen = (Sheen){rgb_grey(recipe->sheen), 0.5F};
    return material;
}
