#include "optics/workbench.h"

#include <stdlib.h>

#include "scene/setup_text.h"

static const double MOST_SWAY = 9; /* degrees */

Workbench *workbench_open(const char *path, const char *text, Error *error) {
    Workbench *workbench = calloc(1, sizeof *workbench);
    if (!(workbench || FAIL_MEMORY(error)) || !setup_parse(path, text, &workbench->setup, error) ||
        !(workbench_refresh(workbench) || FAIL_MEMORY(error))) {
        workbench_free(workbench);
        return NULL;
    }
    workbench->editor = (Editor){&workbench->setup, .selection.optic = NO_OPTIC};
    workbench->viewport = workbench_home(workbench);
    return workbench;
}

void workbench_free(Workbench *workbench) {
    if (!workbench)
        return;
    editor_free(&workbench->editor);
    optical_system_free(&workbench->optics);
    setup_free(&workbench->setup);
    free(workbench);
}

bool workbench_refresh(Workbench *workbench) {
    return optical_system_build(&workbench->optics, &workbench->setup, workbench->sway);
}

void workbench_pose(Workbench *workbench, double tour_time_s) {
    const double sway = MOST_SWAY * sin(2 * M_PI * tour_time_s / WORKBENCH_TOUR_S);
    if (sway == workbench->sway)
        return;
    workbench->sway = sway;
    workbench_refresh(workbench);
}

void workbench_keep_view(Workbench *workbench, const Workbench *old) {
    workbench->hides_outlines = old->hides_outlines;
    if (viewports_equal(workbench_home(workbench), workbench_home(old)))
        workbench->viewport = old->viewport;
}

Viewport workbench_home(const Workbench *workbench) {
    const float *settings = setup_settings(&workbench->setup);
    return (Viewport){{(double)settings[FIELD_X], (double)settings[FIELD_Y]}, (double)settings[FIELD_WIDTH]};
}
