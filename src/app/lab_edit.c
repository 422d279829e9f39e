/* The edits that keys and the mouse share. */
#include <stdlib.h>

#include "app/live.h"
#include "optics/catalogue.h"
#include "optics/transform.h"

static const double MOST_ZOOM = 1e3; /* either way from the scene's own view */

Mapping lab_mapping(const Live *live) {
    const Renderer *renderer = &live->renderer;
    return mapping_of(live->document->workbench->viewport, max_i(renderer->picture.width, 1),
                      max_i(renderer->picture.height, 1), renderer->point_aspect > 0 ? renderer->point_aspect : 1);
}

double lab_grain(const Live *live) {
    return grain_below(live->document->workbench->viewport.width / (live->lab.steps_finely ? 4000 : 400));
}

void lab_note_selection(Live *live) {
    const Workbench *workbench = live->document->workbench;
    const size_t selected = workbench->editor.selection.optic;
    if (selected != NO_OPTIC)
        live->lab.panel_on_left =
            optic_center(&workbench->setup.optics.items[selected]).x > workbench->viewport.center.x;
    live->lab.shows_settings &= selected == NO_OPTIC;
    live_require(live, NEED_DEVELOPING);
}

/* An edit ends the tour, which would show things where they are not. */
void lab_finish_edit(Live *live, bool succeeded, const Error *error) {
    if (!succeeded)
        live_say(live, true, "%s", error->message);
    live->touring = false;
    live->tour_time_s = 0;
    if (!workbench_refresh(live->document->workbench))
        live->has_failed = !FAIL_MEMORY(&live->scene_error);
    live_require(live, NEED_SAMPLING);
}

bool lab_copy_subject(Live *live, Optic *copy_out) {
    const Workbench *workbench = live->document->workbench;
    const bool ok = optic_copy(&workbench->setup.optics.items[editor_target(&workbench->editor)], copy_out);
    if (!ok)
        live_say(live, true, "out of memory");
    return ok;
}

void lab_replace_subject(Live *live, Optic optic) {
    Workbench *workbench = live->document->workbench;
    const Viewport home = workbench_home(workbench);
    Error error;
    lab_finish_edit(
        live, editor_replace(&workbench->editor, editor_target(&workbench->editor), optic, live->lab.gesture, &error),
        &error);
    if (!viewports_equal(home, workbench_home(workbench)))
        workbench->viewport = workbench_home(workbench);
}

void lab_nudge_field(Live *live, int direction) {
    Optic optic;
    if (!lab_copy_subject(live, &optic))
        return;
    const double share = live->lab.steps_finely ? 0.1 : 1;
    optic_nudge(&optic, lab_field_in_focus(live), direction * share, live->document->workbench->viewport.width / 200,
                lab_grain(live));
    lab_replace_subject(live, optic);
}

void lab_set_typed(Live *live) {
    char *end = NULL;
    const double value = strtod(live->lab.typed, &end);
    Optic optic;
    if (*end || !isfinite(value))
        live_say(live, true, "'%s' is not a number", live->lab.typed);
    else if (lab_field_in_focus(live) == FIELD_LENGTH && end > live->lab.typed && value <= 0)
        live_say(live, true, "a length is more than 0");
    else if (end > live->lab.typed && lab_copy_subject(live, &optic)) {
        optic_set(&optic, lab_field_in_focus(live), value, lab_grain(live));
        live->lab.gesture++;
        lab_replace_subject(live, optic);
    }
}

static void add(Live *live, bool made, Optic optic, Error *error) {
    lab_finish_edit(live, made && editor_add(&live->document->workbench->editor, optic, error), error);
    lab_note_selection(live);
}

void lab_add_item(Live *live) {
    const Viewport viewport = live->document->workbench->viewport;
    Optic optic = {0};
    Error error;
    const bool made = catalogue_make((size_t)live->lab.ware, viewport.center, viewport.width, &optic, &error);
    live->lab.mode = LAB_EDITING;
    add(live, made, optic, &error);
}

void lab_duplicate(Live *live) {
    const Workbench *workbench = live->document->workbench;
    Optic optic = {0};
    Error error = {"nothing is selected"};
    const bool made = workbench->editor.selection.optic != NO_OPTIC && lab_copy_subject(live, &optic);
    if (made)
        optic_move(&optic, 0, xy_scale((Xy){1, -1}, workbench->viewport.width / 25), lab_grain(live));
    add(live, made, optic, &error);
}

void lab_pan(Live *live, Xy step) {
    Viewport *viewport = &live->document->workbench->viewport;
    viewport->center = xy_along(viewport->center, step, 1);
    live_require(live, NEED_SAMPLING);
}

void lab_zoom(Live *live, double factor, Xy pivot) {
    Workbench *workbench = live->document->workbench;
    Viewport *viewport = &workbench->viewport;
    const double home = workbench_home(workbench).width;
    const double width = min_d(max_d(viewport->width / factor, home / MOST_ZOOM), home * MOST_ZOOM);
    *viewport = (Viewport){xy_along(pivot, xy_sub(viewport->center, pivot), width / viewport->width), width};
    live_require(live, NEED_SAMPLING);
}
