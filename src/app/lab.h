/* The optics lab's part of the live view's state. lab_keys.c and lab_mouse.c take input, lab_edit.c makes the edits,
 * lab_panel.c lays out the panel, and lab_files.c saves. */
#pragma once

#include <limits.h>

#include "app/keys.h"
#include "app/watch.h"
#include "optics/workbench.h"

typedef enum LabMode { LAB_EDITING, LAB_ADDING, LAB_TYPING, LAB_ASKING } LabMode;

typedef enum Grip { GRIP_NONE, GRIP_PAN, GRIP_MOVE, GRIP_TURN, GRIP_RESIZE } Grip;

typedef struct LabState {
    LabMode mode;
    bool shows_settings, hides_panel, panel_on_left, steps_finely;
    int field, ware; /* in focus: in the panel, and in the list of things to add */
    char typed[16];
    Action asked_for; /* what waits for the answer, and in which direction */
    int asked_direction;

    Grip grip;
    Xy gripped;     /* the place in the plane where the button went down */
    Optic original; /* as it was then; a drag is applied to this, so that no rounding piles up */
    unsigned gesture;
    unsigned last_key;
    double last_key_s;

    char path[PATH_MAX]; /* where it is saved, if that is not the scene's own file; else empty */
    Watch watch;         /* on the scene's own file, whatever has been asked for since */
    bool file_has_changed, save_has_failed;
} LabState;
