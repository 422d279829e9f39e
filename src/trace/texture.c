/* The footprint is the ellipse that a ray's cone cuts from the surface (Akenine-Möller et al., "Improved Shader and
 * Texture Level of Detail Using Ray Cones", 2021). Patterns are box-filtered in closed form, noise drops its fine
 * octaves, and images take several taps along the ellipse. */
#include "trace/texture.h"

#include "base/random.h"

enum { MAX_IMAGE_TAPS = 8 };

typedef struct Footprint {
    Uv uv;
    Vec3 direction, normal;
    float breadth, length; /* the ellipse's diameters, in the world */
    Vec2 width;            /* of the box round it, in the chart */
} Footprint;

/* Not below 1/50, or the footprint at a silhouette would be the whole object. */
static float facing(const Surface *surface, Vec3 direction) {
    return max_f(-vec3_dot(direction, surface->normal), 0.02F);
}

/* How far a coordinate with that gradient runs across the ellipse: its part along the surface is stretched as far as
 * the ray slants with it. */
static float width_along(const Footprint *footprint, Vec3 gradient) {
    const Vec3 level = vec3_along(gradient, footprint->normal, -vec3_dot(gradient, footprint->normal));
    return sqrtf(square(footprint->breadth) * vec3_dot(level, level) +
                 square(footprint->length * vec3_dot(footprint->direction, level)) + 1e-30F);
}

static void find_footprint(const Surface *surface, Vec3 direction, float width, Footprint *footprint_out) {
    Footprint *footprint = footprint_out;
    footprint->uv = surface_uv(surface);
    footprint->direction = direction;
    footprint->normal = surface->normal;
    footprint->breadth = width;
    footprint->length = width / facing(surface, direction);
    footprint->width =
        (Vec2){width_along(footprint, footprint->uv.gradient_u), width_along(footprint, footprint->uv.gradient_v)};
}

/* How much of the way from 0 to x lies in pulses that take the first `duty` of each unit. */
static float pulse_integral(float x, float duty) {
    const float whole = (float)floor_to_int(x);
    return whole * duty + min_f(x - whole, duty);
}

static inline float pulse_mean(float x, float width, float duty) {
    if (!(width < 1000 && fabsf(x) < 1e7F))
        return duty;
    const float phase = x - (float)floor_to_int(x);
    const float box = max_f(width, 1e-3F);
    return saturate((pulse_integral(phase + box / 2, duty) - pulse_integral(phase - box / 2, duty)) / box);
}

/* Clips each rectangle to the box, all four sides at once. */
static float paint_cover(const Texture *texture, Vec2 at, Vec2 width) {
    const Float4 center = {at.x, at.y, at.x, at.y};
    const Float4 half = (Float4){width.x, width.y, width.x, width.y} * 0.5F;
    float sum = 0;
    for (size_t i = 0; i < texture->rectangle_count; i++) {
        const Rectangle *r = &texture->rectangles[i];
        const Float4 ends =
            float4_max(float4_min((Float4){r->min.x, r->min.y, r->max.x, r->max.y} - center, half), -half);
        const Float4 overlap = (Float4){ends[2], ends[3], ends[2], ends[3]} - ends;
        sum += overlap[0] * overlap[1];
    }
    return saturate(sum / (width.x * width.y));
}

static float plank_tone(int plank) {
    return 0.45F * unit_from_bits(hash_mix((uint32_t)plank));
}

/* Each plank has a tone of its own, which gives way to the mean where the footprint spans several. */
static float planks_cover(float u, float width, float gap) {
    const int first = floor_to_int(u - width / 2);
    const float in_second = saturate((u + width / 2 - (float)first - 1) / width);
    const float tone = lerp(plank_tone(first), plank_tone(first + 1), in_second);
    return lerp(lerp(tone, 0.225F, smoothstep(0.7F, 2, width)), 1, pulse_mean(u, width, gap));
}

static float pattern_cover(const Texture *texture, const Footprint *footprint) {
    const Vec2 frequency = {texture->frequency.x, texture->frequency.y};
    const Vec2 at = {footprint->uv.at.x * frequency.x, footprint->uv.at.y * frequency.y};
    const Vec2 width = {footprint->width.x * frequency.x, footprint->width.y * frequency.y};
    switch (texture->kind) {
    case TEXTURE_CHECKER: {
        const float u = pulse_mean(at.x / 2, width.x / 2, 0.5F);
        const float v = pulse_mean(at.y / 2, width.y / 2, 0.5F);
        return u + v - 2 * u * v;
    }
    case TEXTURE_STRIPES: return pulse_mean(at.x, width.x, texture->width);
    case TEXTURE_GRID: {
        const float duty_v = saturate(texture->width * frequency.y / frequency.x);
        return lerp(pulse_mean(at.x, width.x, texture->width), 1, pulse_mean(at.y, width.y, duty_v));
    }
    case TEXTURE_PLANKS: return planks_cover(at.x, width.x, texture->width);
    default: return paint_cover(texture, at, width);
    }
}

static Vec2 in_uv(const Uv *uv, Vec3 step) {
    return (Vec2){vec3_dot(step, uv->gradient_u), vec3_dot(step, uv->gradient_v)};
}

/* The mipmap repeats, so the other two keep half a texel from its border. */
static float wrapped(float at, Wrap wrap, int texels) {
    if (wrap == WRAP_REPEAT)
        return at;
    const float margin = 0.5F / (float)texels;
    return clamp_f(wrap == WRAP_MIRROR ? fabsf(at - 2 * (float)floor_to_int(at / 2 + 0.5F)) : at, margin, 1 - margin);
}

static Rgb image_color(const TraceScene *world, const Texture *texture, const Footprint *footprint) {
    const Mipmap *mipmap = &world->scene->images.items[texture->image].mipmap;
    const Uv *uv = &footprint->uv;
    const bool stretched = texture->frequency.x == 0;
    const Vec2 scale =
        stretched ? (Vec2){1 / uv->size.x, 1 / uv->size.y} : (Vec2){texture->frequency.x, texture->frequency.y};
    const Vec2 at = {(uv->at.x - uv->origin.x) * scale.x + texture->offset.x,
                     (uv->at.y - uv->origin.y) * scale.y + texture->offset.y};
    const Vec2 texels = {scale.x * (float)mipmap->levels[0].width, scale.y * (float)mipmap->levels[0].height};
    const Vec3 sideways = vec3_cross(footprint->direction, footprint->normal);
    const Vec3 across =
        vec3_dot(sideways, sideways) > 1e-8F ? vec3_normalize(sideways) : vec3_perpendicular(footprint->normal);
    const Vec2 long_axis = in_uv(uv, vec3_scale(vec3_cross(footprint->normal, across), footprint->length));
    const Vec2 short_axis = in_uv(uv, vec3_scale(across, footprint->breadth));
    const float length = hypotf(long_axis.x * texels.x, long_axis.y * texels.y);
    const float breadth = max_f(hypotf(short_axis.x * texels.x, short_axis.y * texels.y), 1);
    const int taps = (int)clamp_f(length / breadth + 0.5F, 1, MAX_IMAGE_TAPS);
    const float level = clamp_f(log2f(max_f(length / (float)taps, breadth)), 0, (float)mipmap->level_count - 1);
    const int finer = (int)level;
    Rgb sum = float4_splat(0);
    for (int tap = 0; tap < taps; tap++) {
        const float offset = ((float)tap + 0.5F) / (float)taps - 0.5F;
        const float u = wrapped(at.x + offset * long_axis.x * scale.x, texture->wraps[0], mipmap->levels[finer].width);
        const float v = wrapped(at.y + offset * long_axis.y * scale.y, texture->wraps[1], mipmap->levels[finer].height);
        const Rgb sharp = mipmap_sample(mipmap, finer, u, v);
        sum += level > (float)finer ? float4_lerp(sharp, mipmap_sample(mipmap, finer + 1, u, v), level - (float)finer)
                                    : sharp;
    }
    return sum / (float)taps;
}

static float solid_cover(const Noise *noise, const Texture *texture, Vec3 position, float width) {
    const Vec3 p = {position.x * texture->frequency.x, position.y * texture->frequency.y,
                    position.z * texture->frequency.z};
    const float blur = width * vec3_max_abs(texture->frequency);
    if (texture->kind == TEXTURE_NOISE)
        return saturate(0.5F + noise_fractal(noise, p, blur, 3));
    if (texture->kind == TEXTURE_MARBLE) {
        const float across_veins = (p.x + p.y + p.z) * 0.5F + 1.1F * noise_fractal(noise, p, blur, 4);
        return 0.5F * (pulse_mean(across_veins, blur * 2 + 0.06F, 0.07F) +
                       pulse_mean(across_veins + 0.1F, blur * 2 + 0.3F, 0.3F));
    }
    const float from_heart =
        sqrtf(p.x * p.x + p.z * p.z) + 1.5F * noise_fractal(noise, vec3(p.x / 3, p.y / 24, p.z / 3), blur / 3, 2);
    return pulse_mean(from_heart, blur + 0.3F, 0.4F);
}

/* Lines are about as wide on the screen at any distance, but never fill their triangle. */
static float wireframe_cover(const Surface *surface, float width) {
    if (!surface->instance->mesh || mesh_is_cloud(surface->instance->mesh))
        return 0;
    float distances[3];
    float heights[3];
    surface_edge_distances(surface, distances, heights);
    float clear = 1;
    for (int i = 0; i < 3; i++) {
        const float half_line = min_f(0.002F * surface->hit.distance, 0.1F * heights[i]);
        clear *=
            1 - pulse_mean((distances[i] + half_line) / heights[i], width / heights[i], 2 * half_line / heights[i]);
    }
    return 1 - clear;
}

static Rgb opaque(Rgb color) {
    color[3] = 1;
    return color;
}

/* The axes as red, green and blue, to be read as sRGB. */
static Rgb normal_color(Vec3 normal) {
    const Rgb encoded = rgb(normal.x, normal.y, normal.z) * 0.5F + 0.5F;
    return opaque(encoded * encoded);
}

static Rgb paint_color(const TraceScene *world, VertexColor paint) {
    const float *linear = world->linear;
    return paint.known ? (Rgb){linear[paint.color.r], linear[paint.color.g], linear[paint.color.b], 1}
                       : float4_splat(0);
}

/* The fourth lane says how far the mesh has a colour there, and the others are multiplied by it. */
static Rgb mesh_color(const TraceScene *world, const Mesh *mesh, const Hit *hit) {
    Rgb sum = float4_splat(0);
    if (mesh_is_cloud(mesh))
        return paint_color(world, mesh->colors.items[hit->triangle]);
    const float weights[3] = {1 - hit->u - hit->v, hit->u, hit->v};
    for (int i = 0; i < 3; i++)
        sum +=
            weights[i] * paint_color(world, mesh->corner_colors.count
                                                ? mesh->corner_colors.items[hit->triangle].corner[i]
                                                : mesh->colors.items[mesh->triangles.items[hit->triangle].vertex[i]]);
    return sum;
}

static Rgb painted(Rgb color, Rgb paint, VertexColorMode vertex_colors) {
    const Rgb mixed =
        color * (1 - paint[3]) + paint * (vertex_colors == VERTEX_COLORS_MULTIPLY ? color : float4_splat(color[3]));
    return (Rgb){mixed[0], mixed[1], mixed[2], color[3]};
}

/* The footprint is found when a texture first needs it. */
typedef struct TextureContext {
    const Surface *surface;
    Vec3 direction;
    float width;
    bool has_footprint;
    Footprint footprint;
} TextureContext;

static const Footprint *footprint_of(TextureContext *context) {
    if (!context->has_footprint)
        find_footprint(context->surface, context->direction, context->width, &context->footprint);
    context->has_footprint = true;
    return &context->footprint;
}

static Rgb coat_of(const TraceScene *world, const Texture *texture, TextureContext *context) {
    const Surface *surface = context->surface;
    const Rgb coat = opaque(texture->color) * texture->strength;
    if (texture->kind < TEXTURE_IMAGE)
        return coat * pattern_cover(texture, footprint_of(context));
    if (texture->kind == TEXTURE_IMAGE)
        return coat * image_color(world, texture, footprint_of(context));
    if (texture->kind == TEXTURE_NORMALS)
        return coat * normal_color(surface->shading_normal);
    const float mean_width = context->width / sqrtf(facing(surface, context->direction));
    if (texture->kind == TEXTURE_WIREFRAME)
        return coat * wireframe_cover(surface, mean_width);
    return coat *
           solid_cover(world->noise, texture, affine_point(&surface->instance->at_rest, surface->local), mean_width);
}

static void apply_maps(const TraceScene *world, const Texture *const maps[MAP_KIND_COUNT], TextureContext *context,
                       MaterialParams *params) {
    if (maps[MAP_EMIT])
        params->emit *= image_color(world, maps[MAP_EMIT], footprint_of(context));
    if (maps[MAP_TRANSMISSION])
        params->transmission *= image_color(world, maps[MAP_TRANSMISSION], footprint_of(context))[0];
    if (maps[MAP_METAL]) {
        const Rgb channels = image_color(world, maps[MAP_METAL], footprint_of(context));
        params->roughness *= channels[1];
        params->metal *= channels[2];
    }
}

MaterialParams material_params_at(const TraceScene *world, const Surface *surface, Vec3 direction, float width) {
    const Material *material = surface->material;
    if (material->one_sided && surface->from_inside)
        return (MaterialParams){0};
    TextureContext context;
    context.surface = surface;
    context.direction = direction;
    context.width = width;
    context.has_footprint = false;
    Rgb color = opaque(material->color) * material->opacity;
    for (size_t i = 0; i < material->texture_count; i++) {
        const Rgb coat = coat_of(world, &material->textures[i], &context);
        color = color * (1 - coat[3]) + coat;
    }
    const Mesh *mesh = surface->instance->mesh;
    if (material->vertex_colors && mesh && mesh->colors.count + mesh->corner_colors.count > 0)
        color = painted(color, mesh_color(world, mesh, &surface->hit), material->vertex_colors);
    MaterialParams params = {color, material->emit * color[3], material->metal, material->roughness,
                             material->glass > 0 ? material->transmission : 0};
    apply_maps(world, material->maps, &context, &params);
    params.transmission *= 1 - params.metal;
    if (material->glows_forward && surface->on_back)
        params.emit = rgb_grey(0);
    if (material->unlit)
        return (MaterialParams){.color = {0, 0, 0, color[3]}, .emit = color};
    return params;
}
