/* A packet's materials are visited one at a time, so that what a material has is a plain branch. */
#include "trace/kernel/materials.h"

#include "trace/kernel/shapes.h"
#include "trace/kernel/textures.h"
#include "trace/kernel/vertex_attributes.h"

/* The lanes of a packet that have one material. A footprint is found when a texture first needs it. */
typedef struct TextureContext {
    const TraceScene *world;
    const SurfacePacket *surfaces;
    const Material *material;
    LaneMask mask;
    Lanes width;
    bool has_footprint[2];
    Footprint footprints[2]; /* by UV set */
} TextureContext;

static const Footprint *footprint_for(TextureContext *context, const Texture *texture) {
    const int set = texture->uv_set > 0;
    if (!context->has_footprint[set])
        footprint_find(context->world, context->surfaces, context->width, context->mask, set,
                       &context->footprints[set]);
    context->has_footprint[set] = true;
    return &context->footprints[set];
}

static Lanes4 image_of(TextureContext *context, const Texture *texture) {
    return image_filtered(&context->world->scene->images.items[texture->image].mipmap, texture,
                          footprint_for(context, texture), context->mask);
}

/* White where the material has no such map. */
static inline Lanes4 map_of(TextureContext *context, MapKind kind) {
    const Texture *map = context->material->maps[kind];
    return map ? image_of(context, map) : (Lanes4){lanes3_grey(1), lanes_splat(1)};
}

/* Multiplied by the share that it covers, which is in `w`. */
static Lanes4 layer_of(TextureContext *context, const Texture *texture) {
    const SurfacePacket *surfaces = context->surfaces;
    if (texture->kind == TEXTURE_IMAGE)
        return image_of(context, texture);
    if (texture->kind == TEXTURE_NORMALS) { /* the axes as red, green and blue, to be read as sRGB */
        const Lanes3 encoded = lanes3_along(lanes3_grey(0.5F), surfaces->shading_normal, lanes_splat(0.5F));
        return (Lanes4){lanes3_mul(encoded, encoded), lanes_splat(1)};
    }
    Lanes cover;
    if (texture->kind < TEXTURE_IMAGE) {
        cover = pattern_cover(texture, footprint_for(context, texture));
    } else {
        const Lanes mean_width = context->width * lanes_rsqrt(surfaces_facing(surfaces));
        cover = texture->kind == TEXTURE_WIREFRAME
                    ? wireframe_cover(surfaces, mean_width)
                    : solid_cover(context->world->noise, texture, surfaces, mean_width, context->mask);
    }
    return (Lanes4){lanes3_all(cover), cover};
}

/* The colour, and the opacity in `w`. */
static Lanes4 textured_color(TextureContext *context, unsigned features) {
    const Material *material = context->material;
    Lanes3 color = lanes3_from_rgb(material->color * material->opacity);
    Lanes opacity = lanes_splat(material->opacity);
    for (const Texture *texture = material->textures; texture != END_OF(material->textures, material->texture_count);
         texture++) {
        const Lanes4 layer = layer_of(context, texture);
        const Lanes cover = layer.w * texture->strength;
        color = lanes3_add_product(lanes3_scale(color, 1 - cover), layer.xyz,
                                   lanes3_from_rgb(texture->color * texture->strength));
        opacity += (1 - opacity) * cover;
    }
    if (features & FEATURE_HOLES)
        color = lanes3_scale(color, 1 / lanes_at_least(opacity, 1e-6F));
    const LaneMask is_painted = context->mask & ints_have(context->surfaces->flags, INSTANCE_HAS_COLORS);
    if (material->vertex_colors && lanes_any(is_painted)) {
        const Lanes4 paint = vertex_colors_at(context->world, context->surfaces, is_painted);
        const Lanes3 painted =
            material->vertex_colors == VERTEX_COLORS_MULTIPLY ? lanes3_mul(paint.xyz, color) : paint.xyz;
        color = lanes3_along(painted, color, 1 - paint.w);
    }
    if (material->uses_vertex_alpha)
        opacity *= vertex_alphas_at(context->world, context->surfaces, context->mask);
    if (material->alpha_cutoff > 0)
        opacity = lanes_either(lanes_under(opacity, material->alpha_cutoff), 0, 1);
    return (Lanes4){color, lanes_select(lanes_over(opacity, 0.9999F), lanes_splat(1), opacity)};
}

static Lanes3 painted_color(const TextureContext *context) {
    const SurfacePacket *surfaces = context->surfaces;
    const HitPacket *hits = &surfaces->hits;
    const Paint *paint = context->material->paint;
    Rgb colors[LANE_COUNT] = {0};
    for (unsigned bits = lanes_bits(context->mask); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        colors[lane] =
            paint->color_at(paint, &(PaintedPoint){(uint32_t)hits->instance[lane], (uint32_t)hits->element[lane],
                                                   hits->u[lane], hits->v[lane], lanes3_lane(surfaces->position, lane),
                                                   lanes3_lane(surfaces->shading_normal, lane),
                                                   lanes3_lane(surfaces->direction, lane)});
    }
    return lanes4_load(colors, LANE_COUNT).xyz;
}

/* It is bent so that it never faces away from the eye. */
static Lanes3 mapped_normal(TextureContext *context, MapKind kind) {
    const SurfacePacket *surfaces = context->surfaces;
    const Texture *map = context->material->maps[kind];
    if (!map)
        return surfaces->shading_normal;
    const Lanes3 encoded = image_of(context, map).xyz;
    const Lanes3 slopes = {(2 * encoded.x - 1) * map->strength, (2 * encoded.y - 1) * map->strength,
                           lanes_at_least(2 * encoded.z - 1, 1e-3F)};
    const LaneMatrix frame =
        tangent_frames_at(context->world, surfaces, &footprint_for(context, map)->uv, context->mask);
    const Lanes3 normal = lanes3_normalize(lane_matrix_vector(&frame, slopes));
    const Lanes hidden = lanes_at_least(lanes3_dot(normal, surfaces->direction) + 0.05F, 0);
    return lanes3_normalize(lanes3_along(normal, surfaces->direction, -hidden));
}

static void set_gloss(TextureContext *context, GlossParams *gloss) {
    const Material *material = context->material;
    const LaneMask mask = context->mask;
    const Lanes3 channels = map_of(context, MAP_METAL).xyz;
    Lanes roughness = material->roughness * channels.y;
    if (material->maps[MAP_GLOSSINESS])
        roughness = 1 - (1 - roughness) * map_of(context, MAP_GLOSSINESS).w;
    lanes3_set(&gloss->reflect, mask, lanes3_from_rgb(material->reflect));
    lanes_set(&gloss->metal, mask, material->metal * channels.z);
    lanes_set(&gloss->roughness, mask, roughness);
    const Coat *coat = &material->coat;
    if (coat->reflectance == 0)
        return;
    const Lanes3 tinted =
        lanes3_mul(lanes3_from_rgb(coat->tint * coat->reflectance), map_of(context, MAP_COAT_TINT).xyz);
    const Lanes weight = coat->weight * map_of(context, MAP_COAT_WEIGHT).w;
    lanes3_set(&gloss->coat_head_on, mask, lanes3_scale(lanes3_min(tinted, lanes3_grey(1)), weight));
    lanes_set(&gloss->coat_grazing, mask, weight);
    lanes_set(&gloss->coat_on_metal, mask, lanes_splat(coat->covers_metal));
}

static LaneMask find_panes(const TextureContext *context) {
    const SurfacePacket *surfaces = context->surfaces;
    if (context->material->volume.is_thin || context->material->glass == 1)
        return context->mask;
    unsigned sheets = 0;
    const LaneMask has_sheets = surfaces->on_triangle & ints_have(surfaces->flags, INSTANCE_HAS_SHEETS);
    for (unsigned bits = lanes_bits(context->mask & has_sheets); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        sheets |= (unsigned)surfaces_instance(context->world, surfaces, lane)->sheets[surfaces->hits.element[lane]]
                  << lane;
    }
    const LaneMask is_flat = (shapes_are_flat(surfaces->shape) & ~ints_have(surfaces->flags, INSTANCE_IS_COMBINED)) |
                             ints_have(surfaces->flags, INSTANCE_IS_CLOUD);
    return context->mask & (is_flat | lanes_of_bits(sheets));
}

static void set_glass(TextureContext *context, Lanes metal, GlassParams *glass) {
    const Material *material = context->material;
    const LaneMask mask = context->mask;
    lanes_set(&glass->transmission, mask,
              material->transmission * map_of(context, MAP_TRANSMISSION).xyz.x * (1 - metal));
    lanes_set(&glass->ior, mask, lanes_splat(material->glass));
    glass->is_pane |= find_panes(context);
    if (float4_max3(material->volume.absorption) > 0)
        lanes3_set(
            &glass->absorption, mask,
            lanes3_scale(lanes3_from_rgb(material->volume.absorption), 3 / lanes3_sum(context->surfaces->scale)));
}

static void set_layers(TextureContext *context, LayerParams *layers) {
    const Material *material = context->material;
    const LaneMask mask = context->mask;
    lanes_set(&layers->clearcoat, mask, material->clearcoat.weight * map_of(context, MAP_CLEARCOAT).xyz.x);
    lanes_set(&layers->clearcoat_roughness, mask,
              material->clearcoat.roughness * map_of(context, MAP_CLEARCOAT_ROUGHNESS).xyz.y);
    lanes3_set(&layers->clearcoat_normal, mask, mapped_normal(context, MAP_CLEARCOAT_NORMAL));
    lanes3_set(&layers->sheen, mask,
               lanes3_mul(lanes3_from_rgb(material->sheen.color), map_of(context, MAP_SHEEN_COLOR).xyz));
    lanes_set(&layers->sheen_roughness, mask, material->sheen.roughness * map_of(context, MAP_SHEEN_ROUGHNESS).w);
}

/* Makes room for the parts that no lane has had so far. */
static inline void add_features(MaterialPacket *materials, unsigned features, const SurfacePacket *surfaces) {
    const unsigned added = features & ~materials->features;
    const Lanes zero = lanes_splat(0);
    const Lanes3 black = lanes3_all(zero);
    materials->features |= features;
    if (added & FEATURE_GLOSS)
        materials->gloss = (GlossParams){black, zero, zero, black, zero, zero};
    if (added & FEATURE_GLASS)
        materials->glass = (GlassParams){zero, lanes_splat(1), black, lanes_none()};
    if (added & FEATURE_LAYERS)
        materials->layers = (LayerParams){zero, zero, surfaces->shading_normal, black, zero};
    if (added & FEATURE_HIGHLIGHT)
        materials->highlight = (HighlightParams){black, zero};
}

static void set_reflection(TextureContext *context, unsigned features, MaterialPacket *materials) {
    const Material *material = context->material;
    const LaneMask mask = context->mask;
    if (features & FEATURE_GLOSS)
        set_gloss(context, &materials->gloss);
    if (features & FEATURE_GLASS)
        set_glass(context, materials->gloss.metal, &materials->glass);
    if (features & FEATURE_LAYERS)
        set_layers(context, &materials->layers);
    if (features & FEATURE_HIGHLIGHT) {
        lanes3_set(&materials->highlight.color, mask, lanes3_from_rgb(material->specular));
        lanes_set(&materials->highlight.shininess, mask, lanes_splat(material->shininess));
    }
    if (features & FEATURE_NORMAL_MAP)
        lanes3_set(&materials->normal, mask, mapped_normal(context, MAP_NORMAL));
    if (material->maps[MAP_OCCLUSION])
        lanes_set(&materials->occlusion, mask,
                  1 + material->maps[MAP_OCCLUSION]->strength * (map_of(context, MAP_OCCLUSION).xyz.x - 1));
}

/* The lanes where the surface is not there, since it is met from behind. */
static LaneMask culled_lanes(const TextureContext *context, LaneMask from_eye) {
    const Material *material = context->material;
    const LaneMask behind = context->mask & context->surfaces->on_back;
    return behind & ((lanes_all_if(material->one_sided) & context->surfaces->on_shape) |
                     (lanes_all_if(material_culls_back_faces(material)) & from_eye & context->surfaces->on_triangle));
}

static void set_material(TextureContext *context, unsigned features, LaneMask from_eye, MaterialPacket *materials) {
    const Material *material = context->material;
    const LaneMask culled = features & FEATURE_CULLING ? culled_lanes(context, from_eye) : lanes_none();
    if (lanes_any(culled)) {
        materials->features |= FEATURE_HOLES;
        context->mask &= ~culled;
        if (!lanes_any(context->mask))
            return;
    }
    const LaneMask mask = context->mask;
    const Lanes4 base = features & (FEATURE_TEXTURES | FEATURE_HOLES)
                            ? textured_color(context, features)
                            : (Lanes4){lanes3_from_rgb(material->color), lanes_splat(1)};
    add_features(materials, features, context->surfaces);
    lanes_set(&materials->opacity, mask, base.w);
    if (material->unlit) {
        lanes3_set(&materials->emit, mask, lanes3_scale(material->paint ? painted_color(context) : base.xyz, base.w));
        return;
    }
    lanes3_set(&materials->color, mask, base.xyz);
    if (features & FEATURE_EMISSION) {
        const Lanes3 emit = lanes3_mul(lanes3_from_rgb(material->emit), map_of(context, MAP_EMIT).xyz);
        lanes3_set(&materials->emit, material->glows_forward ? mask & ~context->surfaces->on_back : mask,
                   lanes3_scale(emit, base.w));
        materials->is_bulb |= mask & lanes_all_if(material->is_bulb);
    }
    set_reflection(context, features, materials);
}

void materials_at(const TraceScene *world, const SurfacePacket *surfaces, Lanes width, LaneMask from_eye,
                  MaterialPacket *materials_out) {
    materials_out->features = 0;
    materials_out->color = materials_out->emit = lanes3_grey(0);
    materials_out->opacity = lanes_splat(0);
    materials_out->normal = surfaces->shading_normal;
    materials_out->occlusion = lanes_splat(1);
    materials_out->is_bulb = lanes_none();
    TextureContext context;
    context.world = world;
    context.surfaces = surfaces;
    context.width = width;
    for (LaneMask left = surfaces->active; lanes_any(left);) {
        int32_t index = 0;
        context.mask = lanes_take_alike(&left, surfaces->material, &index);
        context.material = &world->scene->materials.items[index];
        context.has_footprint[0] = context.has_footprint[1] = false;
        set_material(&context, world->materials[index].features, from_eye, materials_out);
    }
}
