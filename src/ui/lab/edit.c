/* The edits that keys and the mouse share. */
#include <stdlib.h>

#include "optics/catalogue.h"
#include "optics/snap.h"
#include "optics/transform.h"
#include "ui/lab/lab.h"

static const double MOST_ZOOM = 1e3; /* either way from the scene's own view */

Mapping lab_mapping(const OpticsLab *lab) {
    const Output *output = lab->mode.workspace->pipeline.output;
    const PictureFormat format = output ? output->format : (PictureFormat){1, 1, .pixel_aspect = 1};
    return mapping_of(lab->workbench->viewport, format.width, format.height, format.pixel_aspect);
}

double lab_grain(const OpticsLab *lab) {
    return grain_below(lab->workbench->viewport.width / (lab->steps_finely ? 4000 : 400));
}

bool lab_snaps(const OpticsLab *lab) {
    return lab->workbench->snaps && !lab->steps_finely;
}

void lab_note_selection(OpticsLab *lab) {
    const Workbench *workbench = lab->workbench;
    const size_t selected = workbench->editor.selection.optic;
    if (selected != NO_OPTIC)
        lab->panel_on_left = optic_center(&workbench->setup.optics.items[selected]).x > workbench->viewport.center.x;
    lab->shows_settings &= selected == NO_OPTIC;
    pipeline_require(&lab->mode.workspace->pipeline, NEED_RESOLVE);
}

/* An edit ends the tour, which would show things where they are not. */
void lab_finish_edit(OpticsLab *lab, bool succeeded, const Error *error) {
    if (!succeeded)
        say_error(&lab->mode.workspace->messages, "%s", error->message);
    mode_rewind_tour(&lab->mode, (KeyPress){0});
    Error warning;
    if (!workbench_refresh(lab->workbench))
        lab->mode.workspace->has_failed = !FAIL_MEMORY(&lab->mode.workspace->messages.standing);
    else if (succeeded && lab->drag == DRAG_NONE && workbench_loses_light(lab->workbench, &warning))
        say(&lab->mode.workspace->messages, "%s", warning.message);
}

bool lab_copy_target(OpticsLab *lab, Optic *copy_out) {
    const Workbench *workbench = lab->workbench;
    const bool ok = optic_copy(&workbench->setup.optics.items[editor_target(&workbench->editor)], copy_out);
    if (!ok)
        say_error(&lab->mode.workspace->messages, "out of memory");
    return ok;
}

void lab_replace_target(OpticsLab *lab, Optic optic) {
    Workbench *workbench = lab->workbench;
    const Viewport home = workbench_home(workbench);
    const float grid = setup_settings(&workbench->setup)[FIELD_GRID];
    Error error;
    lab_finish_edit(lab,
                    editor_replace(&workbench->editor, editor_target(&workbench->editor), optic, lab->gesture, &error),
                    &error);
    if (!viewports_equal(home, workbench_home(workbench)))
        workbench->viewport = workbench_home(workbench);
    if (grid != setup_settings(&workbench->setup)[FIELD_GRID])
        workbench->shows_grid = workbench->snaps = setup_settings(&workbench->setup)[FIELD_GRID] > 0;
}

void lab_nudge_field(OpticsLab *lab, int direction) {
    Optic optic;
    if (!lab_copy_target(lab, &optic))
        return;
    const double share = lab->steps_finely ? 0.1 : 1;
    optic_nudge(&optic, lab_field_in_focus(lab), direction * share, lab->workbench->viewport.width / 200,
                lab_grain(lab));
    lab_replace_target(lab, optic);
}

void lab_set_typed(OpticsLab *lab) {
    char *end = NULL;
    const double value = strtod(lab->typed, &end);
    Optic optic;
    if (*end || !isfinite(value))
        say_error(&lab->mode.workspace->messages, "'%s' is not a number", lab->typed);
    else if (lab_field_in_focus(lab) == FIELD_LENGTH && end > lab->typed && value <= 0)
        say_error(&lab->mode.workspace->messages, "a length is more than 0");
    else if (end > lab->typed && lab_copy_target(lab, &optic)) {
        optic_set(&optic, lab_field_in_focus(lab), value, lab_grain(lab));
        lab->gesture++;
        lab_replace_target(lab, optic);
    }
}

static void add(OpticsLab *lab, bool made, Optic optic, Error *error) {
    lab_finish_edit(lab, made && editor_add(&lab->workbench->editor, optic, error), error);
    lab_note_selection(lab);
}

void lab_add_item(OpticsLab *lab) {
    const Viewport viewport = lab->workbench->viewport;
    Optic optic = {0};
    Error error;
    const double spacing = grid_spacing(&lab->workbench->setup, viewport.width);
    const Xy place = lab_snaps(lab) ? grid_nearest_point(viewport.center, spacing) : viewport.center;
    const bool made = catalogue_make((size_t)lab->item, place, viewport.width, &optic, &error);
    lab->state = LAB_EDITING;
    add(lab, made, optic, &error);
}

void lab_duplicate(OpticsLab *lab) {
    const Workbench *workbench = lab->workbench;
    Optic optic = {0};
    Error error = {"nothing is selected"};
    const bool made = workbench->editor.selection.optic != NO_OPTIC && lab_copy_target(lab, &optic);
    const double width = workbench->viewport.width;
    const double shift = lab_snaps(lab) ? 2 * grid_spacing(&workbench->setup, width) : width / 25;
    if (made)
        optic_move(&optic, 0, (Xy){shift, -shift}, lab_grain(lab));
    add(lab, made, optic, &error);
}

void lab_pan(OpticsLab *lab, Xy step) {
    Viewport *viewport = &lab->workbench->viewport;
    viewport->center = xy_along(viewport->center, step, 1);
    pipeline_require(&lab->mode.workspace->pipeline, NEED_RESTART);
}

void lab_zoom(OpticsLab *lab, double factor, Xy pivot) {
    Workbench *workbench = lab->workbench;
    Viewport *viewport = &workbench->viewport;
    const double home = workbench_home(workbench).width;
    const double width = min_d(max_d(viewport->width / factor, home / MOST_ZOOM), home * MOST_ZOOM);
    *viewport = (Viewport){xy_along(pivot, xy_sub(viewport->center, pivot), width / viewport->width), width};
    pipeline_require(&lab->mode.workspace->pipeline, NEED_RESTART);
}
