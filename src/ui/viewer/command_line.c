/* The command line that would show again what is on the screen. */
#include <stdio.h>

#include "base/decimal.h"
#include "cell/text_width.h"
#include "ui/viewer/viewer.h"

typedef struct CommandText {
    Error line;
    bool is_cut_short;
} CommandText;

static void append(CommandText *text, const char *piece, size_t length) {
    const size_t used = strlen(text->line.message);
    text->is_cut_short |= used + length >= sizeof text->line.message;
    if (!text->is_cut_short)
        snprintf(text->line.message + used, sizeof text->line.message - used, "%.*s", (int)length, piece);
}

/* Quoted where a shell would otherwise act on it. */
static void add_word(CommandText *text, const char *word) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=_";
    const bool is_plain = *word && *word != '=' && word[strspn(word, PLAIN)] == 0;
    append(text, " '", is_plain ? 1 : 2);
    for (const char *at = word; *at; at++)
        append(text, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    append(text, "'", !is_plain);
}

static void add_option(CommandText *text, const char *name, const char *value) {
    add_word(text, name);
    add_word(text, value);
}

static void add_camera(CommandText *text, const Viewer *viewer) {
    const Viewpoint view = view_present(viewer);
    const double distance = vec3d_length(vec3d_sub(view.position, view.look_at));
    /* The way that a camera faces while it looks straight down lies in the last digits. */
    const bool is_plumb = fabsf(view_projection(viewer).forward.y) > 0.99F;
    const double resolution = distance * fmin(1, (double)view.fov / 30) * (is_plumb ? 1e-7 : 1e-4);
    Error value = {""};
    for (int i = 0; i < 6; i++)
        error_format(&value, "%s%s,", value.message,
                     decimal_of(vec3d_axis(i < 3 ? view.position : view.look_at, i % 3), resolution).text);
    error_format(&value, "%s%.5g", value.message, (double)view.fov);
    add_option(text, "--camera", value.message);
}

static void add_inspection(CommandText *text, const Inspection *inspection) {
    const InspectedModel *model = &inspection->model;
    const Section section = inspection->cut.section;
    const Legend *legend = &inspection->painter.legend;
    char value[48];
    snprintf(value, sizeof value, "%s%c=%s", section.hides_below ? "-" : "", "xyz"[section.axis],
             decimal_of(section.offset, 1e-7 * frame_size(&model->frame)).text);
    if (section.is_on)
        add_option(text, "--section", value);
    if (model->comparison.name)
        add_option(text, "--against", model->comparison.name);
    if (legend->coloring != COLORING_FAULTS &&
        legend->coloring != (model->comparison.name ? COLORING_DISTANCE : COLORING_NONE))
        add_option(text, "--color-by", legend->name.text);
    for (size_t i = 0; i < model->parts.list.count && !text->is_cut_short; i++) {
        const Part *part = &model->parts.list.items[i];
        if (part->is_isolated)
            add_option(text, "--only", part->name);
        if (part->is_hidden)
            add_option(text, "--hide", part->name);
    }
}

static CommandText command_text(const Viewer *viewer) {
    const Workspace *workspace = viewer->mode.workspace;
    const Document *document = viewer->mode.document;
    const double island_share = (double)workspace->settings->load.import.island_share;
    CommandText text = {{"raytty"}, false};
    Error name;
    error_format(&name, "%s%s", document->name[0] == '-' && document->name[1] ? "./" : "", document->name);
    add_word(&text, name.message);
    if (document->kind == DOCUMENT_MODEL)
        add_option(&text, "--up", UP_NAMES[document->studio.up]);
    if (playback_follows_camera(viewer))
        add_option(&text, "--file-camera",
                   camera_label(&document->studio.model, document->studio.playback.camera).text);
    else
        add_camera(&text, viewer);
    if (viewer->controller.is_parallel)
        add_word(&text, "--ortho");
    if (document->studio.look != LOOK_OWN)
        add_option(&text, "--look", LOOK_NAMES[document->studio.look]);
    if (document->studio.playback.clip != 0)
        add_option(&text, "--clip", clip_label(&document->studio.model, document->studio.playback.clip).text);
    if (viewer->light.chosen != LIGHTING_AUTO)
        add_option(&text, "--light", LIGHT_MODE_NAMES[viewer->light.chosen]);
    if (document->stops != 0)
        add_option(&text, "--exposure", decimal_of((double)document->stops, 0.01).text);
    if (island_share > 0)
        add_option(&text, "--drop-islands", decimal_of(100 * island_share, 0.01).text);
    if (document->world.moves)
        add_option(&text, "--start", decimal_of(workspace->timeline.scene_s * workspace->settings->output.fps, 1).text);
    add_inspection(&text, &document->inspection);
    return text;
}

/* While the mouse belongs to the program, text is awkward to select, so the line is left in the shell as well. */
void command_line_toggle(Mode *mode, KeyPress press) {
    (void)press;
    Viewer *viewer = (Viewer *)mode;
    const CommandText text = command_text(viewer);
    tools_toggle(viewer, TOOL_COMMAND_LINE);
    if (!text.is_cut_short)
        mode->workspace->messages.command_line = text.line;
}

void command_line_show(const Viewer *viewer, Panel *panel) {
    const CommandText text = command_text(viewer);
    for (const char *rest = text.line.message; *rest; rest += *rest == ' ') {
        const int width = panel->screen.columns - 2;
        const Span line = text_first_line(rest, width);
        panel_top_row(panel);
        panel_text(panel, "%.*s%*s", (int)line.length, line.start, max_i(width - text_columns(line), 0), "");
        rest += line.length;
    }
    panel_bottom_row(panel);
    panel_text(panel, text.is_cut_short ? "It is too long to give whole; a * in --hide or --only takes many parts."
                                        : "This line is also printed when you quit.");
    panel_button(panel, PRESS_ESCAPE, "done");
}
