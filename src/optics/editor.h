/* Changes to a set-up, each of which can be undone. The set-up is valid after every one: a change that is refused
 * leaves it as it was. Start it as {setup, .selection.optic = NO_OPTIC}. */
#pragma once

#include "optics/sketch.h"

/* What one place in the list would hold, were the step taken. Taking it swaps the two, so it undoes and redoes. */
typedef struct UndoStep {
    size_t index;
    Optic other;
    bool has_other, has_present; /* one is false for an addition or a removal */
} UndoStep;

typedef struct Editor {
    Setup *setup;
    Selection selection;
    ARRAY_OF(UndoStep) steps;
    size_t done;      /* the steps after these have been undone */
    size_t saved;     /* what `done` was when the set-up was as in its file; SIZE_MAX if that state is gone */
    unsigned gesture; /* of the last step */
} Editor;

void editor_free(Editor *editor);

/* The selection or, without one, the settings. */
static inline size_t editor_target(const Editor *editor) {
    return editor->selection.optic == NO_OPTIC ? setup_settings_index(editor->setup) : editor->selection.optic;
}

/* These two take over the optic's points, even if they fail. Changes in a row to one optic by the same gesture, unless
 * that is 0, are undone together. */
bool editor_replace(Editor *editor, size_t index, Optic optic, unsigned gesture, Error *error);
bool editor_add(Editor *editor, Optic optic, Error *error);

bool editor_remove(Editor *editor, Error *error);

/* False if there is nothing to undo, or to redo. They select what has changed. */
bool editor_undo(Editor *editor);
bool editor_redo(Editor *editor);

/* To the next optic (1) or the last (-1), by way of none. */
void editor_select_next(Editor *editor, int direction);

static inline bool editor_is_saved(const Editor *editor) {
    return editor->done == editor->saved;
}

static inline void editor_mark_saved(Editor *editor) {
    editor->saved = editor->done;
    editor->gesture = 0;
}
