#include "import/capture/colmap.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "import/bytes.h"
#include "import/capture/point_table.h"
#include "import/fields.h"

enum { POINT_NUMBERS = 8, MAX_IMAGES = 100000 };

/* By the number of a camera model: how many parameters it has. The first is always a focal length. */
static const uint8_t PARAMETER_COUNTS[] = {3, 4, 4, 5, 8, 8, 12, 5, 4, 5, 12, 16};

typedef struct Colmap {
    Model *model;
    char folder[PATH_MAX];
    bool is_binary;
    ColmapViews views;
    PointTable table;
} Colmap;

/* Reads one record. `line` is NULL in a binary file. */
typedef bool RecordReader(Colmap *colmap, Stream *stream, Fields *line);

bool colmap_is_file(const char *path) {
    static const char *const NAMES[] = {"points3D.bin", "points3D.txt", "images.bin",
                                        "images.txt",   "cameras.bin",  "cameras.txt"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (span_is(span_of(path_name(path)), NAMES[i]))
            return true;
    return false;
}

static bool find_part(const char *folder, const char *part, bool is_binary, char path_out[PATH_MAX]) {
    return snprintf(path_out, PATH_MAX, "%s%s.%s", folder, part, is_binary ? "bin" : "txt") < PATH_MAX &&
           access(path_out, F_OK) == 0;
}

static bool find_model(const char *folder, char folder_out[PATH_MAX], bool *is_binary_out) {
    static const char *const PLACES[] = {"", "sparse/0/", "sparse/", "0/"};
    char path[PATH_MAX];
    for (size_t i = 0; i < 2 * COUNT_OF(PLACES); i++) {
        *is_binary_out = i % 2 == 0;
        if (snprintf(folder_out, PATH_MAX, "%s/%s", folder, PLACES[i / 2]) < PATH_MAX &&
            find_part(folder_out, "points3D", *is_binary_out, path))
            return true;
    }
    return false;
}

bool colmap_is_model(const char *folder) {
    char found[PATH_MAX];
    bool is_binary = false;
    return find_model(folder, found, &is_binary);
}

/* Passes over a count, and that many items of `size` bytes. */
static bool skip_list(Stream *stream, size_t size, double *count_out) {
    const char *bytes = stream_take(stream, 8);
    if (!bytes)
        return false;
    const uint64_t count = load_64(bytes, false);
    *count_out = (double)count;
    return (count <= stream_bytes_left(stream) / size || FAIL(stream->error, "the file is cut short")) &&
           stream_take(stream, count * size);
}

static bool read_point(Colmap *colmap, Stream *stream, Fields *line) {
    double numbers[1 + POINT_NUMBERS] = {0}; /* an id, x y z, r g b, the error, and the track's length */
    if (line) {
        if (!fields_numbers(line, POINT_NUMBERS, POINT_NUMBERS, numbers, stream->error))
            return false;
        while (fields_word(line).length)
            numbers[POINT_NUMBERS] += 0.5;
    } else {
        const char *bytes = stream_take(stream, 43);
        if (!bytes)
            return false;
        for (size_t i = 0; i < 3; i++) {
            numbers[1 + i] = load_double(bytes + 8 + 8 * i, false);
            numbers[4 + i] = (uint8_t)bytes[32 + i];
        }
        numbers[7] = load_double(bytes + 35, false);
        if (!skip_list(stream, 8, &numbers[POINT_NUMBERS]))
            return false;
    }
    return point_table_add(&colmap->table, (const char *)&numbers[1], 0, 1);
}

static bool read_camera(Colmap *colmap, Stream *stream, Fields *line) {
    double numbers[4] = {0}; /* an id, the width and height, and the focal length */
    if (line) {
        if (!fields_number(line, numbers, stream->error))
            return false;
        fields_word(line);
        if (!fields_numbers(line, 3, 3, numbers + 1, stream->error))
            return false;
    } else {
        const char *bytes = stream_take(stream, 32);
        if (!bytes)
            return false;
        const uint32_t kind = load_32(bytes + 4, false);
        memcpy(numbers,
               (double[]){load_32(bytes, false), (double)load_64(bytes + 8, false), (double)load_64(bytes + 16, false),
                          load_double(bytes + 24, false)},
               sizeof numbers);
        if (kind >= COUNT_OF(PARAMETER_COUNTS))
            return FAIL(stream->error, "camera model %u is not known", kind);
        if (!stream_take(stream, sizeof(double) * (PARAMETER_COUNTS[kind] - 1U)))
            return false;
    }
    const Vec2 half_size = vec2_of_numbers((double[]){numbers[1] / numbers[3] / 2, numbers[2] / numbers[3] / 2});
    return ARRAY_PUSH(colmap->views.cameras, (ColmapCamera){numbers[0], half_size}) || FAIL_MEMORY(stream->error);
}

static bool read_binary_image(Stream *stream, double numbers_out[9]) {
    const char *bytes = stream_take(stream, 64);
    if (!bytes)
        return false;
    for (size_t i = 0; i < 7; i++)
        numbers_out[1 + i] = load_double(bytes + 4 + 8 * i, false);
    numbers_out[8] = load_32(bytes + 60, false);
    do
        bytes = stream_take(stream, 1);
    while (bytes && *bytes); /* its name */
    return bytes && skip_list(stream, 24, &numbers_out[0]);
}

/* In text, a second line lists what the image sees. It may be empty. */
static bool read_image(Colmap *colmap, Stream *stream, Fields *line) {
    double n[9] = {0};
    if (line ? !fields_numbers(line, 9, 9, n, stream->error) : !read_binary_image(stream, n))
        return false;
    if (line)
        stream_line(stream);
    if (colmap->views.images.count == MAX_IMAGES)
        return FAIL(stream->error, "more images than the limit of %d", MAX_IMAGES);
    return ARRAY_PUSH(colmap->views.images, (ColmapImage){{n[1], n[2], n[3], n[4]}, {n[5], n[6], n[7]}, n[8]}) ||
           FAIL_MEMORY(stream->error);
}

static bool read_records(Colmap *colmap, Stream *stream, RecordReader *read) {
    if (colmap->is_binary) {
        const char *count = stream_take(stream, 8);
        bool ok = count;
        for (uint64_t left = count ? load_64(count, false) : 0; ok && left > 0; left--)
            ok = read(colmap, stream, NULL);
        return ok;
    }
    for (const char *text; (text = stream_line(stream));) {
        Fields line = fields_of(text);
        if (fields_more(&line) && !read(colmap, stream, &line))
            return false;
    }
    return !stream->failed;
}

static bool read_part(Colmap *colmap, const char *part, RecordReader *read) {
    char path[PATH_MAX];
    Stream stream;
    find_part(colmap->folder, part, colmap->is_binary, path);
    const bool ok = stream_open(&stream, path, colmap->model->progress, colmap->model->error) &&
                    (read_records(colmap, &stream, read) || stream_fail_here(&stream));
    stream_close(&stream);
    return ok;
}

static bool read_cloud(Colmap *colmap) {
    static const char *const NAMES[POINT_NUMBERS] = {"x", "y", "z", "red", "green", "blue", "error", "track_length"};
    Column columns[POINT_NUMBERS];
    for (size_t i = 0; i < POINT_NUMBERS; i++)
        columns[i] = column_of_doubles(span_of(NAMES[i]), i, POINT_NUMBERS);
    if (!point_table_start(&colmap->table, colmap->model, columns, POINT_NUMBERS, 0))
        return false;
    colmap->table.white = 255;
    return read_part(colmap, "points3D", read_point) && point_table_close(&colmap->table);
}

/* The points are worth seeing even where the cameras cannot be read. */
static bool read_cameras(Colmap *colmap) {
    Model *model = colmap->model;
    const Mesh cloud = model->scene->meshes.items[model->scene->meshes.count - 1];
    model->up = UP_MINUS_Y;
    if (read_part(colmap, "cameras", read_camera) && read_part(colmap, "images", read_image))
        return colmap_draw_cameras(model, &colmap->views, &cloud);
    model_warn(model, "its cameras are not drawn: %s", model->error->message);
    return true;
}

bool colmap_read(Model *model) {
    Colmap colmap = {.model = model, .is_binary = path_has_extension(model->path, ".bin")};
    if (colmap_is_file(model->path))
        snprintf(colmap.folder, sizeof colmap.folder, "%.*s", (int)(path_name(model->path) - model->path), model->path);
    else if (!find_model(model->path, colmap.folder, &colmap.is_binary))
        return FAIL(model->error, "%s: is a folder with no points3D.bin or points3D.txt", model->path);
    const bool ok = read_cloud(&colmap) && read_cameras(&colmap);
    point_table_free(&colmap.table);
    free(colmap.views.cameras.items);
    free(colmap.views.images.items);
    return ok;
}
