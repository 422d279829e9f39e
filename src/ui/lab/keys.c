/* What keys do in the optics lab. */
#include <stdio.h>
#include <string.h>

#include "optics/catalogue.h"
#include "optics/snap.h"
#include "optics/transform.h"
#include "ui/lab/lab.h"

static const double SAME_GESTURE_S = 0.7; /* presses of one key that are nearer than this are undone together */

typedef enum Reshaping { MOVE_ACROSS, MOVE_UP, ROTATE, RESIZE } Reshaping;
typedef enum PanelAction { PANEL_TOGGLE, PANEL_FOCUS, PANEL_NUDGE, PANEL_TYPE } PanelAction;
typedef enum BenchAction {
    SELECT_NEXT,
    SELECT_NONE,
    SELECT_POINT,
    ADD,
    DUPLICATE,
    DELETE,
    UNDO,
    TOGGLE_OUTLINES,
    TOGGLE_FINE_STEPS,
    TOGGLE_GRID,
    TOGGLE_SNAPPING,
    TOGGLE_PLOTS
} BenchAction;

/* From one coordinate of the selection to the next line of the grid. */
static Xy step_to_grid(const OpticsLab *lab, const Optic *optic, KeyPress press) {
    const Xy axis = press.argument == MOVE_ACROSS ? (Xy){1, 0} : (Xy){0, 1};
    const double from = xy_dot(selection_anchor(optic, lab->workbench->editor.selection), axis);
    const double spacing = grid_spacing(&lab->workbench->setup, lab->workbench->viewport.width);
    return xy_scale(axis, grid_next_line(from, spacing, press.direction) - from);
}

static void reshape(Mode *mode, KeyPress press) {
    OpticsLab *lab = (OpticsLab *)mode;
    const Selection selection = lab->workbench->editor.selection;
    const double notches = press.direction * (lab->steps_finely ? 0.1 : 1);
    const Xy step = xy_scale(press.argument == MOVE_ACROSS ? (Xy){1, 0} : (Xy){0, 1},
                             notches * lab->workbench->viewport.width / 100);
    const bool moves = press.argument == MOVE_ACROSS || press.argument == MOVE_UP;
    Optic optic;
    if (selection.optic == NO_OPTIC && moves)
        lab_pan(lab, xy_scale(step, 3));
    else if (selection.optic == NO_OPTIC)
        say(&mode->workspace->messages, "select something first, with Tab or a click");
    if (selection.optic == NO_OPTIC || !lab_copy_target(lab, &optic))
        return;
    const double angle = round(100 * optic_get(&optic, FIELD_ANGLE)) / 100;
    if (moves && lab_snaps(lab))
        optic_move(&optic, selection.point, step_to_grid(lab, &optic, press), lab_grain(lab) / 100);
    else if (moves)
        optic_move(&optic, selection.point, step, lab_grain(lab));
    else if (press.argument == ROTATE)
        optic_turn(&optic,
                   lab_snaps(lab) ? grid_next_line(angle, LAB_SNAP_ANGLE, press.direction) - angle : 2 * notches,
                   lab_grain(lab));
    else
        optic_resize(&optic, pow(1.05, notches), lab_grain(lab));
    lab_replace_target(lab, optic);
}

/* The first of these keys only opens the panel, so that nothing changes unseen. */
static void use_panel(Mode *mode, KeyPress press) {
    OpticsLab *lab = (OpticsLab *)mode;
    const Field field = lab_field_in_focus(lab);
    if (!lab_shows_fields(lab)) {
        lab->hides_panel = false;
        lab->shows_settings = lab->workbench->editor.selection.optic == NO_OPTIC;
    } else if (press.argument == PANEL_TOGGLE) {
        lab->hides_panel = !lab->shows_settings;
        lab->shows_settings = false;
    } else if (press.argument == PANEL_FOCUS) {
        lab_step_focus(lab, press.direction);
    } else if (press.argument == PANEL_NUDGE || field == FIELD_GLASS || field == FIELD_SPECTRUM) {
        lab_nudge_field(lab, press.direction);
    } else {
        lab->state = LAB_TYPING;
        lab->typed[0] = 0;
    }
}

static void use_bench(Mode *mode, KeyPress press) {
    OpticsLab *lab = (OpticsLab *)mode;
    Editor *editor = &lab->workbench->editor;
    const size_t points = editor->setup->optics.items[editor_target(editor)].point_count;
    Error error;
    switch ((BenchAction)press.argument) {
    case SELECT_NEXT: editor_select_next(editor, press.direction); break;
    case SELECT_NONE:
        editor->selection = (Selection){NO_OPTIC, 0};
        lab->shows_settings = false;
        break;
    case SELECT_POINT:
        editor->selection.point = (editor->selection.point + 1) % (points + 1);
        if (points == 0)
            say(&mode->workspace->messages, "that key is for a line, a detector, a ruler or a polygon");
        break;
    case ADD: lab->state = LAB_ADDING; return;
    case DUPLICATE: lab_duplicate(lab); break;
    case DELETE: lab_finish_edit(lab, editor_remove(editor, &error), &error); break;
    case UNDO:
        error_format(&error, "nothing to %s", press.direction > 0 ? "undo" : "redo");
        lab_finish_edit(lab, press.direction > 0 ? editor_undo(editor) : editor_redo(editor), &error);
        break;
    case TOGGLE_OUTLINES: lab->workbench->hides_outlines = !lab->workbench->hides_outlines; break;
    case TOGGLE_GRID: lab->workbench->shows_grid = !lab->workbench->shows_grid; break;
    case TOGGLE_PLOTS: lab->plots.are_hidden = !lab->plots.are_hidden; break;
    case TOGGLE_SNAPPING:
        lab->workbench->snaps = !lab->workbench->snaps;
        lab->workbench->shows_grid |= lab->workbench->snaps;
        say(&mode->workspace->messages, "snapping: %s", lab->workbench->snaps ? "on" : "off");
        break;
    case TOGGLE_FINE_STEPS:
        lab->steps_finely = !lab->steps_finely;
        say(&mode->workspace->messages, "steps: %s", lab->steps_finely ? "fine" : "coarse");
        return;
    }
    lab_note_selection(lab);
}

static void zoom(Mode *mode, KeyPress press) {
    lab_zoom((OpticsLab *)mode, pow(1.2, press.direction), mode->document->workbench->viewport.center);
}

static void reset_view(Mode *mode, KeyPress press) {
    mode->document->workbench->viewport = workbench_home(mode->document->workbench);
    mode_rewind_tour(mode, press);
}

static void save(Mode *mode, KeyPress press) {
    (void)press;
    LAB_FILES.save(mode);
}

/* Ctrl-D is for keyboards that have no Delete key. */
const ModeBinding LAB_BINDINGS[] = {
    {{{'\t', PRESS_BACK_TAB}, {0}, "Tab", "select the next thing"}, use_bench, SELECT_NEXT},
    {{{PRESS_ESCAPE}, {0}, "Esc", "select nothing"}, use_bench, SELECT_NONE},
    {{{'v'}, {0}, "v", "select its next point"}, use_bench, SELECT_POINT},
    {{{PRESS_RIGHT, PRESS_LEFT}, {0}, "Left Right", "move it, or pan"}, reshape, MOVE_ACROSS},
    {{{PRESS_UP, PRESS_DOWN}, {0}, "Up Down", "the same"}, reshape, MOVE_UP},
    {{{'[', ']'}, {0}, "[ ]", "rotate it"}, reshape, ROTATE},
    {{{'.', ','}, {'>', '<'}, ", .", "resize it"}, reshape, RESIZE},
    {{{'f'}, {0}, "f", "fine or coarse steps"}, use_bench, TOGGLE_FINE_STEPS},
    {{{'k', 'i'}, {PRESS_PAGE_DOWN, PRESS_PAGE_UP}, "i k", "panel: row up, down"}, use_panel, PANEL_FOCUS},
    {{{'l', 'j'}, {0}, "j l", "panel: less, more"}, use_panel, PANEL_NUDGE},
    {{{'\r'}, {'\n'}, "Enter", "panel: type a number"}, use_panel, PANEL_TYPE},
    {{{'p'}, {0}, "p", "show or hide the panel"}, use_panel, PANEL_TOGGLE},
    {{{'a'}, {0}, "a", "add something"}, use_bench, ADD},
    {{{'d'}, {0}, "d", "duplicate it"}, use_bench, DUPLICATE},
    {{{PRESS_DELETE}, {CONTROL_KEY('d')}, "Delete", "or Ctrl-D; delete it"}, use_bench, DELETE},
    {{{'u', CONTROL_KEY('r')}, {0}, "u Ctrl-R", "undo, redo"}, use_bench, UNDO},
    {{{'s'}, {CONTROL_KEY('s')}, "s", "save the scene"}, save, 0},
    {{{'+', '-'}, {'=', '_'}, "+ -", "zoom, as the wheel does"}, zoom, 0},
    {{{'0'}, {PRESS_HOME}, "0", "reset the view"}, reset_view, 0},
    {{{'o'}, {0}, "o", "outlines"}, use_bench, TOGGLE_OUTLINES},
    {{{'z'}, {0}, "z", "grid and foci"}, use_bench, TOGGLE_GRID},
    {{{'m'}, {0}, "m", "snapping"}, use_bench, TOGGLE_SNAPPING},
    {{{'w'}, {0}, "w", "the detector's plots"}, use_bench, TOGGLE_PLOTS},
    {{{'e'}, {0}, "e", "save the plots as .csv"}, lab_save_plots, 0},
    {{{'t'}, {0}, "t", "rock the first object"}, mode_toggle_tour, 0},
    {{{0}, {0}, NULL, NULL}, NULL, 0},
};

void lab_press(OpticsLab *lab, KeyCode key) {
    lab->state = LAB_EDITING;
    mode_press(&lab->mode, key, 0);
}

static void key_while_adding(OpticsLab *lab, KeyCode key) {
    if (key_is_enter(key))
        lab_add_item(lab);
    else if (key == PRESS_ESCAPE || key == 'q')
        lab->state = LAB_EDITING;
    else if (key == PRESS_UP || key == PRESS_DOWN || key == '\t')
        lab->item = (lab->item + (key == PRESS_UP ? CATALOGUE_SIZE - 1 : 1)) % CATALOGUE_SIZE;
    for (int step = 1; step <= CATALOGUE_SIZE; step++) /* a letter goes to the next that starts with it */
        if (CATALOGUE[(lab->item + step) % CATALOGUE_SIZE].name[0] == (int)key) {
            lab->item = (lab->item + step) % CATALOGUE_SIZE;
            break;
        }
}

static void type_character(OpticsLab *lab, uint32_t character) {
    const size_t length = strlen(lab->typed);
    if (character < 0x7F && strchr("0123456789.,-+eE", (int)character) && length + 1 < sizeof lab->typed)
        snprintf(lab->typed + length, 2, "%c", character == ',' ? '.' : (char)character);
}

static void key_while_typing(OpticsLab *lab, KeyCode key) {
    if (key_is_enter(key))
        lab_set_typed(lab);
    if (key_is_enter(key) || key == PRESS_ESCAPE || key == 'q')
        lab->state = LAB_EDITING;
    else if (key == PRESS_BACKSPACE && *lab->typed)
        lab->typed[strlen(lab->typed) - 1] = 0;
    else
        type_character(lab, key);
}

bool lab_take_event(Mode *mode, const Event *event) {
    OpticsLab *lab = (OpticsLab *)mode;
    const LabState state = lab->state;
    if (event->kind == EVENT_MOUSE)
        lab_take_mouse(lab, event->mouse);
    if (event->kind == EVENT_TEXT && state == LAB_TYPING)
        type_character(lab, event->character);
    if (event->kind != EVENT_KEY)
        return true;
    lab->gesture += event->key != lab->last_key || event->time_s - lab->last_key_s > SAME_GESTURE_S;
    lab->last_key = event->key;
    lab->last_key_s = event->time_s;
    lab->drag = DRAG_NONE;
    if (state != LAB_EDITING)
        (state == LAB_ADDING ? key_while_adding : key_while_typing)(lab, event->key);
    return state != LAB_EDITING;
}
