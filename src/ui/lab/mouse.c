/* What the mouse does in the optics lab. */
#include <stdlib.h>

#include "optics/snap.h"
#include "optics/transform.h"
#include "ui/lab/lab.h"

static Xy place_of(const OpticsLab *lab, Mouse mouse) {
    const Mapping mapping = lab_mapping(lab);
    const Size screen = lab->mode.workspace->cells;
    return mapping_to_plane(&mapping, (Xy){(mouse.column + 0.5) * mapping.width / max_i(screen.columns, 1),
                                           (mouse.row + 0.5) * mapping.height / max_i(screen.rows, 1)});
}

/* The other buttons keep a selection, so that it can be turned from afar, where the angle is finer. */
static void start_drag(OpticsLab *lab, Mouse mouse) {
    Workbench *workbench = lab->workbench;
    Selection *selection = &workbench->editor.selection;
    const Mapping mapping = lab_mapping(lab);
    lab->drag_start = place_of(lab, mouse);
    const Selection picked =
        sketch_pick(&workbench->setup, &workbench->optics, *selection, lab->drag_start, mapping_marker(&mapping));
    if (mouse.button == 0 || selection->optic == NO_OPTIC)
        *selection = picked;
    free(lab->original.points);
    lab->drag = !lab_copy_target(lab, &lab->original) ? DRAG_NONE
                : selection->optic == NO_OPTIC        ? DRAG_PAN
                : mouse.button == 0                   ? DRAG_MOVE
                : mouse.button == 2                   ? DRAG_TURN
                                                      : DRAG_RESIZE;
    lab->state = LAB_EDITING;
    lab_note_selection(lab);
}

static void move_by(const OpticsLab *lab, Optic *optic, Xy step) {
    const Workbench *workbench = lab->workbench;
    const Selection selection = workbench->editor.selection;
    if (!lab_snaps(lab)) {
        optic_move(optic, selection.point, xy_scale(step, lab->steps_finely ? 0.1 : 1), lab_grain(lab));
        return;
    }
    const double spacing = grid_spacing(&workbench->setup, workbench->viewport.width);
    const Xy from = selection_anchor(optic, selection);
    const Xy to = snap_place(&workbench->setup, &workbench->optics, selection, xy_along(from, step, 1),
                             (Snapping){spacing, 0.6 * spacing});
    optic_move(optic, selection.point, xy_sub(to, from), lab_grain(lab) / 100);
}

static void turn_by(const OpticsLab *lab, Optic *optic, double degrees) {
    const double angle = optic_get(optic, FIELD_ANGLE);
    optic_turn(optic, lab_snaps(lab) ? round((angle + degrees) / LAB_SNAP_ANGLE) * LAB_SNAP_ANGLE - angle : degrees,
               lab_grain(lab));
}

static void drag(OpticsLab *lab, Xy place) {
    Optic optic;
    if (lab->drag == DRAG_PAN)
        lab_pan(lab, xy_sub(lab->drag_start, place));
    if (lab->drag <= DRAG_PAN || !optic_copy(&lab->original, &optic))
        return;
    const Xy before = xy_sub(lab->drag_start, optic_center(&optic));
    const Xy now = xy_sub(place, optic_center(&optic));
    const double slack = lab->workbench->viewport.width / 50; /* or a drag from the middle would be wild */
    if (lab->drag == DRAG_MOVE)
        move_by(lab, &optic, xy_sub(now, before));
    else if (lab->drag == DRAG_TURN)
        turn_by(lab, &optic, xy_degrees((Xy){xy_dot(before, now), xy_cross(before, now)}));
    else
        optic_resize(&optic, (xy_length(now) + slack) / (xy_length(before) + slack), lab_grain(lab));
    lab_replace_target(lab, optic);
}

void lab_take_mouse(OpticsLab *lab, Mouse mouse) {
    const bool is_wheel = mouse.action == MOUSE_WHEEL_UP || mouse.action == MOUSE_WHEEL_DOWN;
    if (mouse.action == MOUSE_DRAG) {
        drag(lab, place_of(lab, mouse));
        return;
    }
    lab->drag = DRAG_NONE;
    lab->gesture += !is_wheel || lab->last_key != 0;
    lab->last_key = 0;
    if (mouse.action == MOUSE_RELEASE || lab_panel_takes(lab, mouse))
        return;
    if (is_wheel)
        lab_zoom(lab, mouse.action == MOUSE_WHEEL_UP ? 1.15 : 1 / 1.15, place_of(lab, mouse));
    else
        start_drag(lab, mouse);
}
