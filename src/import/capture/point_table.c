#include "import/capture/point_table.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/sort.h"
#include "import/capture/geographic.h"

typedef double Triples[3][RECORD_BATCH];

static bool has_triple(const PointTable *table, PointRole first) {
    return table->roles[first].type && table->roles[first + 1].type && table->roles[first + 2].type;
}

/* The one that was asked for, or else the intensity, or else the first. */
static void keep_one_field(PointTable *table, size_t *count) {
    const char *wanted = table->builder.model->read.field;
    const Column *kept = wanted ? column_find(table->fields, *count, point_field_name(wanted)) : NULL;
    kept = kept ? kept : column_find(table->fields, *count, "intensity");
    table->fields[0] = kept ? *kept : table->fields[0];
    *count = min_size(*count, 1);
}

/* Returns the number of fields. */
static size_t assign_columns(PointTable *table, const Column *columns, size_t column_count) {
    static const char *const AXES[] = {"x", "y", "z"};
    const Column *axes[3];
    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = column_find(columns, column_count, AXES[axis]);
        table->roles[POINT_X + axis] = axes[axis] ? *axes[axis] : (Column){0};
    }
    size_t count = 0;
    for (const Column *column = columns; column < columns + column_count; column++) {
        const PointRole role = point_role_of(column->name);
        if (role == POINT_PADDING || column == axes[0] || column == axes[1] || column == axes[2])
            continue;
        if (role != POINT_FIELD && !table->roles[role].type) {
            table->roles[role] = *column;
        } else if (count < POINT_TABLE_MAX_FIELDS) {
            table->fields[count] = *column;
            snprintf(table->fields[count++].name, COLUMN_NAME_BYTES, "%s", point_field_name(column->name));
        }
    }
    return count;
}

bool point_table_start(PointTable *table, Model *model, const Column *columns, size_t column_count, size_t expected) {
    table->builder.model = model;
    Mesh *mesh = &table->builder.mesh;
    size_t field_count = assign_columns(table, columns, column_count);
    if (!has_triple(table, POINT_X))
        return FAIL(model->error, "expected the points to have x, y and z");
    if (expected > MESH_MAX_ELEMENTS)
        return FAIL(model->error, "has %zu points, more than the limit of %d", expected, MESH_MAX_ELEMENTS);
    if (expected > POINT_TABLE_ALL_FIELDS_UP_TO)
        keep_one_field(table, &field_count);
    table->white = table->roles[POINT_RED].type >= NUMBER_FLOAT32 ? 1 : 255;
    bool ok = ARRAY_RESERVE(mesh->positions, expected) && ARRAY_RESIZE(mesh->fields, field_count);
    for (size_t i = 0; ok && i < field_count; i++) {
        ScalarField *field = &mesh->fields.items[i];
        snprintf(field->name, sizeof field->name, "%s", table->fields[i].name);
        field->is_category = point_field_is_category(field->name);
        ok = ARRAY_RESERVE(field->values, expected);
    }
    return ok || FAIL_MEMORY(model->error);
}

static void decode_triples(const PointTable *table, PointRole role, const char *records, size_t first, size_t count,
                           Triples triples_out) {
    for (unsigned i = 0; i < 3; i++)
        column_decode(&table->roles[role + i], records, first, count, triples_out[i]);
}

/* The median of the first points, since one may be a stray. Floats lose nothing by staying as they are. */
static void choose_origin(PointTable *table, Triples positions, size_t count) {
    for (int axis = 0; axis < 3; axis++) {
        float values[RECORD_BATCH];
        size_t usable = 0;
        for (size_t i = 0; i < count; i++)
            if (fabs(positions[axis][i]) <= (double)MESH_MAX_COORDINATE)
                values[usable++] = (float)positions[axis][i];
        if (usable == 0)
            return;
        sort_floats(values, usable);
        const float median = values[usable / 2];
        const bool is_far = fabsf(median) > 4 * (values[usable * 3 / 4] - values[usable / 4]);
        table->builder.mesh.origin[axis] =
            is_far && table->roles[POINT_X + axis].type != NUMBER_FLOAT32 ? (double)median : 0;
    }
    table->builder.has_origin = true;
}

static float narrowed(double number, double limit) {
    return fabs(number) <= limit ? (float)number : NAN;
}

static bool add_positions(PointTable *table, Triples positions, size_t count) {
    Mesh *mesh = &table->builder.mesh;
    if (!table->builder.has_origin)
        choose_origin(table, positions, count);
    if (!ARRAY_RESERVE(mesh->positions, mesh->positions.count + count))
        return false;
    const double limit = (double)MESH_MAX_COORDINATE;
    Vec3 *added = ARRAY_END(mesh->positions);
    for (size_t i = 0; i < count; i++)
        added[i] =
            vec3(narrowed(positions[0][i] - mesh->origin[0], limit), narrowed(positions[1][i] - mesh->origin[1], limit),
                 narrowed(positions[2][i] - mesh->origin[2], limit));
    mesh->positions.count += count;
    return true;
}

/* A file does not say whether its colours go up to 1, 255 or 65535. Those so far are dimmed when it turns out. */
static void raise_white(PointTable *table, Triples colors, size_t count) {
    double most = 0;
    for (int channel = 0; channel < 3 && table->white < UINT16_MAX; channel++)
        for (size_t i = 0; i < count; i++)
            most = colors[channel][i] > most && colors[channel][i] <= UINT16_MAX ? colors[channel][i] : most;
    if (most < 2 * table->white)
        return;
    const double white = most >= 2 * UINT8_MAX ? UINT16_MAX : UINT8_MAX;
    Mesh *mesh = &table->builder.mesh;
    for (size_t i = 0; i < mesh->colors.count; i++) {
        const Srgb8 old = mesh->colors.items[i].color;
        mesh->colors.items[i] = vertex_color_of_numbers((double[]){old.r, old.g, old.b}, 255 * white / table->white);
    }
    table->white = white;
}

static bool add_colors(PointTable *table, Triples colors, size_t count) {
    Mesh *mesh = &table->builder.mesh;
    raise_white(table, colors, count);
    if (!ARRAY_RESERVE(mesh->colors, mesh->positions.capacity))
        return false;
    const double gain = 255 / table->white;
    uint8_t codes[3][RECORD_BATCH];
    for (int channel = 0; channel < 3; channel++)
        for (size_t i = 0; i < count; i++) {
            const double code = colors[channel][i] * gain + 0.5;
            codes[channel][i] = (uint8_t)(code > 0 ? code < 255 ? code : 255 : 0);
        }
    VertexColor *added = ARRAY_END(mesh->colors);
    for (size_t i = 0; i < count; i++)
        added[i] = (VertexColor){{codes[0][i], codes[1][i], codes[2][i]}, true};
    mesh->colors.count += count;
    return true;
}

/* The Point Cloud Library keeps three bytes in a float's bits. Text may show that float, or the whole number. */
static void unpack_colors(Column column, const char *records, size_t first, size_t count, Triples colors_out) {
    column.type = column.type == NUMBER_FLOAT32 ? NUMBER_UINT32 : column.type;
    column_decode(&column, records, first, count, colors_out[0]);
    for (size_t i = 0; i < count; i++) {
        const double number = colors_out[0][i];
        const bool is_whole = fabs(number) < 0x1p32 && number == floor(number);
        const uint32_t bits = is_whole ? (uint32_t)(int64_t)number : bits_of_float(narrowed(number, 3.4028e38));
        for (int channel = 0; channel < 3; channel++)
            colors_out[channel][i] = bits >> (16 - 8 * channel) & 255;
    }
}

static bool add_normals(Mesh *mesh, Triples normals, size_t count) {
    if (!ARRAY_RESERVE(mesh->point_normals, mesh->positions.capacity))
        return false;
    for (size_t i = 0; i < count; i++)
        mesh->point_normals.items[mesh->point_normals.count++] =
            normal_pack(vec3_of_numbers((double[]){normals[0][i], normals[1][i], normals[2][i]}));
    return true;
}

static bool add_values(ScalarField *field, const double *numbers, size_t count) {
    if (!ARRAY_RESERVE(field->values, field->values.count + count))
        return false;
    for (size_t i = 0; i < count; i++)
        field->values.items[field->values.count + i] = narrowed(numbers[i], 1e38);
    field->values.count += count;
    return true;
}

bool point_table_add(PointTable *table, const char *records, size_t first, size_t count) {
    Mesh *mesh = &table->builder.mesh;
    Error *error = table->builder.model->error;
    if (mesh->positions.count + count > MESH_MAX_ELEMENTS)
        return FAIL(error, "more points than the limit of %d", MESH_MAX_ELEMENTS);
    Triples numbers;
    decode_triples(table, POINT_X, records, first, count, numbers);
    bool ok = add_positions(table, numbers, count);
    if (has_triple(table, POINT_RED)) {
        decode_triples(table, POINT_RED, records, first, count, numbers);
        ok = ok && add_colors(table, numbers, count);
    } else if (table->roles[POINT_PACKED_COLOR].type) {
        table->white = 255;
        unpack_colors(table->roles[POINT_PACKED_COLOR], records, first, count, numbers);
        ok = ok && add_colors(table, numbers, count);
    }
    if (has_triple(table, POINT_NX)) {
        decode_triples(table, POINT_NX, records, first, count, numbers);
        ok = ok && add_normals(mesh, numbers, count);
    }
    for (size_t i = 0; ok && i < mesh->fields.count; i++) {
        column_decode(&table->fields[i], records, first, count, numbers[0]);
        ok = add_values(&mesh->fields.items[i], numbers[0], count);
    }
    return ok || FAIL_MEMORY(error);
}

static bool take_records(void *table, const char *records, size_t count) {
    return point_table_add(table, records, 0, count);
}

RecordSink point_table_sink(PointTable *table) {
    return (RecordSink){take_records, table};
}

static bool drop_gaps(Mesh *mesh) {
    Arena scratch = {0};
    bool *kept = ARENA_ARRAY(&scratch, bool, mesh->positions.count);
    for (size_t i = 0; kept && i < mesh->positions.count; i++)
        kept[i] = !isnan(mesh->positions.items[i].x + mesh->positions.items[i].y + mesh->positions.items[i].z);
    if (kept)
        mesh_keep(mesh, kept);
    arena_free(&scratch);
    return kept;
}

static bool is_all_black(const Mesh *mesh) {
    for (size_t i = 0; i < mesh->colors.count; i++)
        if (mesh->colors.items[i].color.r | mesh->colors.items[i].color.g | mesh->colors.items[i].color.b)
            return false;
    return true;
}

bool point_table_close(PointTable *table) {
    Builder *builder = &table->builder;
    Model *model = builder->model;
    if (table->has_gaps && !drop_gaps(&builder->mesh))
        return FAIL_MEMORY(model->error);
    if (is_all_black(&builder->mesh)) /* room for colours that were never measured */
        ARRAY_FREE(builder->mesh.colors);
    builder->has_origin = true;
    const Affine to_file = geographic_to_metres(model, &builder->mesh);
    if (!builder_close_model(builder))
        return false;
    model->contents.objects.items[model->contents.objects.count - 1].placement = to_file;
    return true;
}

void point_table_free(PointTable *table) {
    builder_free(&table->builder);
}

bool point_table_read(Model *model, Stream *stream, const Column *columns, size_t column_count, size_t count) {
    PointTable table = {0};
    const bool ok = point_table_start(&table, model, columns, column_count, count) &&
                    records_read(model, stream, count, columns->stride, point_table_sink(&table)) &&
                    point_table_close(&table);
    point_table_free(&table);
    return ok;
}
