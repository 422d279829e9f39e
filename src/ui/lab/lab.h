/* The mode for editing a 2D optical bench: lab.c is its ModeType, keys.c and mouse.c take input, edit.c makes the
 * edits, panel.c has the buttons and the panel, labels.c and plots.c show what is measured, and files.c saves. */
#pragma once

#include "optics/detector.h"
#include "ui/mode.h"

/* Degrees. */
#define LAB_SNAP_ANGLE 5.0

typedef enum LabState { LAB_EDITING, LAB_ADDING, LAB_TYPING } LabState;

typedef enum DragKind { DRAG_NONE, DRAG_PAN, DRAG_MOVE, DRAG_TURN, DRAG_RESIZE } DragKind;

typedef struct DetectorPlots {
    size_t detector;   /* its index, or NO_OPTIC */
    uint64_t revision; /* of the workbench, when the tally began */
    DetectorTally tally;
    bool are_hidden;
} DetectorPlots;

typedef struct OpticsLab {
    Mode mode;
    Workbench *workbench; /* the document's */
    LabState state;
    bool shows_settings, hides_panel, panel_on_left, steps_finely;
    int field, item; /* in focus: in the panel, and in the catalogue */
    char typed[16];
    DetectorPlots plots;

    DragKind drag;
    Xy drag_start;    /* the place in the plane where the button went down */
    Optic original;   /* as it was then; a drag is applied to this, so that no rounding piles up */
    unsigned gesture; /* edits with the same number are undone together */
    KeyCode last_key;
    double last_key_s;

    char path[PATH_MAX]; /* where it is saved, if that is not the scene's own file; else empty */
    bool save_has_failed;
} OpticsLab;

/* keys.c */
extern const ModeBinding LAB_BINDINGS[];
bool lab_take_event(Mode *mode, const Event *event);
void lab_press(OpticsLab *lab, KeyCode key); /* as if that key had been pressed */

/* mouse.c */
void lab_take_mouse(OpticsLab *lab, Mouse mouse);

/* edit.c. The target of an edit is the selection or, without one, the settings. */
Mapping lab_mapping(const OpticsLab *lab);
double lab_grain(const OpticsLab *lab);
bool lab_snaps(const OpticsLab *lab);
void lab_note_selection(OpticsLab *lab);
void lab_finish_edit(OpticsLab *lab, bool succeeded, const Error *error);
bool lab_copy_target(OpticsLab *lab, Optic *copy_out);
void lab_replace_target(OpticsLab *lab, Optic optic);
void lab_nudge_field(OpticsLab *lab, int direction);
void lab_set_typed(OpticsLab *lab);
void lab_add_item(OpticsLab *lab);
void lab_duplicate(OpticsLab *lab);
void lab_pan(OpticsLab *lab, Xy step);
void lab_zoom(OpticsLab *lab, double factor, Xy pivot);

/* panel.c */
bool lab_shows_fields(const OpticsLab *lab);
Field lab_field_in_focus(const OpticsLab *lab);
void lab_step_focus(OpticsLab *lab, int direction);
void lab_draw_panel(const OpticsLab *lab, const Hud *hud);
bool lab_panel_takes(OpticsLab *lab, Mouse mouse);

/* labels.c */
void lab_draw_labels(const OpticsLab *lab, const Hud *hud);

/* plots.c. The first starts them afresh if the bench has changed. */
bool lab_plots_need_rays(OpticsLab *lab);
void lab_plots_collect(OpticsLab *lab, double period_s);
void lab_draw_plots(const OpticsLab *lab, const Hud *hud);

/* files.c */
ModeAction lab_save_plots;
extern const ModeEditing LAB_FILES;
void lab_tell_of_rescued_edits(OpticsLab *lab);
