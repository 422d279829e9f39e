/* PlayCanvas's compressed PLY. Each 256 splats share a chunk, which gives the ranges of their packed numbers. A third
 * element may hold their higher harmonics, a byte each. */
#include "import/bytes.h"
#include "import/capture/ply_capture.h"
#include "import/capture/splat_builder.h"

enum { CHUNK_SPLATS = 256, RANGED_NUMBERS = 9 };

typedef enum PackedWord { PACKED_POSITION, PACKED_ROTATION, PACKED_SCALE, PACKED_COLOR, PACKED_WORDS } PackedWord;

typedef struct CompressedSplats {
    Arena arena;
    PlyTable tables[3]; /* the chunks, the splats, and their harmonics */
    const char *records[3];
    const Column *ranges[2][RANGED_NUMBERS]; /* the low ends, and the high; older files have none for colour */
    const Column *words[PACKED_WORDS];
    size_t higher_harmonics; /* of one channel */
} CompressedSplats;

static bool load_table(CompressedSplats *file, Stream *stream, const PlyHeader *header, size_t index) {
    const PlyTable *table = &file->tables[index];
    file->tables[index] = ply_table_of(header, &header->elements[index]);
    const size_t size = table->element->count * table->columns->stride;
    char *records = ARENA_ARRAY(&file->arena, char, size);
    file->records[index] = records;
    for (size_t done = 0; records && done < size; done += UINT16_MAX) {
        const char *bytes = stream_take(stream, min_size(UINT16_MAX, size - done));
        if (!bytes)
            return false;
        memcpy(records + done, bytes, min_size(UINT16_MAX, size - done));
    }
    return records || FAIL_MEMORY(stream->error);
}

static bool find_columns(CompressedSplats *file, Error *error) {
    static const char *const RANGES[2][RANGED_NUMBERS] = {
        {"min_x", "min_y", "min_z", "min_scale_x", "min_scale_y", "min_scale_z", "min_r", "min_g", "min_b"},
        {"max_x", "max_y", "max_z", "max_scale_x", "max_scale_y", "max_scale_z", "max_r", "max_g", "max_b"}};
    static const char *const WORDS[] = {"packed_position", "packed_rotation", "packed_scale", "packed_color"};
    const PlyTable *chunks = &file->tables[0];
    const PlyTable *splats = &file->tables[1];
    for (int end = 0; end < 2; end++)
        for (int i = 0; i < RANGED_NUMBERS; i++) {
            file->ranges[end][i] = column_find(chunks->columns, chunks->column_count, RANGES[end][i]);
            if (!file->ranges[end][i] && i < 6)
                return FAIL(error, "expected the chunks to have the property %s", RANGES[end][i]);
        }
    for (int i = 0; i < PACKED_WORDS; i++) {
        file->words[i] = column_find(splats->columns, splats->column_count, WORDS[i]);
        if (!file->words[i] || file->words[i]->type != NUMBER_UINT32)
            return FAIL(error, "expected the vertices to have the property uint %s", WORDS[i]);
    }
    if (file->records[2] && file->tables[2].element->count == splats->element->count &&
        file->tables[2].columns->stride == file->tables[2].column_count)
        file->higher_harmonics = file->tables[2].column_count / 3;
    return chunks->element->count >= groups_of(splats->element->count, CHUNK_SPLATS) ||
           FAIL(error, "%zu chunks are too few for %zu splats", chunks->element->count, splats->element->count);
}

static void load_ranges(const CompressedSplats *file, size_t chunk, float ranges_out[2][RANGED_NUMBERS]) {
    for (int end = 0; end < 2; end++)
        for (int i = 0; i < RANGED_NUMBERS; i++) {
            double number = end;
            if (file->ranges[end][i])
                column_decode(file->ranges[end][i], file->records[0], chunk, 1, &number);
            ranges_out[end][i] = finite_or_zero(number);
        }
}

/* From 0 to 1. */
static float unit_of(uint32_t word, unsigned shift, unsigned bits) {
    const uint32_t most = (1U << bits) - 1;
    return (float)(word >> shift & most) / (float)most;
}

/* The top two bits say which part is the largest. That one is left out, and is positive. */
static void unpack_rotation(uint32_t word, float rotation_out[4]) {
    float rest = 1;
    for (unsigned i = 0, shift = 30; i < 4; i++)
        if (i != word >> 30) {
            shift -= 10;
            rotation_out[i] = (unit_of(word, shift, 10) - 0.5F) * (float)M_SQRT2;
            rest -= square(rotation_out[i]);
        }
    rotation_out[word >> 30] = sqrtf(max_f(rest, 0));
}

static void unpack_splat(const CompressedSplats *file, size_t index, float ranges[2][RANGED_NUMBERS],
                         Splat *splat_out) {
    uint32_t words[PACKED_WORDS];
    for (int i = 0; i < PACKED_WORDS; i++)
        words[i] = load_32(file->records[1] + index * file->words[i]->stride + file->words[i]->offset,
                           file->words[i]->big_endian);
    const uint32_t position = words[PACKED_POSITION];
    const uint32_t scale = words[PACKED_SCALE];
    const uint32_t color = words[PACKED_COLOR];
    float n[RANGED_NUMBERS] = {unit_of(position, 21, 11), unit_of(position, 11, 10), unit_of(position, 0, 11),
                               unit_of(scale, 21, 11),    unit_of(scale, 11, 10),    unit_of(scale, 0, 11),
                               unit_of(color, 24, 8),     unit_of(color, 16, 8),     unit_of(color, 8, 8)};
    for (int i = 0; i < RANGED_NUMBERS; i++)
        n[i] = lerp(ranges[0][i], ranges[1][i], n[i]);
    splat_out->center = vec3(n[0], n[1], n[2]);
    splat_out->shape.scale = vec3(expf(n[3]), expf(n[4]), expf(n[5]));
    splat_out->shape.opacity = unit_of(color, 0, 8);
    unpack_rotation(words[PACKED_ROTATION], splat_out->shape.rotation);
    for (size_t channel = 0; channel < 3; channel++) {
        splat_out->harmonics[channel][0] = n[6 + channel];
        for (size_t i = 0; i < min_size(file->higher_harmonics, MAX_HARMONICS - 1); i++) {
            const uint8_t code =
                (uint8_t)file->records[2][index * file->tables[2].column_count + channel * file->higher_harmonics + i];
            splat_out->harmonics[channel][1 + i] = ((float)code + 0.5F) / 32 - 4;
        }
    }
}

static bool unpack_all(Model *model, const CompressedSplats *file, SplatBuilder *splats) {
    const size_t count = file->tables[1].element->count;
    if (!splat_builder_start(splats, model, count, (unsigned)sqrtf((float)file->higher_harmonics + 1) - 1))
        return false;
    const size_t step = splat_builder_step(splats);
    Splat splat = {0};
    float ranges[2][RANGED_NUMBERS] = {{0}};
    for (size_t i = 0; i < count; i += step) {
        if (i % CHUNK_SPLATS < step)
            load_ranges(file, i / CHUNK_SPLATS, ranges);
        unpack_splat(file, i, ranges, &splat);
        splat_builder_add(splats, &splat);
    }
    return splat_builder_close(splats, UP_MINUS_Y);
}

bool ply_compressed_splats_read(Model *model, Stream *stream, const PlyHeader *header) {
    CompressedSplats file = {0};
    SplatBuilder splats = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < min_size(header->element_count, COUNT_OF(file.tables)); i++)
        ok = load_table(&file, stream, header, i);
    ok = ok && find_columns(&file, model->error) && unpack_all(model, &file, &splats);
    splat_builder_free(&splats);
    arena_free(&file.arena);
    return ok;
}
