/* The live view's keys. One table drives both what they do and the help panel. */
#pragma once

#include "term/input.h"
#include "ui/viewer/camera_controller.h"

typedef enum Action {
    ACTION_MOVE,
    ACTION_STEERING,
    ACTION_RESET,
    ACTION_TOUR,
    ACTION_PAUSE,
    ACTION_SCENE,
    ACTION_PICK,
    ACTION_CANCEL,
    ACTION_UP_AXIS,
    ACTION_LOOK,
    ACTION_LIGHT,
    ACTION_EXPOSURE,
    ACTION_GLYPHS,
    ACTION_COLORS,
    ACTION_HUD,
    ACTION_SAMPLER,
    ACTION_OVERLAY,
    ACTION_THRESHOLD,
    ACTION_REGION_RAYS,
    ACTION_PATTERN,
    ACTION_FILL,
    ACTION_AUTOMATIC,
    ACTION_RECORD,
    ACTION_SAVE_PNG,
    ACTION_SAVE_ANS,
    ACTION_REDRAW,
    ACTION_HELP,
    ACTION_QUIT,
    ACTION_LAB_SELECT,
    ACTION_LAB_POINT,
    ACTION_LAB_ACROSS,
    ACTION_LAB_UP,
    ACTION_LAB_TURN,
    ACTION_LAB_RESIZE,
    ACTION_LAB_FINE,
    ACTION_LAB_FIELD,
    ACTION_LAB_VALUE,
    ACTION_LAB_TYPE,
    ACTION_LAB_PANEL,
    ACTION_LAB_ADD,
    ACTION_LAB_DUPLICATE,
    ACTION_LAB_DELETE,
    ACTION_LAB_UNDO,
    ACTION_LAB_SAVE,
    ACTION_LAB_ZOOM,
    ACTION_LAB_OUTLINES,
} Action;

/* Where there are two keys, the first is for more and the second for less. */
typedef struct Binding {
    KeyCode keys[2], aliases[2];
    const char *label, *help;
    Action action;
    Axis axis; /* for ACTION_MOVE */
} Binding;

/* For 3D scenes, and for the optics lab. Each ends with an entry that has no label. */
extern const Binding BINDINGS[], LAB_BINDINGS[];

/* Letters match in either case. NULL if the key does nothing. `direction_out` is 1 or -1. */
const Binding *binding_for(const Binding *bindings, KeyCode key, int *direction_out);
