/* The lab's row of buttons, and the panel under it: what they say, and what a click on them does. */
#include <string.h>

#include "optics/catalogue.h"
#include "optics/snap.h"
#include "optics/transform.h"
#include "scene/setup_text.h"
#include "ui/lab/lab.h"

enum { PANEL_TOP = 1, PANEL_WIDTH = 27, PANEL_ROWS = 20, LESS_COLUMN = 12, MORE_COLUMN = PANEL_WIDTH - 2 };

typedef struct Button {
    const char *label;
    KeyCode key; /* that does the same */
} Button;

static const Button BUTTONS[] = {{" add ", 'a'},
                                 {" duplicate ", 'd'},
                                 {" delete ", PRESS_DELETE},
                                 {" undo ", 'u'},
                                 {" redo ", CONTROL_KEY('r')},
                                 {" panel ", 'p'},
                                 {" outlines ", 'o'},
                                 {" save ", 's'},
                                 {" snap ", 'm'},
                                 {" grid ", 'z'}};

typedef struct FieldList {
    const Optic *optic;
    int count, focus;
    Field items[COUNT_OF(OPTIC_KINDS[0].fields)];
} FieldList;

static FieldList fields_shown(const OpticsLab *lab) {
    const Workbench *workbench = lab->workbench;
    FieldList fields = {.optic = &workbench->setup.optics.items[editor_target(&workbench->editor)]};
    for (const Field *field = OPTIC_KINDS[fields.optic->kind].fields; *field; field++)
        if (optic_uses(fields.optic, *field))
            fields.items[fields.count++] = *field;
    fields.focus = clamp_i(lab->field, 0, max_i(fields.count - 1, 0));
    return fields;
}

Field lab_field_in_focus(const OpticsLab *lab) {
    const FieldList fields = fields_shown(lab);
    return fields.items[fields.focus];
}

void lab_step_focus(OpticsLab *lab, int direction) {
    const FieldList fields = fields_shown(lab);
    lab->field = (fields.focus + fields.count + direction) % max_i(fields.count, 1);
}

bool lab_shows_fields(const OpticsLab *lab) {
    return lab->shows_settings || (!lab->hides_panel && lab->workbench->editor.selection.optic != NO_OPTIC);
}

static void describe_field(const Optic *optic, Field field, const char *typed, char row_out[PANEL_WIDTH]) {
    const double value = optic_get(optic, field);
    const char *label = field == FIELD_X   ? "x"
                        : field == FIELD_Y ? "y"
                        : field == FIELD_LENGTH && optic_kind_is_segment(optic->kind)
                            ? "length"
                            : WORDS[field_word(optic->kind, field)].name;
    char text[24];
    if (typed)
        snprintf(text, sizeof text, "%s_", typed);
    else if (field == FIELD_SPECTRUM || field == FIELD_GLASS)
        snprintf(text, sizeof text, "%s",
                 field == FIELD_SPECTRUM ? SPECTRUM_NAMES[(int)value]
                 : value < GLASS_COUNT   ? GLASSES[(int)value].name
                                         : "custom");
    else if ((field == FIELD_FRONT || field == FIELD_BACK) && value == 0)
        snprintf(text, sizeof text, "flat");
    else
        snprintf(text, sizeof text, field >= FIELD_BOUNCES ? "%.0f" : "%.5g", fabs(value) < 1e-7 ? 0 : value);
    snprintf(row_out, PANEL_WIDTH, "%-11.11s<%12.12s>", label, text);
}

/* With no items while it is hidden. */
static ListBox panel_box(const OpticsLab *lab) {
    const FieldList fields = fields_shown(lab);
    const Size screen = lab->mode.workspace->cells;
    const bool is_adding = lab->state == LAB_ADDING;
    ListBox box = list_box_create(is_adding               ? CATALOGUE_SIZE
                                  : lab_shows_fields(lab) ? fields.count
                                                          : 0,
                                  is_adding ? lab->item : fields.focus, PANEL_WIDTH,
                                  min_i(screen.rows - PANEL_TOP - 2, PANEL_ROWS));
    box.left = lab->panel_on_left ? 0 : max_i(screen.columns - PANEL_WIDTH, 0);
    box.top = PANEL_TOP;
    return box;
}

static void draw_buttons(const Workbench *workbench, const Hud *hud) {
    int column = 0;
    for (size_t i = 0; i < COUNT_OF(BUTTONS); i++) {
        const bool is_on =
            (BUTTONS[i].key == 'm' && workbench->snaps) || (BUTTONS[i].key == 'z' && workbench->shows_grid);
        column = grid_print(&hud->grid, column, 0, is_on ? hud->accent : hud->text, BUTTONS[i].label);
    }
    char spacing[24];
    snprintf(spacing, sizeof spacing, "%.4g ", grid_spacing(&workbench->setup, workbench->viewport.width));
    grid_print(&hud->grid, column, 0, hud->accent, workbench->shows_grid ? spacing : "");
}

void lab_draw_panel(const OpticsLab *lab, const Hud *hud) {
    if (lab->mode.workspace->hud != HUD_OFF)
        draw_buttons(lab->workbench, hud);
    const ListBox box = panel_box(lab);
    const FieldList fields = fields_shown(lab);
    const bool is_adding = lab->state == LAB_ADDING;
    if (box.count > 0)
        list_box_print(&box, hud, LIST_TITLE, "%-10.10s%s",
                       is_adding ? "add" : WORDS[OPTIC_KINDS[fields.optic->kind].word].name,
                       is_adding ? "  arrows, Enter" : "i k, j l, Enter");
    for (int i = box.first; i < box.first + box.count; i++) {
        char row[PANEL_WIDTH];
        if (!is_adding)
            describe_field(fields.optic, fields.items[i],
                           lab->state == LAB_TYPING && i == box.focus ? lab->typed : NULL, row);
        list_box_print(&box, hud, i, "%s", is_adding ? CATALOGUE[i].name : row);
    }
}

static bool press_button(OpticsLab *lab, int column) {
    for (size_t i = 0; i < COUNT_OF(BUTTONS); i++)
        if ((column -= (int)strlen(BUTTONS[i].label)) < 0) {
            lab_press(lab, BUTTONS[i].key);
            return true;
        }
    return false;
}

bool lab_panel_takes(OpticsLab *lab, Mouse mouse) {
    const int wheel = mouse.action == MOUSE_WHEEL_UP ? 1 : mouse.action == MOUSE_WHEEL_DOWN ? -1 : 0;
    if (mouse.row == 0 && lab->mode.workspace->hud != HUD_OFF && !wheel)
        return press_button(lab, mouse.column);
    const ListBox box = panel_box(lab);
    const int item = list_box_item_at(&box, mouse);
    const int column = mouse.column - box.left;
    if (item < 0)
        return item == LIST_TITLE;
    if (lab->state == LAB_ADDING) {
        lab->item = wheel ? clamp_i(lab->item - wheel, 0, CATALOGUE_SIZE - 1) : item;
        if (!wheel)
            lab_add_item(lab);
        return true;
    }
    lab->state = LAB_EDITING;
    lab->field = item;
    if (wheel || column >= MORE_COLUMN - 1 || (column >= LESS_COLUMN - 1 && column <= LESS_COLUMN + 1))
        lab_nudge_field(lab, wheel ? wheel : column >= MORE_COLUMN - 1 ? 1 : -1);
    else if (column > LESS_COLUMN)
        lab_press(lab, '\r');
    return true;
}
