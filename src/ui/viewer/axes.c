/* The triad that shows the file's axes, and the scale bar. */
#include <stdio.h>

#include "base/decimal.h"
#include "ui/viewer/viewer.h"

static const float ARM_ROWS = 1.7F;
static const float LETTER_ROWS = 2.5F;
static const float LONGEST_BAR = 0.25F; /* of the picture's width */

void axes_toggle(Mode *mode, KeyPress press) {
    (void)press;
    Tools *tools = &((Viewer *)mode)->tools;
    tools->shows_axes = !tools->shows_axes;
}

/* An axis that points at the camera or away from it has no arm, and so no letter. */
static void show_triad(const FileFrame *frame, const Projection *projection, const Panel *panel, Vec2 center) {
    static const Rgb COLORS[] = {{0.9F, 0.08F, 0.06F, 0}, {0.1F, 0.75F, 0.08F, 0}, {0.12F, 0.3F, 1, 0}};
    static const char *const LETTERS[] = {"x", "y", "z"};
    const float row = 1 / (float)panel->screen.rows;
    for (int nearer = 0; nearer < 2; nearer++)
        for (int axis = 0; axis < 3; axis++) {
            const Vec3 direction = frame_axis(frame, axis);
            const Vec2 seen = {vec3_dot(direction, projection->right), -vec3_dot(direction, projection->up)};
            const float length = hypotf(seen.x, seen.y);
            if ((vec3_dot(direction, projection->forward) < 0) != nearer || length < 0.15F)
                continue;
            const Vec2 step = {seen.x * row * projection->size.y / projection->size.x, seen.y * row};
            const float letter = ARM_ROWS + (LETTER_ROWS - ARM_ROWS) / length;
            panel_line(panel, center, (Vec2){center.x + step.x * ARM_ROWS, center.y + step.y * ARM_ROWS}, 1.2F,
                       COLORS[axis]);
            panel_label(panel, (Vec2){center.x + step.x * letter, center.y + step.y * letter}, LETTERS[axis]);
        }
}

/* In perspective it holds at the distance of the point looked at, and says that it is only about right. */
static void show_scale_bar(const FileFrame *frame, const Projection *projection, const Panel *panel, Vec2 right_end) {
    const double width = (double)projection->size.x / frame->scale;
    const double length = round_number_below((double)LONGEST_BAR * width);
    const Vec2 left_end = {right_end.x - (float)(length / width), right_end.y};
    char text[48];
    snprintf(text, sizeof text, " %s%s ", projection->is_parallel ? "" : "about ", decimal_of(length, 0).text);
    panel_line(panel, left_end, right_end, 1, rgb_grey(0.9F));
    panel_label(panel, (Vec2){(left_end.x + right_end.x) / 2, right_end.y - 1 / (float)panel->screen.rows}, text);
}

void axes_show(const Viewer *viewer, Panel *panel) {
    const FileFrame *frame = &viewer->mode.document->inspection.model.frame;
    const Projection projection = view_projection(viewer);
    const Size screen = panel->screen;
    const float floor_row = (float)(screen.rows - 1 - panel->bottom_rows);
    if (screen.rows < 10 || screen.columns < 30)
        return;
    show_triad(frame, &projection, panel, panel_place(screen, 7.5F, floor_row - 3.5F));
    show_scale_bar(frame, &projection, panel, panel_place(screen, (float)screen.columns - 3, floor_row - 0.75F));
}
