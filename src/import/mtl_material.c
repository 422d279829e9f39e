/* From an MTL file's numbers to a material. */
#include "import/fields.h"
#include "import/maps.h"
#include "import/mtl.h"
#include "import/numbers.h"

typedef struct MapOptions {
    Span file;
    double scale[3], offset[3];
    bool clamps;
} MapOptions;

static MapOptions read_map_options(const char *text) {
    MapOptions options = {.scale = {1, 1, 1}};
    Fields fields = fields_of(text ? text : "");
    while (fields_more(&fields) && *fields.at == '-') {
        Fields ahead = fields;
        const Span option = fields_word(&ahead);
        if (!fields_more(&ahead))
            break;
        double ignored[3];
        double *numbers = span_is(option, "-s") ? options.scale : span_is(option, "-o") ? options.offset : ignored;
        size_t count = 0;
        Error error;
        double number = 0;
        for (fields = ahead; count < 3 && fields_number(&ahead, &number, &error); fields = ahead)
            numbers[count++] = number;
        if (count == 0)
            options.clamps |= span_is(fields_word(&fields), "on") && span_is(option, "-clamp");
    }
    options.file = fields_rest(&fields);
    return options;
}

static Texture *texture_of(Model *model, const MtlEntry *entry, const char *map, const char *mask) {
    const MapOptions options = read_map_options(map);
    Texture *texture = maps_texture(model, (MapSource){options.file, entry->from, .mask = read_map_options(mask).file});
    if (texture) {
        texture->frequency = vec3_of_numbers(options.scale);
        texture->offset = vec2_of_numbers(options.offset);
        texture->wraps[0] = texture->wraps[1] = options.clamps ? WRAP_CLAMP : WRAP_REPEAT;
    }
    return texture;
}

static bool is_given(Rgb color) {
    return !isnan(color[0]);
}

static Rgb share_or(Rgb color, float otherwise) {
    return is_given(color) ? float4_min(color, rgb_grey(1)) : rgb_grey(otherwise);
}

/* `Tr` is the opposite of `d`, but MeshLab writes "Tr 1" for what is opaque. Nothing is meant to be invisible. */
static float opacity_of(const MtlEntry *entry) {
    const float opacity = isnan(entry->dissolve) ? 1 - entry->transparency : entry->dissolve;
    return opacity > 0 ? min_f(opacity, 1) : 1;
}

/* 3ds Max and Maya write illum 4 and "Tf 1 1 1" for every material, so those alone do not make glass. */
static bool is_glass(const MtlEntry *entry) {
    const float illumination = entry->illumination;
    if (isnan(illumination))
        return is_given(entry->filter) && entry->index > 1 && !is_given(entry->diffuse);
    return illumination == 6 || illumination == 7 ||
           ((illumination == 4 || illumination == 9) && opacity_of(entry) < 1 && !entry->diffuse_map);
}

static bool is_mirror(const MtlEntry *entry) {
    const float illumination = entry->illumination;
    if (isnan(illumination))
        return !is_given(entry->diffuse) && !entry->diffuse_map && entry->specular[1] > 0.5F && entry->exponent >= 500;
    return illumination == 3 || illumination == 5 || illumination == 8;
}

/* Files give `Tf` as what passes or as what is lost, so only its hue counts. */
static void make_glass(const MtlEntry *entry, Material *material) {
    const Rgb tint = is_given(entry->filter) ? entry->filter : share_or(entry->diffuse, 1);
    material->color = float4_max3(tint) > 0 ? tint / float4_max3(tint) : rgb_grey(1);
    material->glass = entry->index > 1 ? min_f(entry->index, 4) : 1.5F;
    material->opacity = 1;
}

Material mtl_interpret(Model *model, const MtlEntry *entry) {
    Material material = model_plain_material();
    const Rgb specular = share_or(entry->specular, 0);
    material.name = entry->name;
    material.emit = is_given(entry->emit) ? entry->emit : rgb_grey(0);
    material.color = share_or(entry->diffuse, is_mirror(entry) || float4_max3(material.emit) > 0 ? 0 : 0.8F);
    material.opacity = opacity_of(entry);
    material.shininess = isnan(entry->exponent) ? material.shininess : clamp_f(entry->exponent, 1, 1e4F);
    material.specular = entry->illumination < 2 ? rgb_grey(0) : model_highlight(specular, material.shininess);
    material.metal = saturate(entry->metal);
    material.roughness = saturate(entry->roughness);
    if (is_glass(entry)) {
        make_glass(entry, &material);
    } else if (is_mirror(entry) && entry->exponent < 100) {
        material.coat.reflectance = 0.04F;
        material.roughness = powf(2 / (material.shininess + 2), 0.25F);
    } else if (is_mirror(entry)) {
        material.reflect = specular;
        material.color *= 1 - float4_max3(specular);
    }
    Texture *texture = texture_of(model, entry, entry->diffuse_map, entry->mask);
    if (texture && material.color[0] == material.color[1] && material.color[1] == material.color[2])
        material.color = rgb_grey(1); /* a grey beside a map is an exporter's default */
    maps_cover(model, &material, texture);
    material.maps[MAP_EMIT] = texture_of(model, entry, entry->emit_map, NULL);
    if (material.maps[MAP_EMIT] && float4_max3(material.emit) == 0)
        material.emit = rgb_grey(1);
    if (entry->has_other_maps || (entry->mask && !entry->diffuse_map))
        model_warn(model, "bump maps, and masks without a colour map, are not shown");
    return material;
}
