/* The plane that cuts the model open. */
#include "base/decimal.h"
#include "ui/viewer/viewer.h"

enum { SLIDER_WIDTH = 21, STEPS_ACROSS = 40 };

static const FileFrame *frame_of(const Viewer *viewer) {
    return &viewer->mode.document->inspection.model.frame;
}

static Section section_of(const Viewer *viewer) {
    return viewer->mode.document->inspection.cut.section;
}

/* The first cut needs the model checked, which a job does. */
static void cut(Viewer *viewer, Section section) {
    Loader *loader = &viewer->mode.workspace->loader;
    SectionCut *present = &viewer->mode.document->inspection.cut;
    loader->arrangement.inspection.section = section;
    if (!present->has_cap) {
        mode_rearrange(&viewer->mode, loader->arrangement);
        return;
    }
    tools_begin_change(viewer);
    tools_end_change(viewer, section_move(present, section));
}

/* A round number, and finer when the view is zoomed in. */
static double step_along(const Viewer *viewer, int axis) {
    const FileFrame *frame = frame_of(viewer);
    const double extent = fmax(vec3d_axis(file_box_size(frame->bulk), axis), 1e-3 * frame_size(frame));
    return round_number_below(fmin(extent, (double)view_projection(viewer).size.y / frame->scale) / STEPS_ACROSS);
}

static void cut_near(Viewer *viewer, Section section, double offset) {
    const FileBox *box = &frame_of(viewer)->whole;
    const double step = step_along(viewer, section.axis);
    const double within =
        fmin(fmax(offset, vec3d_axis(box->min, section.axis) - step), vec3d_axis(box->max, section.axis) + step);
    section.offset = round(within / step) * step;
    cut(viewer, section);
}

/* Through the middle, with the camera's side cut away. The first is the plane that faces the camera most. */
void section_next_axis(Mode *mode, KeyPress press) {
    (void)press;
    Viewer *viewer = (Viewer *)mode;
    const FileFrame *frame = frame_of(viewer);
    const Vec3 ahead = affine_covector(&frame->turn, view_projection(viewer).forward);
    const int axis = section_of(viewer).is_on ? (section_of(viewer).axis + 1) % 3 : vec3_longest_axis(ahead);
    cut_near(viewer, (Section){true, vec3_axis(ahead, axis) > 1e-3F, axis, 0},
             vec3d_axis(file_box_center(frame->bulk), axis));
}

void section_swap_side(Mode *mode, KeyPress press) {
    Section section = section_of((Viewer *)mode);
    section.hides_below = !section.hides_below;
    if (section.is_on)
        cut((Viewer *)mode, section);
    else
        section_next_axis(mode, press);
}

void section_step(Mode *mode, KeyPress press) {
    Viewer *viewer = (Viewer *)mode;
    const Section section = section_of(viewer);
    if (section.is_on)
        cut_near(viewer, section, section.offset + press.direction * step_along(viewer, section.axis));
    else
        section_next_axis(mode, press);
}

void section_slide(Viewer *viewer, float share) {
    const FileBox box = frame_of(viewer)->bulk;
    const Section section = section_of(viewer);
    if (section.is_on)
        cut_near(viewer, section, vec3d_axis(vec3d_along(box.min, file_box_size(box), (double)share), section.axis));
}

void section_close(Viewer *viewer) {
    cut(viewer, (Section){0});
}

/* The slider comes before the numbers, whose width changes as it is dragged. */
void section_show(const Viewer *viewer, Panel *panel) {
    const Section section = section_of(viewer);
    const FileFrame *frame = frame_of(viewer);
    const SectionCut *present = &viewer->mode.document->inspection.cut;
    if (!section.is_on)
        return;
    const double extent = vec3d_axis(file_box_size(frame->bulk), section.axis);
    const double share = extent > 0 ? (section.offset - vec3d_axis(frame->bulk.min, section.axis)) / extent : 0.5;
    panel_bottom_row(panel);
    panel_slider(panel, SLIDER_WIDTH, (float)fmin(fmax(share, 0), 1));
    panel_button(panel, '{', "less");
    panel_button(panel, '}', "more");
    panel_button(panel, '|', "axis");
    panel_button(panel, '\\', "other side");
    panel_button(panel, PRESS_ESCAPE, "whole");
    panel_top_row(panel);
    panel_title(panel, "section %s%c=%s", section.hides_below ? "-" : "", "xyz"[section.axis],
                decimal_of(section.offset, 1e-6 * frame_size(frame)).text);
    if (present->contours.area > 0 && present->solids.count == 0)
        panel_text(panel, " area %s", decimal_of(present->contours.area, 1e-3 * present->contours.area).text);
}
