/* The PLY of 3D Gaussian Splatting keeps its numbers as training does: scales as logarithms, and opacity as a logit. */
#include <stdio.h>

#include "import/capture/ply_capture.h"
#include "import/capture/splat_builder.h"
#include "import/capture/text_rows.h"

/* Where each number goes. The harmonics are by channel. */
enum {
    SLOT_CENTER = 0,
    SLOT_SCALE = 3,
    SLOT_OPACITY = 6,
    SLOT_ROTATION = 7,
    SLOT_HARMONICS = 11,
    SLOT_COUNT = SLOT_HARMONICS + 3 * MAX_HARMONICS,
    SPLATS_AT_ONCE = 64,
};

typedef struct PlySplats {
    SplatBuilder splats;
    const Column *slots[SLOT_COUNT]; /* NULL for a number that the file lacks */
    bool has_plain_colors;           /* red, green and blue, in place of harmonics */
} PlySplats;

static const Column *numbered_column(const PlyTable *table, const char *stem, size_t number) {
    char name[COLUMN_NAME_BYTES];
    snprintf(name, sizeof name, "%s_%zu", stem, number);
    return column_find(table->columns, table->column_count, name);
}

/* Returns the degree of the harmonics. */
static unsigned find_slots(PlySplats *reader, const PlyTable *table) {
    static const char *const NAMES[] = {"x",       "y",     "z",     "scale_0", "scale_1", "scale_2",
                                        "opacity", "rot_0", "rot_1", "rot_2",   "rot_3"};
    static const char *const CHANNELS[] = {"red", "green", "blue"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        reader->slots[i] = column_find(table->columns, table->column_count, NAMES[i]);
    size_t rest = 0;
    while (numbered_column(table, "f_rest", rest))
        rest++;
    unsigned degree = 0;
    while (3 * (harmonic_count(degree + 1) - 1) <= rest)
        degree++;
    reader->has_plain_colors = !numbered_column(table, "f_dc", 0);
    for (size_t channel = 0; channel < 3; channel++) {
        const Column **slots = &reader->slots[SLOT_HARMONICS + channel * MAX_HARMONICS];
        slots[0] = reader->has_plain_colors ? column_find(table->columns, table->column_count, CHANNELS[channel])
                                            : numbered_column(table, "f_dc", channel);
        for (size_t i = 1; i < min_size(harmonic_count(degree), MAX_HARMONICS); i++)
            slots[i] = numbered_column(table, "f_rest", channel * (rest / 3) + i - 1);
    }
    return degree;
}

/* 2D Gaussian Splatting has no third scale: its splats are flat. */
static void add_splat(PlySplats *reader, const float numbers[SLOT_COUNT]) {
    const float *scale = &numbers[SLOT_SCALE];
    Splat splat;
    splat.center = vec3(numbers[SLOT_CENTER], numbers[SLOT_CENTER + 1], numbers[SLOT_CENTER + 2]);
    splat.shape.scale = vec3(expf(scale[0]), expf(scale[1]), reader->slots[SLOT_SCALE + 2] ? expf(scale[2]) : 0);
    splat.shape.opacity = 1 / (1 + expf(-numbers[SLOT_OPACITY]));
    memcpy(splat.shape.rotation, &numbers[SLOT_ROTATION], sizeof splat.shape.rotation);
    memcpy(splat.harmonics, &numbers[SLOT_HARMONICS], sizeof splat.harmonics);
    for (int channel = 0; channel < 3; channel++) {
        float *mean = &splat.harmonics[channel][0];
        *mean = reader->has_plain_colors && reader->slots[SLOT_HARMONICS] ? *mean / 255 : 0.5F + HARMONIC_0 * *mean;
    }
    splat_builder_add(&reader->splats, &splat);
}

static bool take_splats(void *context, const char *records, size_t count) {
    PlySplats *reader = context;
    float numbers[SPLATS_AT_ONCE][SLOT_COUNT] = {{0}};
    for (size_t first = 0; first < count; first += SPLATS_AT_ONCE) {
        const size_t taken = min_size(SPLATS_AT_ONCE, count - first);
        for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
            double values[SPLATS_AT_ONCE];
            if (!reader->slots[slot])
                continue;
            column_decode(reader->slots[slot], records, first, taken, values);
            for (size_t i = 0; i < taken; i++)
                numbers[i][slot] = (float)(values[i] > 1e30 ? 1e30 : values[i] < -1e30 ? -1e30 : values[i]);
        }
        for (size_t i = 0; i < taken; i++)
            add_splat(reader, numbers[i]);
    }
    return true;
}

bool ply_splats_read(Model *model, Stream *stream, const PlyTable *vertices) {
    PlySplats reader = {0};
    const RecordSink sink = {take_splats, &reader};
    const size_t count = vertices->element->count;
    const unsigned degree = find_slots(&reader, vertices);
    const bool ok = splat_builder_start(&reader.splats, model, count, degree) &&
                    (vertices->is_text ? rows_read(stream, &(RowFormat){.width = vertices->column_count}, count, sink)
                                       : records_read(model, stream, count, vertices->columns->stride, sink)) &&
                    splat_builder_close(&reader.splats, UP_MINUS_Y);
    splat_builder_free(&reader.splats);
    return ok;
}
