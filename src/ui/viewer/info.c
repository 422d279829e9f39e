/* The panel that says how big the model is, and what it is made of. */
#include "base/decimal.h"
#include "ui/viewer/viewer.h"

enum { PANEL_WIDTH = 44 };

void info_toggle(Mode *mode, KeyPress press) {
    (void)press;
    tools_toggle((Viewer *)mode, TOOL_INFO);
}

static void start_line(Panel *panel, const char *name) {
    panel_top_row(panel);
    panel_title(panel, "%-9s", name);
}

static void end_line(Panel *panel) {
    panel_text(panel, "%*s", max_i(PANEL_WIDTH - panel->column, 0), "");
}

static void show_count(Panel *panel, const char *name, size_t count) {
    if (count == 0)
        return;
    start_line(panel, name);
    panel_text(panel, "%zu", count);
    end_line(panel);
}

void info_show(const Viewer *viewer, Panel *panel) {
    const Document *document = viewer->mode.document;
    const InspectedModel *model = &document->inspection.model;
    const FileFrame *frame = &model->frame;
    const Vec3d size = file_box_size(frame->whole);
    const double resolution = 1e-5 * frame_size(frame);
    start_line(panel, "size");
    panel_text(panel, "%s x %s x %s", decimal_of(size.x, resolution).text, decimal_of(size.y, resolution).text,
               decimal_of(size.z, resolution).text);
    end_line(panel);
    for (int end = 0; end < 2; end++) {
        start_line(panel, end ? "to" : "from");
        tools_show_point(panel, frame, end ? frame->whole.max : frame->whole.min);
        end_line(panel);
    }
    start_line(panel, "up");
    panel_text(panel, "%s", UP_NAMES[document->kind == DOCUMENT_MODEL ? document->studio.up : UP_Y]);
    end_line(panel);
    const ElementCounts counts = inspected_count(model);
    show_count(panel, "triangles", counts.triangles);
    show_count(panel, "points", counts.points);
    show_count(panel, "parts", model->parts.list.count);
    panel_bottom_row(panel);
    panel_button(panel, '\r', "measure");
    panel_button(panel, '!', "check");
    panel_button(panel, '|', "section");
    panel_button(panel, '&', "parts");
    panel_button(panel, '%', "colour");
    panel_button(panel, '$', "command");
    panel_button(panel, PRESS_ESCAPE, "done");
}
