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

static void apply_mask(Model *model, MapSource source, Pixels *pixels) {
    Pixels mask = {0};
    Error cause;
    if (!read_referred(model, source.from, source.mask, &mask, &cause)) {
        model_warn(model, "a texture's holes are not shown: %s", cause.message);
        return;
    }
    bool goes_by_alpha = false;
    for (size_t i = 0; mask.has_alpha && i < pixel_count(&mask); i++)
        goes_by_alpha |= mask.rgba[4 * i + 3] < 255;
    /* The colour image itself, with no alpha to speak of, is opaque and not a grey mask. */
    if (!goes_by_alpha && source.mask.start != source.name.start && span_equal(source.mask, source.name))
        mask.width = 0;
    for (size_t i = 0; mask.width && i < pixel_count(pixels); i++) {
        const size_t x = i % (size_t)pixels->width * (size_t)mask.width / (size_t)pixels->width;
        const size_t y = i / (size_t)pixels->width * (size_t)mask.height / (size_t)pixels->height;
        pixels->rgba[4 * i + 3] = mask.rgba[4 * (y * (size_t)mask.width + x) + (goes_by_alpha ? 3 : 1)];
    }
    free(mask.rgba);
}

static void make_opaque(Pixels *pixels) {
    for (size_t i = 0; pixels->has_alpha && i < pixel_count(pixels); i++)
        pixels->rgba[4 * i + 3] = UINT8_MAX;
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
    return ((use == MAP_USE_NUMBERS ? mipmap_build_numbers : mipmap_build)(pixels->rgba, pixels->width, pixels->height,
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
    if (ok && source.use == MAP_USE_COLOR)
        make_opaque(&pixels);
    if (ok && source.mask.length)
        apply_mask(model, source, &pixels);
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
             (int)source.mask.length, source.mask.length ? source.mask.start : "", source.from ? source.from : "");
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
