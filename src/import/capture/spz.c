/* Niantic's SPZ: a header, and then an array for each property of the splats. Up to version 3 the whole file is
 * gzipped, which has been undone by now. Version 4 compresses each array with Zstandard. */
#include "base/file.h"
#include "import/bytes.h"
#include "import/capture/splat_builder.h"

#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

enum { HEADER_BYTES = 16, HEADER_4_BYTES = 32, CONTENTS_ENTRY_BYTES = 16, MAX_DEGREE = 4 };

typedef enum SpzArray {
    SPZ_CENTERS,
    SPZ_OPACITIES,
    SPZ_COLORS,
    SPZ_SCALES,
    SPZ_ROTATIONS,
    SPZ_HARMONICS,
    SPZ_ARRAYS
} SpzArray;

typedef struct Spz {
    Arena arena;
    FileData file;
    uint32_t version;
    size_t count;
    unsigned degree;
    float unit;               /* of the fixed-point coordinates */
    size_t sizes[SPZ_ARRAYS]; /* in bytes, for one splat */
    const uint8_t *arrays[SPZ_ARRAYS];
} Spz;

static bool read_header(Spz *spz, Error *error) {
    const char *header = spz->file.bytes;
    if (spz->file.size < HEADER_BYTES || memcmp(header, "NGSP", 4) != 0)
        return FAIL(error, "expected a header that starts with 'NGSP'; the file is cut short or is not SPZ");
    spz->version = load_32(header + 4, false);
    spz->count = load_32(header + 8, false);
    spz->degree = (uint8_t)header[12];
    spz->unit = ldexpf(1, -(uint8_t)header[13]);
    if (spz->version < 2 || spz->version > 4)
        return FAIL(error, "is SPZ version %u; expected 2, 3 or 4", spz->version);
    if (spz->degree > MAX_DEGREE)
        return FAIL(error, "has spherical harmonics of degree %u; expected 0 to %d", spz->degree, MAX_DEGREE);
    if (spz->count > MAX_SPLATS)
        return FAIL(error, "has %zu splats, more than the limit of %d", spz->count, MAX_SPLATS);
    memcpy(spz->sizes, (size_t[]){9, 1, 3, 3, spz->version >= 3 ? 4 : 3, 3 * (harmonic_count(spz->degree) - 1)},
           sizeof spz->sizes);
    return true;
}

static bool find_plain_arrays(Spz *spz, Error *error) {
    size_t offset = HEADER_BYTES;
    for (int array = 0; array < SPZ_ARRAYS; array++) {
        if (spz->count * spz->sizes[array] > spz->file.size - offset)
            return FAIL(error, "the file is cut short: its header counts %zu splats", spz->count);
        spz->arrays[array] = (const uint8_t *)spz->file.bytes + offset;
        offset += spz->count * spz->sizes[array];
    }
    return true;
}

#ifdef HAVE_ZSTD

static bool unpack_arrays(Spz *spz, Error *error) {
    const char *bytes = spz->file.bytes;
    const size_t listed = (uint8_t)bytes[15];
    const size_t contents = spz->file.size >= HEADER_4_BYTES ? load_32(bytes + 16, false) : spz->file.size;
    const size_t needed = spz->degree > 0 ? SPZ_ARRAYS : SPZ_HARMONICS;
    size_t offset = contents + listed * CONTENTS_ENTRY_BYTES;
    if (listed < needed || offset > spz->file.size)
        return FAIL(error, "the file is cut short, or its table of contents is damaged");
    for (size_t array = 0; array < needed; array++) {
        const size_t listed_size = load_64(bytes + contents + array * CONTENTS_ENTRY_BYTES, false);
        if (listed_size > spz->file.size - offset)
            return FAIL(error, "the file is cut short");
        const size_t size = spz->count * spz->sizes[array];
        uint8_t *unpacked = ARENA_ARRAY(&spz->arena, uint8_t, size);
        if (!unpacked)
            return FAIL_MEMORY(error);
        if (ZSTD_decompress(unpacked, size, bytes + offset, listed_size) != size)
            return FAIL(error, "the compressed data is damaged, or does not hold %zu splats", spz->count);
        spz->arrays[array] = unpacked;
        offset += listed_size;
    }
    return true;
}

#else

static bool unpack_arrays(Spz *spz, Error *error) {
    (void)spz;
    return FAIL(error,
                "this raytty was built without Zstandard and reads no SPZ version 4; install libzstd-dev and rebuild");
}

#endif

static float coordinate_of(const uint8_t *bytes, float unit) {
    return (float)(bytes[0] + 256 * (bytes[1] + 256 * (int8_t)bytes[2])) * unit;
}

/* Version 2 has x, y and z. Later ones have which part is the largest, and a sign and nine bits for each of the others.
 * The part that is left out is positive. */
static void unpack_rotation(const uint8_t *bytes, uint32_t version, float rotation_out[4]) {
    uint32_t bits = version >= 3 ? load_32((const char *)bytes, false) : 0;
    const uint32_t left_out = version >= 3 ? bits >> 30 : 3;
    float rest = 1;
    for (uint32_t i = 4; i-- > 0;) {
        if (i == left_out)
            continue;
        const float part = version >= 3 ? (float)(bits & 511) * ((bits & 512 ? -1 : 1) * (float)M_SQRT1_2 / 511)
                                        : (float)bytes[i] / 127.5F - 1;
        rotation_out[(i + 1) % 4] = part;
        rest -= square(part);
        bits >>= 10;
    }
    rotation_out[(left_out + 1) % 4] = sqrtf(max_f(rest, 0));
}

static void unpack_splat(const Spz *spz, size_t index, Splat *splat_out) {
    const uint8_t *center = spz->arrays[SPZ_CENTERS] + 9 * index;
    const uint8_t *scale = spz->arrays[SPZ_SCALES] + 3 * index;
    splat_out->center = vec3(coordinate_of(center, spz->unit), coordinate_of(center + 3, spz->unit),
                             coordinate_of(center + 6, spz->unit));
    splat_out->shape.scale =
        vec3(expf((float)scale[0] / 16 - 10), expf((float)scale[1] / 16 - 10), expf((float)scale[2] / 16 - 10));
    splat_out->shape.opacity = (float)spz->arrays[SPZ_OPACITIES][index] / 255;
    unpack_rotation(spz->arrays[SPZ_ROTATIONS] + spz->sizes[SPZ_ROTATIONS] * index, spz->version,
                    splat_out->shape.rotation);
    for (size_t channel = 0; channel < 3; channel++) {
        float *harmonics = splat_out->harmonics[channel];
        harmonics[0] = 0.5F + HARMONIC_0 / 0.15F * ((float)spz->arrays[SPZ_COLORS][3 * index + channel] / 255 - 0.5F);
        for (size_t i = 1; i < min_size(harmonic_count(spz->degree), MAX_HARMONICS); i++)
            harmonics[i] =
                (float)spz->arrays[SPZ_HARMONICS][spz->sizes[SPZ_HARMONICS] * index + 3 * (i - 1) + channel] / 128 - 1;
    }
}

static bool read_splats(Model *model, Spz *spz, SplatBuilder *splats) {
    if (!read_header(spz, model->error) || !(spz->version < 4 ? find_plain_arrays : unpack_arrays)(spz, model->error) ||
        !splat_builder_start(splats, model, spz->count, spz->degree))
        return false;
    Splat splat = {0};
    const size_t step = splat_builder_step(splats);
    for (size_t i = 0; i < spz->count; i += step) {
        unpack_splat(spz, i, &splat);
        splat_builder_add(splats, &splat);
    }
    return splat_builder_close(splats, UP_Y);
}

bool spz_read(Model *model) {
    Spz spz = {0};
    SplatBuilder splats = {0};
    const bool ok =
        file_read(model->file, SIZE_MAX / 2, &spz.arena, &spz.file, model->error) &&
        (read_splats(model, &spz, &splats) || FAIL(model->error, "%s: %s", model->path, model->error->message));
    splat_builder_free(&splats);
    arena_free(&spz.arena);
    return ok;
}
