/* Colour by a value, its legend, and the flip between two models that are compared. */
#include <stdio.h>

#include "base/decimal.h"
#include "base/file.h"
#include "cell/text_width.h"
#include "ui/viewer/viewer.h"

enum { RAMP_WIDTH = 24, LONGEST_NAME = 14, LONGEST_FILE_NAME = 20 };

void coloring_next(Mode *mode, KeyPress press) {
    (void)press;
    const Inspection *inspection = &mode->document->inspection;
    Arrangement arrangement = mode->workspace->loader.arrangement;
    if (!tools_have_model((Viewer *)mode))
        return;
    arrangement.inspection.color_by = legend_next_name(&inspection->painter.legend, &inspection->model);
    arrangement.look = arrangement.look == LOOK_FAULTS ? LOOK_OWN : arrangement.look;
    say(&mode->workspace->messages, "colour by: %s", arrangement.inspection.color_by.text);
    mode_rearrange(mode, arrangement);
}

/* The loader keeps the first model, which owns the second. Both stand in the same place, so the camera stays. */
void coloring_follow_flip(Viewer *viewer) {
    Workspace *workspace = viewer->mode.workspace;
    Document *first = workspace->loader.document;
    const Document *from = viewer->mode.document;
    viewer->tools.is_flipped &= first->counterpart != NULL;
    Document *to = viewer->tools.is_flipped ? first->counterpart : first;
    if (to == from)
        return;
    tools_begin_change(viewer);
    viewer->mode.document = to;
    viewer->tools.fault_number = 0;
    viewer->tools.open = viewer->tools.open == TOOL_PARTS ? TOOL_NONE : viewer->tools.open;
    document_expose(to, from->stops);
    inspection_copy_parts(&to->inspection, &from->inspection);
    tools_end_change(viewer, inspection_apply(&to->inspection, from->inspection.cut.section, workspace->pipeline.pool));
}

void coloring_flip_models(Mode *mode, KeyPress press) {
    (void)press;
    Viewer *viewer = (Viewer *)mode;
    if (!mode->workspace->loader.document->counterpart)
        say(&mode->workspace->messages, "there is no second model; give one with --against");
    viewer->tools.is_flipped = !viewer->tools.is_flipped;
    coloring_follow_flip(viewer);
}

static void show_ramp(const Legend *legend, Panel *panel) {
    panel_text(panel, "%s%s", legend->is_clipped[0] ? "<" : "", decimal_of(legend->ends[0], legend->resolution).text);
    panel_ramp(panel, clamp_i(panel->screen.columns * 3 / 10, 4, RAMP_WIDTH), &legend->map);
    panel_text(panel, "%s%s", legend->is_clipped[1] ? ">" : "", decimal_of(legend->ends[1], legend->resolution).text);
}

/* As many as fit in the row. */
static void show_classes(const Legend *legend, const Parts *parts, Panel *panel) {
    const bool are_parts = legend->coloring == COLORING_PART;
    const size_t count = are_parts ? parts->list.count : legend->class_count;
    for (size_t i = 0; i < count; i++) {
        char number[16] = "";
        if (!are_parts)
            snprintf(number, sizeof number, "%d", legend->classes[i]);
        const Span name = text_start_within(are_parts ? parts->list.items[i].name : number, LONGEST_NAME);
        if (!panel_has_room(panel, text_columns(name) + 14)) {
            panel_text(panel, "+%zu more", count - i);
            return;
        }
        panel_swatch(panel, color_of_category(are_parts ? (uint32_t)i : (uint32_t)legend->classes[i]));
        panel_text(panel, "%.*s", SPAN_ARGS(name));
    }
}

static void show_comparison(const Document *document, Panel *panel) {
    const InspectedModel *model = &document->inspection.model;
    const DistanceSummary *summary = &model->comparison.summary;
    const double resolution = fmax(1e-3 * summary->max, 1e-6 * frame_size(&model->frame));
    const Span name = text_start_within(path_name(document->name), LONGEST_FILE_NAME);
    const Span other = text_start_within(path_name(model->comparison.name), LONGEST_FILE_NAME);
    panel_top_row(panel);
    panel_title(panel, "%.*s", SPAN_ARGS(name));
    panel_text(panel, "to %.*s:", SPAN_ARGS(other));
    panel_text(panel, "mean %s  rms %s  max %s", decimal_of(summary->mean, resolution).text,
               decimal_of(summary->rms, resolution).text, decimal_of(summary->max, resolution).text);
}

void coloring_show(const Viewer *viewer, Panel *panel) {
    const Inspection *inspection = &viewer->mode.document->inspection;
    const Legend *legend = &inspection->painter.legend;
    if (inspection->model.comparison.name)
        show_comparison(viewer->mode.document, panel);
    if (legend->coloring == COLORING_NONE || legend->coloring == COLORING_FAULTS)
        return;
    panel_bottom_row(panel);
    panel_button(panel, '%', legend->name.text);
    if (legend->coloring == COLORING_PART || legend->coloring == COLORING_CLASS)
        show_classes(legend, &inspection->model.parts, panel);
    else
        show_ramp(legend, panel);
    if (inspection->model.comparison.name)
        panel_button(panel, '~', "other model");
}
