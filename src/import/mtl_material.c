/* From an MTL file's numbers to a material. */
#include "import/fields.h"
#include "import/maps.h"
#include "import/mtl.h"
#include "import/numbers.h"

typedef struct MapOptions {
    Span file;
    double scale[3], offset[3], bump_scale[3];
    bool clamps;
} MapOptions;

static MapOptions read_map_options(const char *text) {
    MapOptions options = {.scale = {1, 1, 1}, .bump_scale = {1}};
    Fields fields = fields_of(text ? text : "");
    while (fields_more(&fields) && *fields.at == '-') {
        Fields ahead = fields;
        const Span option = fields_word(&ahead);
        if (!fields_more(&ahead))
            break;
        double ignored[3];
        double *numbers = span_is(option, "-s")    ? options.scale
                          : span_is(option, "-o")  ? options.offset
                          : span_is(option, "-bm") ? options.bump_scale
                                                   : ignored;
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

static Texture *texture_of(Model *model, const MtlEntry *entry, MtlMap map, const char *second, MapUse use) {
    const MapOptions options = read_map_options(entry->maps[map]);
    Texture *texture = maps_texture(
        model, (MapSource){options.file, entry->from, .second = read_map_options(second).file, .use = use});
    if (texture) {
        texture->strength = use == MAP_USE_BUMP ? clamp_f(finite_or_zero(options.bump_scale[0]), -1e3F, 1e3F) : 1;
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

/* Only the models 6 and 7 refract. */
static bool is_glass(const MtlEntry *entry) {
    const float illumination = entry->illumination;
    if (isnan(illumination))
        return is_given(entry->filter) && entry->index > 1 && !is_given(entry->diffuse);
    return illumination == 6 || illumination == 7;
}

/* The models 4 and 9 dissolve as any other does, but keep their highlights, which is all that shows of a clear pane. */
static bool is_pane(const MtlEntry *entry) {
    return (entry->illumination == 4 || entry->illumination == 9) && opacity_of(entry) <= 0.15F &&
           !entry->maps[MTL_DIFFUSE_MAP];
}

static bool is_mirror(const MtlEntry *entry) {
    const float illumination = entry->illumination;
    if (isnan(illumination))
        return !is_given(entry->diffuse) && !entry->maps[MTL_DIFFUSE_MAP] && entry->specular[1] > 0.5F &&
               entry->exponent >= 500;
    return illumination == 3 || illumination == 5 || illumination == 8;
}

/* Files give `Tf` as what passes or as what is lost, so only its hue counts. */
static void make_glass(const MtlEntry *entry, Material *material) {
    const Rgb tint = is_given(entry->filter) ? entry->filter : share_or(entry->diffuse, 1);
    material->color = float4_max3(tint) > 0 ? tint / float4_max3(tint) : rgb_grey(1);
    material->glass = entry->index > 1 ? min_f(entry->index, 4) : 1.5F;
    material->opacity = 1;
}

static float roughness_of_exponent(float exponent) {
    return powf(2 / (exponent + 2), 0.25F);
}

static void read_finish(const MtlEntry *entry, Material *material) {
    const Rgb specular = share_or(entry->specular, 0);
    material->shininess = isnan(entry->exponent) ? material->shininess : clamp_f(entry->exponent, 1, 1e4F);
    material->specular = entry->illumination < 2 ? rgb_grey(0) : model_highlight(specular, material->shininess);
    material->metal = saturate(entry->metal);
    material->roughness = saturate(entry->roughness);
    material->clearcoat = (Clearcoat){saturate(entry->clearcoat.weight), saturate(entry->clearcoat.roughness)};
    if (is_glass(entry)) {
        make_glass(entry, material);
    } else if (is_pane(entry)) {
        make_glass(entry, material);
        material->color = float4_lerp(rgb_grey(1), material->color, opacity_of(entry));
        material->volume.is_thin = true;
    } else if (is_mirror(entry) && entry->exponent < 100) {
        material->coat.reflectance = 0.04F;
        material->roughness =
            isnan(entry->roughness) ? roughness_of_exponent(material->shininess) : material->roughness;
    } else if (is_mirror(entry) && isnan(entry->metal)) {
        material->reflect = specular;
        material->color *= 1 - float4_max3(specular);
    }
}

/* With any of these the material is physically based, and a coat takes the place of its Phong highlight. */
static void read_physical_maps(Model *model, const MtlEntry *entry, Material *material) {
    const char *const *maps = entry->maps;
    const Texture *rough = texture_of(model, entry, MTL_ROUGHNESS_MAP, maps[MTL_METAL_MAP], MAP_USE_ROUGHNESS);
    material->maps[MAP_METAL] = rough ? rough : texture_of(model, entry, MTL_METAL_MAP, NULL, MAP_USE_METAL);
    if (!(entry->illumination < 2))
        material->maps[MAP_COAT_TINT] = texture_of(model, entry, MTL_SPECULAR_MAP, NULL, MAP_USE_COLOR);
    if (material->maps[MAP_METAL] || material->maps[MAP_COAT_TINT] || !isnan(entry->roughness)) {
        material->specular = rgb_grey(0);
        material->coat.reflectance = material->maps[MAP_COAT_TINT] ? 0.08F : 0.04F;
        material->roughness = rough                     ? 1
                              : isnan(entry->roughness) ? roughness_of_exponent(material->shininess)
                                                        : material->roughness;
        material->metal = material->maps[MAP_METAL] && maps[MTL_METAL_MAP] ? 1 : material->metal;
    }
    material->maps[MAP_SHEEN_COLOR] = texture_of(model, entry, MTL_SHEEN_MAP, NULL, MAP_USE_COLOR);
    material->sheen = (Sheen){material->maps[MAP_SHEEN_COLOR] ? rgb_grey(1) : share_or(entry->sheen, 0), 0.5F};
    material->maps[MAP_OCCLUSION] = texture_of(model, entry, MTL_OCCLUSION_MAP, NULL, MAP_USE_NUMBERS);
}

/* The model 0 is unlit. That is meant for a photograph, but not where a CAD program writes it for plain colours. */
static void read_color_maps(Model *model, const MtlEntry *entry, Material *material) {
    const char *const *maps = entry->maps;
    Texture *texture = texture_of(model, entry, MTL_DIFFUSE_MAP, maps[MTL_MASK], MAP_USE_COLOR);
    if (texture && material->color[0] == material->color[1] && material->color[1] == material->color[2])
        material->color = rgb_grey(1); /* a grey beside a map is an exporter's default */
    material->unlit = texture && entry->illumination == 0;
    maps_cover(model, material, texture ? texture : texture_of(model, entry, MTL_MASK, NULL, MAP_USE_MASK));
    material->maps[MAP_EMIT] = texture_of(model, entry, MTL_EMIT_MAP, NULL, MAP_USE_COLOR);
    if (material->maps[MAP_EMIT] && float4_max3(material->emit) == 0)
        material->emit = rgb_grey(1);
    if (maps[MTL_AMBIENT_MAP] && !(maps[MTL_DIFFUSE_MAP] && strcmp(maps[MTL_AMBIENT_MAP], maps[MTL_DIFFUSE_MAP]) == 0))
        model_warn(model, "its 'map_Ka' textures are not shown");
}

Material mtl_interpret(Model *model, const MtlEntry *entry) {
    Material material = model_plain_material();
    material.name = entry->name;
    material.emit = is_given(entry->emit) ? entry->emit : rgb_grey(0);
    material.color = share_or(entry->diffuse, is_mirror(entry) || float4_max3(material.emit) > 0 ? 0 : 0.8F);
    material.opacity = opacity_of(entry);
    read_finish(entry, &material);
    read_color_maps(model, entry, &material);
    read_physical_maps(model, entry, &material);
    material.maps[MAP_NORMAL] =
        texture_of(model, entry, entry->maps[MTL_NORMAL_MAP] ? MTL_NORMAL_MAP : MTL_BUMP_MAP, NULL, MAP_USE_BUMP);
    if (entry->other_map)
        model_warn(model, "its '%.20s' textures are not shown", entry->other_map);
    return material;
}
