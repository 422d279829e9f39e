/* From an <effect> to a material. */
#include <stdlib.h>

#include "import/collada.h"
#include "import/maps.h"
#include "import/numbers.h"

typedef struct EffectReader {
    Collada *collada;
    const Element *effect;
    MaterialBinding binding;
} EffectReader;

static const Element *parameter_named(const Element *effect, Span sid) {
    for (const Element *element = effect; effect && element < effect + effect->size; element++)
        if (element_is(element, "newparam") && span_equal(span_of(element_attribute(element, "sid")), sid))
            return element;
    return NULL;
}

static Wrap wrap_of(const Element *element) {
    const Span mode = element_text(element);
    return span_is(mode, "MIRROR")                             ? WRAP_MIRROR
           : span_is(mode, "CLAMP") || span_is(mode, "BORDER") ? WRAP_CLAMP
                                                               : WRAP_REPEAT;
}

/* Exporters often give the texture and its only binding different names. */
size_t collada_bound_uv_set(const Element *binding, const Element *texture) {
    const Element *first = element_child(binding, "bind_vertex_input");
    const bool is_alone = first && !element_next(binding, first, "bind_vertex_input");
    FOR_CHILDREN (input, binding, "bind_vertex_input")
        if (span_is(span_of(element_attribute(input, "input_semantic")), "TEXCOORD") &&
            (is_alone || strcmp(element_attribute(input, "semantic"), element_attribute(texture, "texcoord")) == 0))
            return strtoul(element_attribute(input, "input_set"), NULL, 10);
    return NO_UV_SET;
}

static const Element *sampler_of(const EffectReader *reader, const Element *texture) {
    return element_child(parameter_named(reader->effect, span_of(element_attribute(texture, "texture"))), "sampler2D");
}

/* A texture names a sampler, which names a surface, which names an image. Exporters skip either step, as 1.5 does. */
static Span file_of(const EffectReader *reader, const Element *texture) {
    Span name = span_of(element_attribute(texture, "texture"));
    if (name.length == 0)
        return name;
    const Element *sampler = sampler_of(reader, texture);
    if (element_child(sampler, "instance_image"))
        name = span_of(element_attribute(element_child(sampler, "instance_image"), "url"));
    else if (sampler)
        name = element_text(element_child(sampler, "source"));
    const Element *surface = element_child(parameter_named(reader->effect, name), "surface");
    name = surface ? element_text(element_child(surface, "init_from")) : name;
    const Element *origin = element_child(collada_find(reader->collada, name, "image"), "init_from");
    const Span file = element_text(element_child(origin, "ref") ? element_child(origin, "ref") : origin);
    return file.length ? file : name;
}

static Texture *texture_in(const EffectReader *reader, const Element *channel, Span second, MapUse use) {
    Model *model = reader->collada->model;
    const Element *element = element_child(channel, "texture");
    Texture *texture = maps_texture(model, (MapSource){file_of(reader, element), model->path, .second = second, use});
    if (texture) {
        const size_t set = collada_bound_uv_set(reader->binding.element, element);
        texture->wraps[0] = wrap_of(element_child(sampler_of(reader, element), "wrap_s"));
        texture->wraps[1] = wrap_of(element_child(sampler_of(reader, element), "wrap_t"));
        texture->uv_set = set != NO_UV_SET && set == reader->binding.second_uv_set;
    }
    return texture;
}

static Rgb share_in(const Element *parent, const char *name, float otherwise) {
    return float4_min(collada_color(element_child(parent, name), rgb_grey(otherwise)), rgb_grey(1));
}

/* Without <transparent>, the transparency is the opacity. Exporters disagree on which end is opaque, and nothing is
 * meant to be invisible. */
static float opacity_of(const Element *shader) {
    const Element *transparent = element_child(shader, "transparent");
    double color[4] = {0, 0, 0, 1};
    collada_numbers(element_child(transparent, "color"), 4, color);
    const Span mode = span_of(element_attribute(transparent, "opaque"));
    const float level =
        mode.length > 0 && *mode.start == 'R' ? rgb_luminance(color_of_numbers(color, 1)) : (float)color[3];
    const float share = level * collada_float(element_child(shader, "transparency"), 1);
    const float opacity = span_is(mode, "RGB_ZERO") || span_is(mode, "A_ZERO") ? 1 - share : share;
    return opacity > 0 ? min_f(opacity, 1) : 1;
}

/* A texture in <transparent> makes the holes, unless its dark parts are the opaque ones. */
static void read_surface(const EffectReader *reader, const Element *shader, const char *channel, Material *material) {
    const Element *transparent = element_child(shader, "transparent");
    const Span mask = file_of(reader, element_child(transparent, "texture"));
    const Span file = file_of(reader, element_child(element_child(shader, channel), "texture"));
    const bool is_inverted = strstr(element_attribute(transparent, "opaque"), "_ZERO");
    const bool is_apart = mask.length > 0 && !span_equal(mask, file);
    if (is_apart && is_inverted)
        model_warn(reader->collada->model, "a texture of transparency that is opaque at zero is not shown");
    Texture *texture = texture_in(reader, element_child(shader, channel), is_apart && !is_inverted ? mask : span_of(""),
                                  mask.length > 0 && !is_apart ? MAP_USE_CUTOUT : MAP_USE_COLOR);
    material->color = share_in(shader, channel, texture ? 1 : 0.8F);
    material->opacity = opacity_of(shader);
    if (!texture && is_apart && !is_inverted)
        texture = texture_in(reader, transparent, span_of(""), MAP_USE_MASK);
    maps_cover(reader->collada->model, material, texture);
}

static Material common_material(const EffectReader *reader) {
    static const char *const UNUSED_CHANNELS[] = {"specular", "reflective"};
    const Element *technique = element_child(element_child(reader->effect, "profile_COMMON"), "technique");
    const Element *shader = NULL;
    FOR_CHILDREN (child, technique, NULL)
        if (element_is(child, "phong") || element_is(child, "blinn") || element_is(child, "lambert") ||
            element_is(child, "constant"))
            shader = child;
    Material material = model_plain_material();
    if (!shader)
        return material;
    material.unlit = element_is(shader, "constant");
    read_surface(reader, shader, material.unlit && element_child(shader, "emission") ? "emission" : "diffuse",
                 &material);
    material.shininess = clamp_f(collada_float(element_child(shader, "shininess"), 40), 1, 1e4F);
    material.specular = model_highlight(share_in(shader, "specular", 0), material.shininess);
    if (!material.unlit) {
        material.maps[MAP_EMIT] = texture_in(reader, element_child(shader, "emission"), span_of(""), MAP_USE_COLOR);
        material.emit = share_in(shader, "emission", material.maps[MAP_EMIT] ? 1 : 0);
        material.maps[MAP_NORMAL] =
            texture_in(reader, element_within(reader->effect, "bump"), span_of(""), MAP_USE_BUMP);
    }
    for (size_t i = 0; i < COUNT_OF(UNUSED_CHANNELS); i++)
        if (element_child(element_child(shader, UNUSED_CHANNELS[i]), "texture"))
            model_warn(reader->collada->model, "its <%s> textures are not shown", UNUSED_CHANNELS[i]);
    return material;
}

/* Fresnel's equation for a conductor, seen head on. */
static Rgb conductor_color(Rgb eta, Rgb k) {
    const Rgb color = ((eta - 1) * (eta - 1) + k * k) / ((eta + 1) * (eta + 1) + k * k);
    return rgb(color[0], color[1], color[2]);
}

static void apply_extension(const Element *kind, Material *material) {
    Material own = material_default();
    if (element_is(kind, "emission")) {
        own.color = rgb_grey(0);
        own.emit = collada_color(element_child(kind, "radiance"), rgb_grey(1));
    } else if (element_is(kind, "mirror")) {
        own.color = rgb_grey(0);
        own.reflect = share_in(kind, "reflectance", 1);
    } else if (element_is(kind, "glass") || element_is(kind, "refraction")) {
        own.color = share_in(kind, "transmittance", 1);
        own.glass = clamp_f(collada_float(element_child(kind, "ior"), 1.5F), 1, 4);
        own.roughness = saturate(collada_float(element_child(kind, "roughness"), 0));
    } else if (element_is(kind, "microfacet")) {
        own.color = conductor_color(collada_color(element_child(kind, "eta"), rgb_grey(1)),
                                    collada_color(element_child(kind, "k"), rgb_grey(5)));
        own.metal = 1;
        own.roughness = sqrtf(saturate(collada_float(element_child(kind, "alpha"), 0)));
    } else {
        return;
    }
    *material = own;
}

/* One that goes on a mesh with a second set of coordinates depends on its binding, and is not shared. */
bool collada_material(Collada *collada, const Element *element, MaterialBinding binding, uint32_t *index_out) {
    const bool is_shared = binding.second_uv_set == NO_UV_SET;
    uint32_t *made = collada_made(collada, element);
    if (*made && is_shared) {
        *index_out = *made - 1;
        return true;
    }
    const Element *effect = collada_follow(collada, element_child(element, "instance_effect"), "url", "effect");
    if (!collada_take_steps(collada, effect ? effect->size : 1))
        return false;
    Material material = common_material(&(EffectReader){collada, effect, binding});
    for (uint32_t i = 0; effect && i < effect->size; i++) {
        const Span profile = span_of(element_attribute(&effect[i], "profile"));
        if (span_is(profile, "CGL") || span_is(profile, "CMU462"))
            FOR_CHILDREN (kind, &effect[i], NULL)
                apply_extension(kind, &material);
    }
    material.name = collada_name(collada, element);
    const bool ok = model_add_material(collada->model, material, index_out);
    *made = is_shared ? *index_out + 1 : *made;
    return ok;
}
