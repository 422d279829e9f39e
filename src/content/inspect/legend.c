#include "content/inspect/legend.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/sort.h"

enum { MOST_NAMES = 64, MOST_SAMPLED_VALUES = 1 << 15 };

const Rgb FAULT_COLORS[FAULT_KIND_COUNT] = {[FAULT_BOUNDARY] = {0.8F, 0.01F, 0.01F, 0},
                                            [FAULT_NONMANIFOLD] = {0.8F, 0.62F, 0, 0},
                                            [FAULT_FLIPPED] = {0.02F, 0.16F, 0.8F, 0},
                                            [FAULT_DEGENERATE] = {0.02F, 0.7F, 0.08F, 0}};

typedef struct ColoringChoices {
    const char *names[MOST_NAMES];
    Coloring colorings[MOST_NAMES];
    size_t count;
} ColoringChoices;

const ScalarField *mesh_field_named(const Mesh *mesh, const char *name) {
    for (size_t i = 0; i < mesh->fields.count; i++)
        if (span_is(span_of(mesh->fields.items[i].name), name) &&
            mesh->fields.items[i].values.count == mesh->positions.count)
            return &mesh->fields.items[i];
    return NULL;
}

static size_t find_choice(const ColoringChoices *choices, const char *name) {
    size_t index = 0;
    while (index < choices->count && !span_is(span_of(name), choices->names[index]))
        index++;
    return index;
}

static void offer(ColoringChoices *choices, const char *name, Coloring coloring) {
    if (find_choice(choices, name) == choices->count && choices->count < MOST_NAMES) {
        choices->names[choices->count] = name;
        choices->colorings[choices->count++] = coloring;
    }
}

/* Gaussian splats have no surface to paint. */
static ColoringChoices list_choices(const InspectedModel *model) {
    ColoringChoices choices = {.count = 0};
    offer(&choices, "none", COLORING_NONE);
    for (size_t i = 0; i < model->scene->meshes.count; i++)
        if (mesh_is_splats(&model->scene->meshes.items[i]))
            return choices;
    if (model->comparison.name)
        offer(&choices, "distance", COLORING_DISTANCE);
    offer(&choices, "height", COLORING_HEIGHT);
    offer(&choices, "part", COLORING_PART);
    for (size_t i = 0; i < model->scene->meshes.count; i++)
        for (size_t k = 0; k < model->scene->meshes.items[i].fields.count; k++) {
            const ScalarField *field = &model->scene->meshes.items[i].fields.items[k];
            offer(&choices, field->name, field->is_category ? COLORING_CLASS : COLORING_FIELD);
        }
    return choices;
}

ColoringName legend_next_name(const Legend *legend, const InspectedModel *model) {
    const ColoringChoices choices = list_choices(model);
    size_t next = (find_choice(&choices, legend->name.text) + 1) % choices.count;
    if (choices.colorings[next] == COLORING_PART && model->parts.list.count < 2)
        next = (next + 1) % choices.count;
    ColoringName name;
    snprintf(name.text, sizeof name.text, "%s", choices.names[next]);
    return name;
}

/* An even sample of the field's finite values, with the least and the greatest of all, in rising order. */
static size_t sample_field(const Scene *scene, const char *name, float *values_out) {
    size_t total = 0;
    for (size_t i = 0; i < scene->meshes.count; i++)
        total += scene->meshes.items[i].positions.count;
    const size_t stride = groups_of(total, MOST_SAMPLED_VALUES - 3);
    size_t count = 2;
    size_t until_next = 0;
    values_out[0] = INFINITY;
    values_out[1] = -INFINITY;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const ScalarField *field = mesh_field_named(&scene->meshes.items[i], name);
        for (size_t k = 0; field && k < field->values.count; k++) {
            const float value = field->values.items[k];
            if (!(fabsf(value) < 1e37F))
                continue;
            values_out[0] = min_f(values_out[0], value);
            values_out[1] = max_f(values_out[1], value);
            if (until_next == 0)
                values_out[count++] = value;
            until_next = (until_next ? until_next : stride) - 1;
        }
    }
    sort_floats(values_out, count);
    return count > 2 ? count : 0;
}

/* A few stray values far out would squeeze the rest into one colour, so the map then ends at the 1st or 99th centile.
 */
static void fit_to_values(Legend *legend, const float *values, size_t count) {
    const float bulk[2] = {values[count / 100], values[count - 1 - count / 100]};
    const float whole[2] = {values[0], values[count - 1]};
    for (int end = 0; end < 2; end++) {
        legend->is_clipped[end] = bulk[1] > bulk[0] && fabsf(whole[end] - bulk[end]) > (bulk[1] - bulk[0]) / 2;
        legend->ends[end] = (double)(legend->is_clipped[end] ? bulk[end] : whole[end]);
    }
    for (size_t i = 0; i < count && legend->class_count < LEGEND_MOST_CLASSES; i++)
        if (i == 0 || floor_to_int(values[i]) != floor_to_int(values[i - 1]))
            legend->classes[legend->class_count++] = floor_to_int(values[i]);
}

static bool measure_field(Legend *legend, const Scene *scene) {
    float *values = malloc(MOST_SAMPLED_VALUES * sizeof *values);
    if (!values)
        return false;
    const size_t count = sample_field(scene, legend->name.text, values);
    if (count > 0)
        fit_to_values(legend, values, count);
    free(values);
    return true;
}

/* Where up is a negative axis, the numbers fall as the map rises. */
static void measure_height(Legend *legend, const FileFrame *frame) {
    const int axis = vec3_longest_axis(frame_up(frame));
    const int top = vec3_axis(frame_up(frame), axis) > 0;
    legend->ends[!top] = vec3d_axis(frame->bulk.min, axis);
    legend->ends[top] = vec3d_axis(frame->bulk.max, axis);
}

bool legend_choose(Legend *legend, const InspectedModel *model, const char *name, Error *error) {
    const ColoringChoices choices = list_choices(model);
    const size_t index = find_choice(&choices, *name                                         ? name
                                               : model->comparison.name && choices.count > 1 ? "distance"
                                                                                             : "none");
    if (index == choices.count && choices.count == 1)
        return FAIL(error, "Gaussian splats keep their own colours");
    if (index == choices.count) {
        error_format(error, "has no value '%s' to colour by; it has", name);
        for (size_t i = 1; i < choices.count; i++)
            error_format(error, "%s%s %s", error->message,
                         i == 1                  ? ""
                         : i + 1 < choices.count ? ","
                                                 : " and",
                         choices.names[i]);
        return false;
    }
    *legend = (Legend){.coloring = choices.colorings[index]};
    snprintf(legend->name.text, sizeof legend->name.text, "%s", choices.names[index]);
    if (legend->coloring != COLORING_NONE)
        color_map_init(&legend->map, legend->coloring == COLORING_DISTANCE ? COLOR_MAP_HEAT : COLOR_MAP_COOL);
    if (legend->coloring == COLORING_HEIGHT)
        measure_height(legend, &model->frame);
    if (legend->coloring == COLORING_DISTANCE) {
        legend->ends[1] = model->comparison.scale_top;
        legend->is_clipped[1] = model->comparison.summary.max > legend->ends[1];
    }
    const bool is_field = legend->coloring == COLORING_FIELD || legend->coloring == COLORING_CLASS;
    if (is_field && !measure_field(legend, model->scene))
        return FAIL_MEMORY(error);
    legend->resolution = 1e-3 * fabs(legend->ends[1] - legend->ends[0]);
    return true;
}
