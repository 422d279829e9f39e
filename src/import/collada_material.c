/* From an <effect> to a material. */
#include "import/collada.h"
#include "import/maps.h"
#include "import/numbers.h"

static const Element *parameter_named(const Element *effect, Span sid) {
    for (const Element *element = effect; element < effect + effect->size; element++)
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

/* A texture names a sampler, which names a surface, which names an image. Exporters skip either step, as 1.5 does. */
static Texture *texture_in(Collada *collada, const Element *effect, const Element *channel, MapUse use) {
    Span name = span_of(element_attribute(element_child(channel, "texture"), "texture"));
    if (name.length == 0)
        return NULL;
    const Element *sampler = element_child(parameter_named(effect, name), "sampler2D");
    if (element_child(sampler, "instance_image"))
        name = span_of(element_attribute(element_child(sampler, "instance_image"), "url"));
    else if (sampler)
        name = element_text(element_child(sampler, "source"));
    const Element *surface = element_child(parameter_named(effect, name), "surface");
    name = surface ? element_text(element_child(surface, "init_from")) : name;
    const Element *origin = element_child(collada_find(collada, name, "image"), "init_from");
    const Span file = element_text(element_child(origin, "ref") ? element_child(origin, "ref") : origin);
    Texture *texture =
        maps_texture(collada->model, (MapSource){file.length ? file : name, collada->model->path, .use = use});
    if (texture) {
        texture->wraps[0] = wrap_of(element_child(sampler, "wrap_s"));
        texture->wraps[1] = wrap_of(element_child(sampler, "wrap_t"));
    }
    return texture;
}

static Rgb share_in(const Element *parent, const char *name, float otherwise) {
    return float4_min(collada_color(element_child(parent, name), rgb_grey(otherwise)), rgb_grey(1));
}

/* Exporters disagree on which end is opaque, and nothing is meant to be invisible. */
static float opacity_of(const Element *shader) {
    const Element *transparent = element_child(shader, "transparent");
    double color[4] = {0, 0, 0, 1};
    collada_numbers(element_child(transparent, "color"), 4, color);
    const Span mode = span_of(element_attribute(transparent, "opaque"));
    const float level =
        mode.length > 0 && *mode.start == 'R' ? rgb_luminance(color_of_numbers(color, 1)) : (float)color[3];
    const float share = level * collada_float(element_child(shader, "transparency"), 1);
    const float opacity = span_is(mode, "RGB_ZERO") || span_is(mode, "A_ZERO") ? 1 - share : share;
    return transparent && opacity > 0 ? min_f(opacity, 1) : 1;
}

static Material common_material(Collada *collada, const Element *effect) {
    const Element *technique = element_child(element_child(effect, "profile_COMMON"), "technique");
    const Element *shader = NULL;
    FOR_CHILDREN (child, technique, NULL)
        if (element_is(child, "phong") || element_is(child, "blinn") || element_is(child, "lambert") ||
            element_is(child, "constant"))
            shader = child;
    Material material = model_plain_material();
    if (!shader)
        return material;
    material.unlit = element_is(shader, "constant");
    const char *const surface = material.unlit && element_child(shader, "emission") ? "emission" : "diffuse";
    Texture *texture =
        texture_in(collada, effect, element_child(shader, surface),
                   element_within(element_child(shader, "transparent"), "texture") ? MAP_USE_CUTOUT : MAP_USE_COLOR);
    material.color = share_in(shader, surface, texture ? 1 : 0.8F);
    material.opacity = opacity_of(shader);
    material.shininess = clamp_f(collada_float(element_child(shader, "shininess"), 40), 1, 1e4F);
    material.specular = model_highlight(share_in(shader, "specular", 0), material.shininess);
    maps_cover(collada->model, &material, texture);
    if (!material.unlit) {
        material.maps[MAP_EMIT] = texture_in(collada, effect, element_child(shader, "emission"), MAP_USE_COLOR);
        material.emit = share_in(shader, "emission", material.maps[MAP_EMIT] ? 1 : 0);
    }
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

bool collada_material(Collada *collada, const Element *element, uint32_t *index_out) {
    uint32_t *made = collada_made(collada, element);
    if (*made) {
        *index_out = *made - 1;
        return true;
    }
    const Element *effect = collada_follow(collada, element_child(element, "instance_effect"), "url", "effect");
    if (!collada_take_steps(collada, effect ? effect->size : 1))
        return false;
    Material material = common_material(collada, effect);
    for (uint32_t i = 0; effect && i < effect->size; i++) {
        const Span profile = span_of(element_attribute(&effect[i], "profile"));
        if (span_is(profile, "CGL") || span_is(profile, "CMU462"))
            FOR_CHILDREN (kind, &effect[i], NULL)
                apply_extension(kind, &material);
    }
    material.name = collada_name(collada, element);
    const bool ok = model_add_material(collada->model, material, index_out);
    *made = *index_out + 1;
    return ok;
}
