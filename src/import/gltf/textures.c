/* A material's reference to a texture: its image, its sampler, and how it is laid on the mesh. */
#ifdef HAVE_JANSSON

#include <stdio.h>

#include "import/gltf/gltf.h"

enum { FILTER_NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static const json_t *source_of(const json_t *texture) {
    const json_t *plain = json_object_get(texture, "source");
    const json_t *webp = json_object_get(json_extension(texture, "EXT_texture_webp"), "source");
    return webp && (IMAGE_READS_WEBP || !plain) ? webp : plain;
}

/* An image in a file of its own is left for maps_texture to find. */
static bool locate_image(Gltf *gltf, size_t index, MapSource *source) {
    const json_t *image = gltf_item(&gltf->file, "images", index);
    const char *uri = json_text(image, "uri");
    FileData *bytes = &gltf->images[index];
    BufferView view;
    if (*uri && !strchr(uri, ':')) {
        source->name = span_of(uri);
        return true;
    }
    if (!bytes->bytes && *uri && !gltf_read_uri(&gltf->file, uri, bytes)) {
        *bytes = (FileData){0};
        return false;
    }
    if (!bytes->bytes) {
        if (!gltf_buffer_view(&gltf->file, json_object_get(image, "bufferView"), &view))
            return false;
        *bytes = (FileData){view.bytes, view.size};
    }
    source->bytes = *bytes;
    return bytes->size > 0 || FAIL(gltf->file.error, "it is empty");
}

/* An image that does not get on the list is read when its material is. */
static void list_image(Gltf *gltf, MapSource source) {
    source.name.start = arena_string(&gltf->file.arena, source.name.start, source.name.length);
    if (source.name.start && ARRAY_RESERVE(gltf->listed_images, gltf->listed_images.count + 1))
        gltf->listed_images.items[gltf->listed_images.count++] = source;
}

static Texture *load_image(Gltf *gltf, const json_t *texture, MapUse use) {
    char name[32];
    size_t index = 0;
    const bool is_known = gltf_index(&gltf->file, "images", source_of(texture), &index);
    snprintf(name, sizeof name, "images[%zu]", index);
    MapSource source = {span_of(name), gltf->model->path, .use = use};
    if (!is_known || !(locate_image(gltf, index, &source) || FAIL_IN(&gltf->file, "images", index)))
        model_warn(gltf->model, "a texture is not shown: %s",
                   source_of(texture) ? gltf->file.error->message : "it has no image in PNG, JPEG or WebP");
    else if (gltf->is_listing_images)
        list_image(gltf, source);
    else
        return maps_texture(gltf->model, source);
    return NULL;
}

static Wrap wrap_of(const json_t *sampler, const char *key) {
    const float code = json_float_or(sampler, key, 0);
    return code == CLAMP_TO_EDGE ? WRAP_CLAMP : code == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

/* KHR_texture_transform. glTF's v runs down the image and a mesh's runs up, so this is that map between two flips. */
static void apply_transform(const json_t *transform, Texture *texture) {
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    json_read_numbers(transform, "offset", 2, offset);
    json_read_numbers(transform, "scale", 2, scale);
    const Vec2 from = vec2_of_numbers(offset);
    const Vec2 factors = vec2_of_numbers(scale);
    const float angle = json_float_or(transform, "rotation", 0);
    texture->rotation = angle;
    texture->frequency = vec3(factors.x != 0 ? factors.x : 1e-20F, factors.y, 1); /* zero would mean "stretch to fit" */
    texture->offset = (Vec2){from.x + sinf(angle) * factors.y, 1 - from.y - cosf(angle) * factors.y};
}

/* A mesh has two sets of coordinates, which may be any two of the file's. */
static bool assign_uv_set(Gltf *gltf, const json_t *owner, GltfMaterial *material, uint8_t *slot_out) {
    const size_t set = (size_t)clamp_f(json_float_or(owner, "texCoord", 0), 0, 1e6F);
    for (*slot_out = 0; *slot_out < material->uv_set_count; ++*slot_out)
        if (material->uv_sets[*slot_out] == set)
            return true;
    if (material->uv_set_count == COUNT_OF(material->uv_sets)) {
        model_warn(gltf->model, "a texture is not shown: its material uses more than two sets of coordinates");
        return false;
    }
    material->uv_sets[material->uv_set_count++] = set;
    return true;
}

Texture *gltf_texture(Gltf *gltf, const json_t *info, MapUse use, GltfMaterial *material) {
    GltfFile *file = &gltf->file;
    size_t index = 0;
    if (!json_is_object(info))
        return NULL;
    if (!gltf_index(file, "textures", json_object_get(info, "index"), &index)) {
        model_warn(gltf->model, "a texture is not shown: %s", file->error->message);
        return NULL;
    }
    const json_t *json = gltf_item(file, "textures", index);
    const json_t *transform = json_extension(info, "KHR_texture_transform");
    Texture *texture = load_image(gltf, json, use);
    if (!texture ||
        !assign_uv_set(gltf, json_object_get(transform, "texCoord") ? transform : info, material, &texture->uv_set))
        return NULL;
    const bool has_sampler = gltf_index(file, "samplers", json_object_get(json, "sampler"), &index);
    const json_t *sampler = has_sampler ? gltf_item(file, "samplers", index) : NULL;
    texture->wraps[0] = wrap_of(sampler, "wrapS");
    texture->wraps[1] = wrap_of(sampler, "wrapT");
    texture->is_nearest = json_float_or(sampler, "magFilter", 0) == FILTER_NEAREST;
    if (transform)
        apply_transform(transform, texture);
    return texture;
}

#endif
