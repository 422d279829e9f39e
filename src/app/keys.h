/* The live view's keys. One table drives both what they do and the help panel. */
#pragma once

#include "app/pilot.h"
#include "term/input.h"

typedef enum Action {
    ACTION_MOVE,
    ACTION_STEERING,
    ACTION_RESET,
    ACTION_TOUR,
    ACTION_PAUSE,
    ACTION_SCENE,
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
} Action;

/* Where there are two keys, the first is for more and the second for less. */
typedef struct Binding {
    KeyCode keys[2], aliases[2];
    const char *label, *help;
    Action action;
    Axis axis; /* for ACTION_MOVE */
} Binding;

/* Ends with an entry that has no label. */
extern const Binding BINDINGS[];

/* Letters match in either case. NULL if the key does nothing. `direction_out` is 1 or -1. */
const Binding *binding_for(KeyCode key, int *direction_out);
