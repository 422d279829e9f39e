/* The lab's row of buttons, and the panel under it: what they say, and what a click on them does. */
#include "app/live.h"
#include "optics/catalogue.h"
#include "optics/transform.h"
#include "scene/setup_text.h"

enum { LESS_COLUMN = 12, MORE_COLUMN = PANEL_WIDTH - 2 };

typedef struct Button {
    const char *label;
    Action action;
    int direction;
} Button;

static const Button BUTTONS[] = {{"add", ACTION_LAB_ADD, 1},           {"duplicate", ACTION_LAB_DUPLICATE, 1},
                                 {"delete", ACTION_LAB_DELETE, 1},     {"undo", ACTION_LAB_UNDO, 1},
                                 {"redo", ACTION_LAB_UNDO, -1},        {"panel", ACTION_LAB_PANEL, 1},
                                 {"outlines", ACTION_LAB_OUTLINES, 1}, {"save", ACTION_LAB_SAVE, 1}};

typedef struct FieldList {
    const Optic *optic;
    int count, focus;
    Field items[COUNT_OF(OPTIC_KINDS[0].fields)];
} FieldList;

static FieldList fields_shown(const Live *live) {
    const Workbench *workbench = live->document->workbench;
    FieldList fields = {.optic = &workbench->setup.optics.items[editor_target(&workbench->editor)]};
    for (const Field *field = OPTIC_KINDS[fields.optic->kind].fields; *field; field++)
        if (optic_uses(fields.optic, *field))
            fields.items[fields.count++] = *field;
    fields.focus = clamp_i(live->lab.field, 0, max_i(fields.count - 1, 0));
    return fields;
}

Field lab_field_in_focus(const Live *live) {
    const FieldList fields = fields_shown(live);
    return fields.items[fields.focus];
}

void lab_step_focus(Live *live, int direction) {
    const FieldList fields = fields_shown(live);
    live->lab.field = (fields.focus + fields.count + direction) % max_i(fields.count, 1);
}

bool lab_shows_fields(const Live *live) {
    return live->lab.shows_settings ||
           (!live->lab.hides_panel && live->document->workbench->editor.selection.optic != NO_OPTIC);
}

static void describe_field(const Optic *optic, Field field, const char *typed, char *row_out) {
    const double value = optic_get(optic, field);
    const char *label = field == FIELD_X   ? "x"
                        : field == FIELD_Y ? "y"
                        : field == FIELD_LENGTH && optic->kind == OPTIC_LINE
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
    snprintf(row_out, PANEL_WIDTH + 1, " %-11.11s<%12.12s>", label, text);
}

void lab_compose_panel(const Live *live, Panel *panel) {
    const LabState *lab = &live->lab;
    const bool is_adding = lab->mode == LAB_ADDING;
    for (size_t i = 0, length = 0; live->hud_mode != HUD_OFF && i < COUNT_OF(BUTTONS); i++)
        length += (size_t)snprintf(panel->buttons + length, sizeof panel->buttons - length, " %s ", BUTTONS[i].label);
    if (!is_adding && !lab_shows_fields(live))
        return;
    const FieldList fields = fields_shown(live);
    const CellGrid *grid = &live->renderer.encoder.shown;
    const int total = is_adding ? CATALOGUE_SIZE : fields.count;
    const int focus = is_adding ? lab->ware : fields.focus;
    panel->count = clamp_i(grid->rows - PANEL_TOP - 2, 1, min_i(total, PANEL_ROWS));
    panel->first = clamp_i(focus - panel->count / 2, 0, total - panel->count);
    panel->focus = focus - panel->first;
    panel->left = lab->panel_on_left ? 0 : max_i(grid->columns - PANEL_WIDTH, 0);
    snprintf(panel->title, sizeof panel->title, " %-10.10s%s",
             is_adding ? "add" : WORDS[OPTIC_KINDS[fields.optic->kind].word].name,
             is_adding ? "  arrows, Enter" : "i k, j l, Enter");
    for (int row = 0; row < panel->count; row++)
        if (is_adding)
            snprintf(panel->rows[row], sizeof panel->rows[row], " %s", CATALOGUE[panel->first + row].name);
        else
            describe_field(fields.optic, fields.items[panel->first + row],
                           lab->mode == LAB_TYPING && row == panel->focus ? lab->typed : NULL, panel->rows[row]);
}

static bool press_button(Live *live, int column) {
    for (size_t i = 0; i < COUNT_OF(BUTTONS); i++)
        if ((column -= (int)strlen(BUTTONS[i].label) + 2) < 0) {
            live->lab.mode = LAB_EDITING;
            return lab_act(live, BUTTONS[i].action, BUTTONS[i].direction);
        }
    return false;
}

/* It goes by the panel as it is on the screen. */
bool lab_panel_takes(Live *live, Mouse mouse) {
    LabState *lab = &live->lab;
    Panel panel = {0};
    lab_compose_panel(live, &panel);
    const int wheel = mouse.action == MOUSE_WHEEL_UP ? 1 : mouse.action == MOUSE_WHEEL_DOWN ? -1 : 0;
    if (mouse.row == 0 && *panel.buttons && !wheel)
        return press_button(live, mouse.column);
    const int row = mouse.row - PANEL_TOP - 1;
    const int column = mouse.column - panel.left;
    if (panel.count == 0 || row < -1 || row >= panel.count || column < 0 || column >= PANEL_WIDTH)
        return false;
    if (row < 0)
        return true;
    if (lab->mode == LAB_ADDING) {
        lab->ware = wheel ? clamp_i(lab->ware - wheel, 0, CATALOGUE_SIZE - 1) : panel.first + row;
        if (!wheel)
            lab_add_item(live);
        return true;
    }
    lab->mode = LAB_EDITING;
    lab->field = panel.first + row;
    if (wheel || column >= MORE_COLUMN - 1 || (column >= LESS_COLUMN - 1 && column <= LESS_COLUMN + 1))
        lab_nudge_field(live, wheel ? wheel : column >= MORE_COLUMN - 1 ? 1 : -1);
    else if (column > LESS_COLUMN)
        lab_act(live, ACTION_LAB_TYPE, 1);
    return true;
}
