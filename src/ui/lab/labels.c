/* The figures that stand beside lenses, mirrors, prisms and rulers, and the hint on an empty bench. */
#include <stdio.h>

#include "optics/paraxial.h"
#include "optics/transform.h"
#include "ui/lab/lab.h"

static void describe(const Workbench *workbench, size_t index, char *text_out, size_t capacity) {
    const Optic *optic = &workbench->setup.optics.items[index];
    *text_out = 0;
    if (optic->kind == OPTIC_RULER && (!workbench->hides_outlines || index == workbench->editor.selection.optic)) {
        const double angle = optic_get(optic, FIELD_ANGLE);
        snprintf(text_out, capacity, angle == 0 ? " %.4g " : " %.4g at %.1f deg ", optic_get(optic, FIELD_LENGTH),
                 angle);
    } else if (workbench_shows_foci(workbench, index) && optic->kind == OPTIC_PRISM) {
        const double least = prism_least_deviation(&workbench->setup, &workbench->optics, index);
        snprintf(text_out, capacity, isnan(least) ? " no ray crosses it " : " least deviation %.2f deg ", least);
    } else if (workbench_shows_foci(workbench, index)) {
        const Foci foci = foci_of(&workbench->setup, &workbench->optics, index);
        if (foci.count > 0)
            snprintf(text_out, capacity, " f = %.4g ", foci.focal_length);
    }
}

/* Centred on a place in the plane, but so many rows lower. The top row is the buttons'. */
static void print_near(const Hud *hud, const Mapping *mapping, Xy place, double rows_down, Cell style,
                       const char *text) {
    const Xy pixel = mapping_to_picture(mapping, place);
    const int row = floor_to_int((float)(pixel.y / mapping->height * hud->grid.rows + rows_down));
    const int column = floor_to_int((float)(pixel.x / mapping->width * hud->grid.columns));
    const int length = (int)strlen(text);
    if (row > 0 && column >= 0 && column < hud->grid.columns)
        grid_print(&hud->grid, clamp_i(column - length / 2, 0, hud->grid.columns - length), row, style, text);
}

/* Over the optic's top, or over a ruler's middle. A focus's cross is lost in bright light, so it gets a letter too. */
static void draw_label(const OpticsLab *lab, const Hud *hud, size_t index) {
    const Workbench *workbench = lab->workbench;
    char text[48];
    describe(workbench, index, text, sizeof text);
    if (!*text)
        return;
    const Body *body = &workbench->optics.bodies.items[index];
    const Xy top = {(body->extent.min.x + body->extent.max.x) / 2, body->extent.max.y};
    const Mapping mapping = lab_mapping(lab);
    const Cell style = index == workbench->editor.selection.optic ? hud->accent : hud->text;
    print_near(hud, &mapping, body->curve_count ? top : optic_center(&workbench->setup.optics.items[index]), -1.25,
               style, text);
    const Foci foci = foci_of(&workbench->setup, &workbench->optics, index);
    for (size_t i = 0; i < foci.count; i++)
        print_near(hud, &mapping, foci.points[i], 1.75, style, "F");
}

void lab_draw_labels(const OpticsLab *lab, const Hud *hud) {
    static const char HINT[] = " The bench is empty. Press a to add a lamp, a lens or a detector. ";
    const size_t count = lab->workbench->setup.optics.count;
    if (count == 1 && lab->state == LAB_EDITING)
        grid_print(&hud->grid, max_i((hud->grid.columns - (int)strlen(HINT)) / 2, 0), hud->grid.rows / 2, hud->accent,
                   HINT);
    for (size_t i = 0; i < count; i++)
        draw_label(lab, hud, i);
}
