#include "app/keys.h"

enum { CONTROL_L = 0x0C, CONTROL_R = 0x12 };

/* clang-format off */
#define PICTURE_BINDINGS \
    {{'/'}, {0}, "/", "choose a scene", ACTION_PICK, 0}, \
    {{'2', '1'}, {0}, "1 2", "darker, brighter", ACTION_EXPOSURE, 0}, \
    {{'g'}, {0}, "g", "glyphs", ACTION_GLYPHS, 0}, \
    {{'c'}, {0}, "c", "colours", ACTION_COLORS, 0}, \
    {{'h'}, {0}, "h", "HUD: brief, full, off", ACTION_HUD, 0}

#define LAST_BINDINGS \
    {{'r'}, {0}, "r", "record a cast, or stop", ACTION_RECORD, 0}, \
    {{'x'}, {0}, "x", "save the view as .png", ACTION_SAVE_PNG, 0}, \
    {{'y'}, {0}, "y", "save the view as .ans", ACTION_SAVE_ANS, 0}, \
    {{(KeyCode)CONTROL_L}, {0}, "Ctrl-L", "draw afresh", ACTION_REDRAW, 0}, \
    {{'?'}, {0}, "?", "these keys", ACTION_HELP, 0}, \
    {{'q'}, {0}, "q", "quit", ACTION_QUIT, 0}, \
    {{0}, {0}, NULL, NULL, 0, 0}
/* clang-format on */

const Binding BINDINGS[] = {
    {{PRESS_UP, PRESS_DOWN}, {0}, "Up Down", "walk, or orbit over", ACTION_MOVE, AXIS_WALK},
    {{PRESS_RIGHT, PRESS_LEFT}, {0}, "Left Right", "turn, or orbit round", ACTION_MOVE, AXIS_TURN},
    {{'w', 's'}, {0}, "w s", "fly forward, back", ACTION_MOVE, AXIS_FLY},
    {{'d', 'a'}, {0}, "a d", "fly left, right", ACTION_MOVE, AXIS_STRAFE},
    {{'e', 'z'}, {PRESS_PAGE_UP, PRESS_PAGE_DOWN}, "e z", "rise, sink", ACTION_MOVE, AXIS_RISE},
    {{'i', 'k'}, {0}, "i k", "look up, down", ACTION_MOVE, AXIS_TILT},
    {{'+', '-'}, {'=', '_'}, "+ -", "zoom, as the wheel does", ACTION_MOVE, AXIS_ZOOM},
    {{'o'}, {0}, "o", "walk or orbit", ACTION_STEERING, 0},
    {{'0'}, {PRESS_HOME}, "0", "reset the view", ACTION_RESET, 0},
    {{'t'}, {0}, "t", "take the tour", ACTION_TOUR, 0},
    {{' '}, {0}, "Space", "pause motion", ACTION_PAUSE, 0},
    {{'n', PRESS_BACKSPACE}, {'\t'}, "n Backspace", "next scene or file, last", ACTION_SCENE, 0},
    {{PRESS_ESCAPE}, {0}, "Esc", "cancel a load", ACTION_CANCEL, 0},
    {{'j'}, {0}, "j", "a model's up axis", ACTION_UP_AXIS, 0},
    {{'l'}, {0}, "l", "a model's look", ACTION_LOOK, 0},
    {{'b'}, {0}, "b", "direct, baked, path light", ACTION_LIGHT, 0},
    PICTURE_BINDINGS,
    {{'m'}, {0}, "m", "sampler", ACTION_SAMPLER, 0},
    {{'v'}, {0}, "v", "show regions, samples", ACTION_OVERLAY, 0},
    {{']', '['}, {0}, "[ ]", "threshold", ACTION_THRESHOLD, 0},
    {{'.', ','}, {'>', '<'}, ", .", "rays for each region", ACTION_REGION_RAYS, 0},
    {{'p'}, {0}, "p", "sample pattern", ACTION_PATTERN, 0},
    {{'f'}, {0}, "f", "interpolated, flat fill", ACTION_FILL, 0},
    {{'u'}, {0}, "u", "undo those: automatic", ACTION_AUTOMATIC, 0},
    LAST_BINDINGS,
};

const Binding LAB_BINDINGS[] = {
    {{'\t', PRESS_BACK_TAB}, {0}, "Tab", "select the next thing", ACTION_LAB_SELECT, 0},
    {{PRESS_ESCAPE}, {0}, "Esc", "select nothing", ACTION_CANCEL, 0},
    {{'v'}, {0}, "v", "select its next point", ACTION_LAB_POINT, 0},
    {{PRESS_RIGHT, PRESS_LEFT}, {0}, "Left Right", "move it, or pan", ACTION_LAB_ACROSS, 0},
    {{PRESS_UP, PRESS_DOWN}, {0}, "Up Down", "the same", ACTION_LAB_UP, 0},
    {{'[', ']'}, {0}, "[ ]", "rotate it", ACTION_LAB_TURN, 0},
    {{'.', ','}, {'>', '<'}, ", .", "resize it", ACTION_LAB_RESIZE, 0},
    {{'f'}, {0}, "f", "fine or coarse steps", ACTION_LAB_FINE, 0},
    {{'k', 'i'}, {PRESS_PAGE_DOWN, PRESS_PAGE_UP}, "i k", "panel: row up, down", ACTION_LAB_FIELD, 0},
    {{'l', 'j'}, {0}, "j l", "panel: less, more", ACTION_LAB_VALUE, 0},
    {{'\r'}, {'\n'}, "Enter", "panel: type a number", ACTION_LAB_TYPE, 0},
    {{'p'}, {0}, "p", "show or hide the panel", ACTION_LAB_PANEL, 0},
    {{'a'}, {0}, "a", "add something", ACTION_LAB_ADD, 0},
    {{'d'}, {0}, "d", "duplicate it", ACTION_LAB_DUPLICATE, 0},
    {{PRESS_DELETE}, {0}, "Delete", "delete it", ACTION_LAB_DELETE, 0},
    {{'u', (KeyCode)CONTROL_R}, {0}, "u Ctrl-R", "undo, redo", ACTION_LAB_UNDO, 0},
    {{'s'}, {0}, "s", "save the scene", ACTION_LAB_SAVE, 0},
    {{'+', '-'}, {'=', '_'}, "+ -", "zoom, as the wheel does", ACTION_LAB_ZOOM, 0},
    {{'0'}, {PRESS_HOME}, "0", "reset the view", ACTION_RESET, 0},
    {{'o'}, {0}, "o", "outlines", ACTION_LAB_OUTLINES, 0},
    {{'t'}, {0}, "t", "rock the first object", ACTION_TOUR, 0},
    {{'n', PRESS_BACKSPACE}, {0}, "n Backspace", "next scene or file, last", ACTION_SCENE, 0},
    PICTURE_BINDINGS,
    LAST_BINDINGS,
};

const Binding *binding_for(const Binding *bindings, KeyCode key, int *direction_out) {
    const KeyCode lower = key >= 'A' && key <= 'Z' ? key + ('a' - 'A') : key;
    for (const Binding *binding = bindings; binding->label; binding++)
        for (int i = 0; i < 2; i++)
            if (binding->keys[i] == lower || binding->aliases[i] == lower) {
                *direction_out = i == 0 ? 1 : -1;
                return binding;
            }
    return NULL;
}
