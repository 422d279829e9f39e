/* What keys do in the optics lab. */
#include <string.h>

#include "app/live.h"
#include "optics/catalogue.h"
#include "optics/transform.h"

static const double SAME_GESTURE_S = 0.7; /* presses of one key that are nearer than this are undone together */

static void reshape(Live *live, Action action, int direction) {
    const Workbench *workbench = live->document->workbench;
    const Selection selection = workbench->editor.selection;
    const double notches = direction * (live->lab.steps_finely ? 0.1 : 1);
    const Xy step =
        xy_scale(action == ACTION_LAB_ACROSS ? (Xy){1, 0} : (Xy){0, 1}, notches * workbench->viewport.width / 100);
    const bool moves = action == ACTION_LAB_ACROSS || action == ACTION_LAB_UP;
    Optic optic;
    if (selection.optic == NO_OPTIC && moves)
        lab_pan(live, xy_scale(step, 3));
    else if (selection.optic == NO_OPTIC)
        live_say(live, false, "select something first, with Tab or a click");
    if (selection.optic == NO_OPTIC || !lab_copy_subject(live, &optic))
        return;
    if (moves)
        optic_move(&optic, selection.point, step, lab_grain(live));
    else if (action == ACTION_LAB_TURN)
        optic_turn(&optic, 2 * notches, lab_grain(live));
    else
        optic_resize(&optic, pow(1.05, notches), lab_grain(live));
    lab_replace_subject(live, optic);
}

static void select_next_point(Live *live) {
    Editor *editor = &live->document->workbench->editor;
    const size_t count = editor->setup->optics.items[editor_target(editor)].point_count;
    editor->selection.point = (editor->selection.point + 1) % (count + 1);
    if (count == 0)
        live_say(live, false, "that key is for a line or a polygon");
}

static void step_history(Live *live, int direction) {
    Editor *editor = &live->document->workbench->editor;
    Error error;
    lab_finish_edit(live,
                    (direction > 0 ? editor_undo(editor) : editor_redo(editor)) ||
                        FAIL(&error, "nothing to %s", direction > 0 ? "undo" : "redo"),
                    &error);
}

/* The first of these keys only opens the panel, so that nothing changes unseen. */
static void use_panel(Live *live, Action action, int direction) {
    LabState *lab = &live->lab;
    const Field field = lab_field_in_focus(live);
    if (!lab_shows_fields(live)) {
        lab->hides_panel = false;
        lab->shows_settings = live->document->workbench->editor.selection.optic == NO_OPTIC;
    } else if (action == ACTION_LAB_PANEL) {
        lab->hides_panel = !lab->shows_settings;
        lab->shows_settings = false;
    } else if (action == ACTION_LAB_FIELD) {
        lab_step_focus(live, direction);
    } else if (action == ACTION_LAB_VALUE || field == FIELD_GLASS || field == FIELD_SPECTRUM) {
        lab_nudge_field(live, direction);
    } else {
        lab->mode = LAB_TYPING;
        lab->typed[0] = 0;
    }
}

bool lab_act(Live *live, Action action, int direction) {
    Workbench *workbench = live->document->workbench;
    Error error;
    switch (action) {
    case ACTION_LAB_ACROSS:
    case ACTION_LAB_UP:
    case ACTION_LAB_TURN:
    case ACTION_LAB_RESIZE: reshape(live, action, direction); return true;
    case ACTION_LAB_PANEL:
    case ACTION_LAB_FIELD:
    case ACTION_LAB_VALUE:
    case ACTION_LAB_TYPE: use_panel(live, action, direction); return true;
    case ACTION_LAB_ZOOM: lab_zoom(live, pow(1.2, direction), workbench->viewport.center); return true;
    case ACTION_LAB_SAVE: lab_save(live); return true;
    case ACTION_LAB_ADD: live->lab.mode = LAB_ADDING; return true;
    case ACTION_LAB_FINE:
        live->lab.steps_finely = !live->lab.steps_finely;
        live_say(live, false, "steps: %s", live->lab.steps_finely ? "fine" : "coarse");
        return true;
    case ACTION_LAB_SELECT: editor_select_next(&workbench->editor, direction); break;
    case ACTION_LAB_POINT: select_next_point(live); break;
    case ACTION_LAB_DUPLICATE: lab_duplicate(live); break;
    case ACTION_LAB_DELETE: lab_finish_edit(live, editor_remove(&workbench->editor, &error), &error); break;
    case ACTION_LAB_UNDO: step_history(live, direction); break;
    case ACTION_LAB_OUTLINES: workbench->hides_outlines = !workbench->hides_outlines; break;
    case ACTION_CANCEL:
        workbench->editor.selection = (Selection){NO_OPTIC, 0};
        live->lab.shows_settings = false;
        lab_note_selection(live);
        return false;
    case ACTION_RESET: workbench->viewport = workbench_home(workbench); return false;
    case ACTION_SCENE:
    case ACTION_QUIT:
        live->lab.mode = lab_has_edits(live) ? LAB_ASKING : LAB_EDITING;
        live->lab.asked_for = action;
        live->lab.asked_direction = direction;
        return lab_has_edits(live);
    default: return false;
    }
    lab_note_selection(live);
    return true;
}

static bool is_enter(KeyCode key) {
    return key == '\r' || key == '\n';
}

static void key_while_adding(Live *live, KeyCode key) {
    LabState *lab = &live->lab;
    if (is_enter(key))
        lab_add_item(live);
    else if (key == PRESS_ESCAPE || key == 'q')
        lab->mode = LAB_EDITING;
    else if (key == PRESS_UP || key == PRESS_DOWN || key == '\t')
        lab->ware = (lab->ware + (key == PRESS_UP ? CATALOGUE_SIZE - 1 : 1)) % CATALOGUE_SIZE;
    for (int step = 1; step <= CATALOGUE_SIZE; step++) /* a letter goes to the next that starts with it */
        if (CATALOGUE[(lab->ware + step) % CATALOGUE_SIZE].name[0] == (int)key) {
            lab->ware = (lab->ware + step) % CATALOGUE_SIZE;
            break;
        }
}

static void key_while_typing(Live *live, KeyCode key) {
    LabState *lab = &live->lab;
    const size_t length = strlen(lab->typed);
    if (is_enter(key))
        lab_set_typed(live);
    if (is_enter(key) || key == PRESS_ESCAPE || key == 'q')
        lab->mode = LAB_EDITING;
    else if (key == PRESS_BACKSPACE && length > 0)
        lab->typed[length - 1] = 0;
    else if (key < 0x7F && strchr("0123456789.,-+eE", (int)key) && length + 1 < sizeof lab->typed)
        snprintf(lab->typed + length, 2, "%c", key == ',' ? '.' : (char)key);
}

/* A second q must not throw the edits away: people press it twice when nothing seems to happen. */
static void key_while_asking(Live *live, KeyCode key) {
    LabState *lab = &live->lab;
    const bool saves = key == 'y' || key == 'Y' || key == 's' || key == 'S';
    const bool discards = key == 'd' || key == 'D' || (lab->asked_for == ACTION_QUIT && (key == 'n' || key == 'N'));
    if (saves || discards || key == PRESS_ESCAPE || key == 'c')
        lab->mode = LAB_EDITING;
    if (!discards && !(saves && lab_save(live)))
        return;
    live->discards_edits = discards;
    if (lab->asked_for == ACTION_QUIT)
        live->quitting = true;
    else
        live_step_scene(live, lab->asked_direction);
}

bool lab_take_key(Live *live, KeyCode key, double now_s) {
    LabState *lab = &live->lab;
    const LabMode mode = lab->mode;
    lab->gesture += key != lab->last_key || now_s - lab->last_key_s > SAME_GESTURE_S;
    lab->last_key = key;
    lab->last_key_s = now_s;
    lab->grip = GRIP_NONE;
    if (mode == LAB_ADDING)
        key_while_adding(live, key);
    else if (mode == LAB_TYPING)
        key_while_typing(live, key);
    else if (mode == LAB_ASKING)
        key_while_asking(live, key);
    return mode != LAB_EDITING;
}
