#include "import/image.h"

#include <stdlib.h>

#ifdef HAVE_STB
#include <stb_image.h>
#endif
#ifdef HAVE_WEBP
#include <webp/decode.h>
#endif

#include "import/radiance_check.h"

#if defined HAVE_STB || defined HAVE_WEBP

static bool check_sides(const char *name, int width, int height, Error *error) {
    return (width > 0 && height != 0 && max_i(width, abs(height)) <= MIPMAP_MAX_SIDE) ||
           FAIL(error, "%s: is %dx%d, and the limit is 1 to %d a side", name, width, height, MIPMAP_MAX_SIDE);
}

#endif

#ifdef HAVE_WEBP

static bool decode_webp(const char *name, FileData file, Pixels *pixels_out, Error *error) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures((const uint8_t *)file.bytes, file.size, &features) != VP8_STATUS_OK)
        return FAIL(error, "%s: cannot be read as a WebP image", name);
    if (!check_sides(name, features.width, features.height, error))
        return false;
    const size_t size = 4 * (size_t)features.width * (size_t)features.height;
    uint8_t *rgba = malloc(size);
    if (!rgba)
        return FAIL_MEMORY(error);
    if (!WebPDecodeRGBAInto((const uint8_t *)file.bytes, file.size, rgba, size, 4 * features.width)) {
        free(rgba);
        return FAIL(error, "%s: the WebP image is animated, damaged or cut short", name);
    }
    *pixels_out = (Pixels){rgba, features.width, features.height, features.has_alpha};
    return true;
}

#else

static bool decode_webp(const char *name, FileData file, Pixels *pixels_out, Error *error) {
    (void)file, (void)pixels_out;
    return FAIL(error, "%s: this raytty was built without libwebp; install libwebp-dev and rebuild", name);
}

#endif

#ifdef HAVE_STB

static bool fail_decoding(const char *name, Error *error) {
    return FAIL(error, "%s: cannot be read as an image (%s)", name, stbi_failure_reason());
}

static bool check_size(const char *name, FileData file, Error *error) {
    int width = 0;
    int height = 0;
    if (file.size > IMAGE_MAX_FILE_BYTES)
        return FAIL(error, "%s: is larger than the limit of %d MiB", name, IMAGE_MAX_FILE_BYTES >> 20);
    if (!stbi_info_from_memory((const stbi_uc *)file.bytes, (int)file.size, &width, &height, NULL))
        return fail_decoding(name, error);
    return check_sides(name, width, height, error) &&
           (!stbi_is_hdr_from_memory((const stbi_uc *)file.bytes, (int)file.size) ||
            radiance_check(file, width, height, error) || FAIL(error, "%s: %s", name, error->message));
}

static bool decode_with_stb(const char *name, FileData file, Pixels *pixels_out, Error *error) {
    int channels = 0;
    if (!check_size(name, file, error))
        return false;
    pixels_out->rgba = stbi_load_from_memory((const stbi_uc *)file.bytes, (int)file.size, &pixels_out->width,
                                             &pixels_out->height, &channels, 4);
    pixels_out->has_alpha = channels % 2 == 0;
    return pixels_out->rgba || fail_decoding(name, error);
}

static bool decode_grey16(const char *name, FileData file, int longest_side, GreyPixels16 *pixels_out, Error *error) {
    const stbi_uc *bytes = (const stbi_uc *)file.bytes;
    int width = 0;
    int height = 0;
    int channels = 0;
    if (!stbi_info_from_memory(bytes, (int)file.size, &width, &height, &channels))
        return fail_decoding(name, error);
    if (memcmp(bytes, "\x89PNG", 4) != 0 || !stbi_is_16_bit_from_memory(bytes, (int)file.size) || channels != 1)
        return FAIL(error, "%s: expected a PNG of one 16-bit channel", name);
    if (max_i(width, height) > longest_side)
        return FAIL(error, "%s: is %dx%d, and the limit is %d a side", name, width, height, longest_side);
    pixels_out->values =
        stbi_load_16_from_memory(bytes, (int)file.size, &pixels_out->width, &pixels_out->height, &channels, 1);
    return pixels_out->values || fail_decoding(name, error);
}

static bool decode_radiance(const char *name, FileData file, Arena *arena, Image *image, Error *error) {
    int width = 0;
    int height = 0;
    int channels = 0;
    if (!check_size(name, file, error))
        return false;
    float *values = stbi_loadf_from_memory((const stbi_uc *)file.bytes, (int)file.size, &width, &height, &channels, 3);
    if (!values)
        return fail_decoding(name, error);
    *image = image_create(arena, width, height);
    for (size_t i = 0; image->pixels && i < image_area(image); i++)
        image->pixels[i] = float4_min(rgb(values[3 * i], values[3 * i + 1], values[3 * i + 2]), rgb_grey(1e12F));
    stbi_image_free(values);
    return image->pixels || FAIL_MEMORY(error);
}

#else

static bool decode_with_stb(const char *name, FileData file, Pixels *pixels_out, Error *error) {
    (void)file, (void)pixels_out;
    return FAIL(error, "%s: this raytty was built without stb and reads no images; install libstb-dev and rebuild",
                name);
}

static bool decode_radiance(const char *name, FileData file, Arena *arena, Image *image, Error *error) {
    (void)arena;
    (void)image;
    return decode_with_stb(name, file, NULL, error);
}

static bool decode_grey16(const char *name, FileData file, int longest_side, GreyPixels16 *pixels_out, Error *error) {
    (void)longest_side, (void)pixels_out;
    return decode_with_stb(name, file, NULL, error);
}

#endif

bool image_decode(const char *name, FileData file, Pixels *pixels_out, Error *error) {
    const bool is_webp =
        file.size >= 12 && memcmp(file.bytes, "RIFF", 4) == 0 && memcmp(file.bytes + 8, "WEBP", 4) == 0;
    *pixels_out = (Pixels){0};
    return (is_webp ? decode_webp : decode_with_stb)(name, file, pixels_out, error);
}

bool image_read(const char *path, Pixels *pixels_out, Error *error) {
    Arena scratch = {0};
    FileData file;
    *pixels_out = (Pixels){0};
    const bool ok =
        file_read(path, IMAGE_MAX_FILE_BYTES, &scratch, &file, error) && image_decode(path, file, pixels_out, error);
    arena_free(&scratch);
    return ok;
}

bool image_read_grey16(const char *path, int longest_side, GreyPixels16 *pixels_out, Error *error) {
    Arena scratch = {0};
    FileData file;
    *pixels_out = (GreyPixels16){0};
    const bool ok = file_read(path, IMAGE_MAX_FILE_BYTES, &scratch, &file, error) &&
                    decode_grey16(path, file, longest_side, pixels_out, error);
    arena_free(&scratch);
    return ok;
}

bool image_read_radiance(const char *path, Arena *arena, Image *image_out, Error *error) {
    Arena scratch = {0};
    FileData file;
    const bool ok = file_read(path, IMAGE_MAX_FILE_BYTES, &scratch, &file, error) &&
                    decode_radiance(path, file, arena, image_out, error);
    arena_free(&scratch);
    return ok;
}
