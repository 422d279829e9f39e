#include "import/image.h"

#ifdef HAVE_STB

#include <stb_image.h>

#include "base/file.h"

enum { MAX_FILE_BYTES = 1 << 30 };

typedef struct Encoded {
    Arena arena;
    const stbi_uc *bytes;
    int size, width, height;
} Encoded;

static bool fail_decoding(const char *path, Error *error) {
    return FAIL(error, "%s: cannot be read as an image (%s)", path, stbi_failure_reason());
}

static bool open_image(const char *path, Encoded *file, Error *error) {
    FileData data;
    if (!file_read(path, MAX_FILE_BYTES, &file->arena, &data, error))
        return false;
    file->bytes = (const stbi_uc *)data.bytes;
    file->size = (int)data.size;
    if (!stbi_info_from_memory(file->bytes, file->size, &file->width, &file->height, NULL))
        return fail_decoding(path, error);
    return (file->width > 0 && file->height > 0 && max_i(file->width, file->height) <= MIPMAP_MAX_SIDE) ||
           FAIL(error, "%s: is %dx%d, and the limit is 1 to %d a side", path, file->width, file->height,
                MIPMAP_MAX_SIDE);
}

static bool decode_texture(const char *path, Encoded *file, Arena *arena, Mipmap *mipmap, Error *error) {
    stbi_uc *rgba = stbi_load_from_memory(file->bytes, file->size, &file->width, &file->height, NULL, 4);
    if (!rgba)
        return fail_decoding(path, error);
    const bool built = mipmap_build(rgba, file->width, file->height, arena, mipmap);
    stbi_image_free(rgba);
    return built || FAIL_MEMORY(error);
}

static bool decode_radiance(const char *path, Encoded *file, Arena *arena, Image *image, Error *error) {
    int channels = 0;
    float *values = stbi_loadf_from_memory(file->bytes, file->size, &file->width, &file->height, &channels, 3);
    if (!values)
        return fail_decoding(path, error);
    *image = image_create(arena, file->width, file->height);
    for (size_t i = 0; image->pixels && i < image_area(image); i++)
        image->pixels[i] = float4_min(rgb(values[3 * i], values[3 * i + 1], values[3 * i + 2]), rgb_grey(1e12F));
    stbi_image_free(values);
    return image->pixels || FAIL_MEMORY(error);
}

bool image_read_texture(const char *path, Arena *arena, Mipmap *mipmap_out, Error *error) {
    Encoded file = {0};
    const bool ok = open_image(path, &file, error) && decode_texture(path, &file, arena, mipmap_out, error);
    arena_free(&file.arena);
    return ok;
}

bool image_read_radiance(const char *path, Arena *arena, Image *image_out, Error *error) {
    Encoded file = {0};
    const bool ok = open_image(path, &file, error) && decode_radiance(path, &file, arena, image_out, error);
    arena_free(&file.arena);
    return ok;
}

#else

static bool fail_without_stb(const char *path, Error *error) {
    return FAIL(error, "%s: this raytty was built without stb and reads no images; install libstb-dev and rebuild",
                path);
}

bool image_read_texture(const char *path, Arena *arena, Mipmap *mipmap_out, Error *error) {
    (void)arena;
    (void)mipmap_out;
    return fail_without_stb(path, error);
}

bool image_read_radiance(const char *path, Arena *arena, Image *image_out, Error *error) {
    (void)arena;
    (void)image_out;
    return fail_without_stb(path, error);
}

#endif
