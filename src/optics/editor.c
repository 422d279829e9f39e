#include "optics/editor.h"

#include <stdlib.h>

static void forget_steps_from(Editor *editor, size_t first) {
    for (size_t i = first; i < editor->steps.count; i++)
        if (editor->steps.items[i].has_other)
            free(editor->steps.items[i].other.points);
    editor->steps.count = first;
    editor->saved = editor->saved > first ? SIZE_MAX : editor->saved;
}

void editor_free(Editor *editor) {
    forget_steps_from(editor, 0);
    ARRAY_FREE(editor->steps);
}

/* This cannot run out of memory: the list never shrinks, and has held this many optics before. */
static void take_step(Editor *editor, UndoStep *step) {
    Setup *setup = editor->setup;
    Optic *place = &setup->optics.items[step->index];
    const Optic present = step->has_present ? *place : (Optic){0};
    memmove(place + step->has_other, place + step->has_present,
            (setup->optics.count - step->index - step->has_present) * sizeof *place);
    setup->optics.count = setup->optics.count + step->has_other - step->has_present;
    if (step->has_other)
        *place = step->other;
    const size_t selected = step->has_other && place->kind != OPTIC_SETTINGS ? step->index : NO_OPTIC;
    if (selected != editor->selection.optic || !step->has_present)
        editor->selection = (Selection){selected, 0};
    *step = (UndoStep){step->index, present, step->has_present, step->has_other};
    editor->gesture = 0;
}

static bool record(Editor *editor, UndoStep step, Error *error) {
    forget_steps_from(editor, editor->done);
    if (!ARRAY_RESERVE(editor->setup->optics, editor->setup->optics.count + 1) || !ARRAY_PUSH(editor->steps, step)) {
        free(step.other.points);
        return FAIL_MEMORY(error);
    }
    take_step(editor, &editor->steps.items[editor->done++]);
    return true;
}

static bool are_alike(const Optic *a, const Optic *b) {
    bool alike = true;
    for (int field = 0; field < FIELD_COUNT; field++)
        alike &= a->values[field] == b->values[field];
    for (size_t i = 0; i < a->point_count; i++)
        alike &= a->points[i].x == b->points[i].x && a->points[i].y == b->points[i].y;
    return alike;
}

bool editor_replace(Editor *editor, size_t index, Optic optic, unsigned gesture, Error *error) {
    Optic *present = &editor->setup->optics.items[index];
    const bool is_valid = optic_check(&optic, error);
    if (!is_valid || are_alike(&optic, present)) {
        free(optic.points);
        return is_valid;
    }
    optic.is_edited = true;
    if (gesture != 0 && gesture == editor->gesture && editor->steps.items[editor->done - 1].index == index) {
        free(present->points);
        *present = optic;
    } else if (!record(editor, (UndoStep){index, optic, true, true}, error)) {
        return false;
    }
    editor->gesture = gesture;
    return true;
}

bool editor_add(Editor *editor, Optic optic, Error *error) {
    const Setup *setup = editor->setup;
    size_t points = optic.point_count;
    for (size_t i = 0; i < setup->optics.count; i++)
        points += setup->optics.items[i].point_count;
    const bool fits = setup->optics.count <= OPTICS_MAX_COUNT && points <= OPTICS_MAX_POINTS;
    if (!(fits || FAIL(error, "a scene holds %d objects and %d points", OPTICS_MAX_COUNT, OPTICS_MAX_POINTS)) ||
        !optic_check(&optic, error)) {
        free(optic.points);
        return false;
    }
    optic.lead = optic.source = optic.trail = span_of("");
    optic.is_edited = true;
    return record(editor, (UndoStep){setup->optics.count, optic, true, false}, error);
}

bool editor_remove(Editor *editor, Error *error) {
    if (editor->selection.optic == NO_OPTIC)
        return FAIL(error, "nothing is selected");
    return record(editor, (UndoStep){.index = editor->selection.optic, .has_present = true}, error);
}

bool editor_undo(Editor *editor) {
    if (editor->done == 0)
        return false;
    take_step(editor, &editor->steps.items[--editor->done]);
    return true;
}

bool editor_redo(Editor *editor) {
    if (editor->done == editor->steps.count)
        return false;
    take_step(editor, &editor->steps.items[editor->done++]);
    return true;
}

void editor_select_next(Editor *editor, int direction) {
    const size_t count = editor->setup->optics.count;
    const size_t next = (editor_target(editor) + (direction > 0 ? 1 : count - 1)) % count;
    editor->selection = (Selection){next == setup_settings_index(editor->setup) ? NO_OPTIC : next, 0};
    editor->gesture = 0;
}
