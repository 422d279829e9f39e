#include "import/maps.h"

#include <stdio.h>
#include <stdlib.h>

#include "import/locate.h"

static const uint32_t UNREADABLE = LOOKUP_NONE - 1;

static size_t pixel_count(const Pixels *pixels) {
    return (size_t)pixels->width * (size_t)pixels->height;
}

static bool read_referred(Model *model, const char *from, Span name, Pixels *pixels_out, Error *error) {
    char path[PATH_MAX];
    if (!locate_file(from, name, path))
        return FAIL(error, "'%.*s' is missing", SPAN_ARGS(name));
    return (ARRAY_PUSH(model->scene->image_paths, model_keep_name(model, span_of(path))) || FAIL_MEMORY(error)) &&
           image_read(path, pixels_out, error);
}

enum { GREEN = 1, BLUE = 2, ALPHA = 3, CHANNELS = 4 };

static void fill_channel(Pixels *pixels, int channel) {
    for (size_t i = 0; i < pixel_count(pixels); i++)
        pixels->rgba[CHANNELS * i + (size_t)channel] = UINT8_MAX;
}

/* The two may differ in size. */
static void copy_channel(const Pixels *from, int from_channel, Pixels *to, int to_channel) {
    for (size_t i = 0; i < pixel_count(to); i++) {
        const size_t x = i % (size_t)to->width * (size_t)from->width / (size_t)to->width;
        const size_t y = i / (size_t)to->width * (size_t)from->height / (size_t)to->height;
        to->rgba[CHANNELS * i + (size_t)to_channel] =
            from->rgba[CHANNELS * (y * (size_t)from->width + x) + (size_t)from_channel];
    }
}

static int mask_channel(const Pixels *mask) {
    for (size_t i = 0; mask->has_alpha && i < pixel_count(mask); i++)
        if (mask->rgba[CHANNELS * i + ALPHA] < UINT8_MAX)
            return ALPHA;
    return GREEN;
}

/* The colour image itself, with no alpha to speak of, is opaque and not a grey mask. */
static void apply_second(Model *model, MapSource source, Pixels *pixels) {
    Pixels second = {0};
    Error cause;
    if (!read_referred(model, source.from, source.second, &second, &cause))
        model_warn(model, "a texture's %s not shown: %s", source.use == MAP_USE_ROUGHNESS ? "metal is" : "holes are",
                   cause.message);
    else if (source.use == MAP_USE_ROUGHNESS)
        copy_channel(&second, BLUE, pixels, BLUE);
    else if (mask_channel(&second) == ALPHA || !span_equal(source.second, source.name))
        copy_channel(&second, mask_channel(&second), pixels, ALPHA);
    free(second.rgba);
}

static bool is_grey(const Pixels *pixels) {
    enum { JPEG_NOISE = 12 };
    size_t blue_count = 0;
    for (size_t i = 0; i < pixel_count(pixels); i++)
        blue_count += pixels->rgba[CHANNELS * i + BLUE] > pixels->rgba[CHANNELS * i + GREEN] + JPEG_NOISE;
    return 2 * blue_count < pixel_count(pixels);
}

static float height_at(const Pixels *pixels, int x, int y) {
    const size_t column = (size_t)((x + pixels->width) % pixels->width);
    const size_t row = (size_t)((y + pixels->height) % pixels->height);
    return (float)pixels->rgba[CHANNELS * (row * (size_t)pixels->width + column) + ALPHA] / UINT8_MAX;
}

/* No format says how high white is. A hundredth of the image's side looks as the usual maps are meant to. */
static void make_normals_of_heights(Pixels *pixels) {
    copy_channel(pixels, GREEN, pixels, ALPHA);
    uint8_t *texel = pixels->rgba;
    for (int y = 0; y < pixels->height; y++)
        for (int x = 0; x < pixels->width; x++, texel += CHANNELS) {
            const Vec3 normal = vec3_normalize(
                vec3((height_at(pixels, x - 1, y) - height_at(pixels, x + 1, y)) * (float)pixels->width / 200,
                     (height_at(pixels, x, y + 1) - height_at(pixels, x, y - 1)) * (float)pixels->height / 200, 1));
            for (int axis = 0; axis < 3; axis++)
                texel[axis] = (uint8_t)(127.99F + 127.5F * vec3_axis(normal, axis));
        }
}

static void adapt(Pixels *pixels, MapUse use) {
    if (use == MAP_USE_COLOR && pixels->has_alpha)
        fill_channel(pixels, ALPHA);
    if (use == MAP_USE_BUMP && is_grey(pixels))
        make_normals_of_heights(pixels);
    if (use == MAP_USE_ROUGHNESS || use == MAP_USE_METAL)
        fill_channel(pixels, use == MAP_USE_ROUGHNESS ? BLUE : GREEN);
    if (use == MAP_USE_MASK)
        copy_channel(pixels, mask_channel(pixels), pixels, ALPHA);
    for (int channel = 0; use == MAP_USE_MASK && channel < ALPHA; channel++)
        fill_channel(pixels, channel);
}

bool maps_have_room(const Scene *scene, const Pixels *pixels, Error *error) {
    size_t texels = pixel_count(pixels);
    for (size_t i = 0; i < scene->images.count; i++) {
        const MipLevel *level = scene->images.items[i].mipmap.levels;
        texels += (size_t)level->width * (size_t)level->height;
    }
    return texels <= MAPS_MAX_TEXELS || FAIL(error, "the limit is %d pixels in all images", MAPS_MAX_TEXELS);
}

static bool add_image(Scene *scene, const Pixels *pixels, MapUse use, Error *error) {
    if (scene->images.count >= SCENE_MAX_FILES)
        return FAIL(error, "the limit is %d images", SCENE_MAX_FILES);
    if (!maps_have_room(scene, pixels, error))
        return false;
    ImageFile image = {0};
    return ((use >= MAP_USE_NUMBERS ? mipmap_build_numbers : mipmap_build)(pixels->rgba, pixels->width, pixels->height,
                                                                           &scene->arena, &image.mipmap) &&
            ARRAY_PUSH(scene->images, image)) ||
           FAIL_MEMORY(error);
}

static uint32_t load(Model *model, MapSource source) {
    Pixels pixels = {0};
    Error cause;
    char name[80];
    snprintf(name, sizeof name, "%.*s", SPAN_ARGS(source.name));
    bool ok = source.bytes.size ? image_decode(name, source.bytes, &pixels, &cause)
                                : read_referred(model, source.from, source.name, &pixels, &cause);
    if (ok)
        adapt(&pixels, source.use);
    if (ok && source.second.length)
        apply_second(model, source, &pixels);
    ok = ok && add_image(model->scene, &pixels, source.use, &cause);
    free(pixels.rgba);
    if (!ok)
        model_warn(model, "a texture is not shown: %s", cause.message);
    return ok ? (uint32_t)model->scene->images.count - 1 : UNREADABLE;
}

Texture *maps_texture(Model *model, MapSource source) {
    char key[3 * PATH_MAX];
    if (source.name.length == 0 || !progress_report(model->progress, "reading textures", -1))
        return NULL;
    snprintf(key, sizeof key, "%d %.*s\n%.*s\n%s", source.use, (int)source.name.length, source.name.start,
             (int)source.second.length, source.second.length ? source.second.start : "",
             source.from ? source.from : "");
    uint32_t image = lookup_find(&model->images, span_of(key));
    if (image == LOOKUP_NONE) {
        image = load(model, source);
        const char *kept = model_keep_name(model, span_of(key));
        if (kept)
            lookup_add(&model->images, span_of(kept), image);
    }
    Texture *texture = image == UNREADABLE ? NULL : ARENA_ARRAY(&model->scene->arena, Texture, 1);
    if (texture)
        *texture = (Texture){.kind = TEXTURE_IMAGE, .color = rgb_grey(1), .strength = 1, .image = image};
    return texture;
}

void maps_cover(const Model *model, Material *material, Texture *texture) {
    if (!texture)
        return;
    texture->color = material->color;
    texture->strength = material->opacity;
    if (material->opacity < 1 || model->scene->images.items[texture->image].mipmap.has_holes)
        material->opacity = 0;
    if (material->vertex_colors == VERTEX_COLORS_REPLACE) /* a scan that has both has the same colours twice */
        material->vertex_colors = VERTEX_COLORS_IGNORED;
    material->textures = texture;
    material->texture_count = 1;
}
