/* What the mouse does in the optics lab. */
#include <stdlib.h>

#include "app/live.h"
#include "optics/transform.h"

static Xy place_of(const Live *live, Mouse mouse) {
    const Mapping mapping = lab_mapping(live);
    return mapping_to_plane(&mapping, (Xy){(mouse.column + 0.5) * CELL_WIDTH, (mouse.row + 0.5) * CELL_HEIGHT});
}

/* The other buttons keep a selection, so that it can be turned from afar, where the angle is finer. */
static void take_hold(Live *live, Mouse mouse) {
    LabState *lab = &live->lab;
    Workbench *workbench = live->document->workbench;
    Selection *selection = &workbench->editor.selection;
    const Mapping mapping = lab_mapping(live);
    lab->gripped = place_of(live, mouse);
    const Selection picked =
        sketch_pick(&workbench->setup, &workbench->optics, *selection, lab->gripped, mapping_marker(&mapping));
    if (mouse.button == 0 || selection->optic == NO_OPTIC)
        *selection = picked;
    free(lab->original.points);
    lab->grip = !lab_copy_subject(live, &lab->original) ? GRIP_NONE
                : selection->optic == NO_OPTIC          ? GRIP_PAN
                : mouse.button == 0                     ? GRIP_MOVE
                : mouse.button == 2                     ? GRIP_TURN
                                                        : GRIP_RESIZE;
    lab->mode = LAB_EDITING;
    lab_note_selection(live);
}

static void drag(Live *live, Xy place) {
    const LabState *lab = &live->lab;
    Optic optic;
    if (lab->grip == GRIP_PAN)
        lab_pan(live, xy_sub(lab->gripped, place));
    if (lab->grip <= GRIP_PAN || !optic_copy(&lab->original, &optic))
        return;
    const Xy before = xy_sub(lab->gripped, optic_center(&optic));
    const Xy now = xy_sub(place, optic_center(&optic));
    const double slack = live->document->workbench->viewport.width / 50; /* or a grip on the middle would be wild */
    if (lab->grip == GRIP_MOVE)
        optic_move(&optic, live->document->workbench->editor.selection.point,
                   xy_scale(xy_sub(now, before), lab->steps_finely ? 0.1 : 1), lab_grain(live));
    else if (lab->grip == GRIP_TURN)
        optic_turn(&optic, xy_degrees((Xy){xy_dot(before, now), xy_cross(before, now)}), lab_grain(live));
    else
        optic_resize(&optic, (xy_length(now) + slack) / (xy_length(before) + slack), lab_grain(live));
    lab_replace_subject(live, optic);
}

void lab_take_mouse(Live *live, Mouse mouse) {
    LabState *lab = &live->lab;
    const bool is_wheel = mouse.action == MOUSE_WHEEL_UP || mouse.action == MOUSE_WHEEL_DOWN;
    if (lab->mode == LAB_ASKING)
        return;
    if (mouse.action == MOUSE_DRAG) {
        drag(live, place_of(live, mouse));
        return;
    }
    lab->grip = GRIP_NONE;
    lab->gesture += !is_wheel || lab->last_key != 0;
    lab->last_key = 0;
    if (mouse.action == MOUSE_RELEASE || lab_panel_takes(live, mouse))
        return;
    if (is_wheel)
        lab_zoom(live, mouse.action == MOUSE_WHEEL_UP ? 1.15 : 1 / 1.15, place_of(live, mouse));
    else
        take_hold(live, mouse);
}
