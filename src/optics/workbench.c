#include "optics/workbench.h"

#include <stdlib.h>

#include "optics/guides.h"
#include "optics/ray_path.h"
#include "optics/snap.h"
#include "scene/setup_text.h"

enum { TRIAL_RAYS = 100 };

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
    workbench->shows_grid = workbench->snaps = setup_settings(&workbench->setup)[FIELD_GRID] > 0;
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
    workbench->revision++;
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
    if (setup_settings(&workbench->setup)[FIELD_GRID] == setup_settings(&old->setup)[FIELD_GRID]) {
        workbench->shows_grid = old->shows_grid;
        workbench->snaps = old->snaps;
    }
    if (viewports_equal(workbench_home(workbench), workbench_home(old)))
        workbench->viewport = old->viewport;
}

void workbench_draw(const Workbench *workbench, const Mapping *mapping, const Image *picture) {
    const Setup *setup = &workbench->setup;
    const Selection selection = workbench->editor.selection;
    const double spacing = grid_spacing(setup, workbench->viewport.width);
    if (workbench->shows_grid)
        guides_draw_grid(spacing, mapping, picture);
    sketch_draw(setup, &workbench->optics, selection, workbench->hides_outlines, mapping, picture);
    for (size_t i = 0; i < setup->optics.count; i++) {
        if (workbench_shows_foci(workbench, i))
            guides_draw_foci(foci_of(setup, &workbench->optics, i), mapping, picture);
        if (setup->optics.items[i].kind == OPTIC_RULER && (!workbench->hides_outlines || i == selection.optic))
            guides_draw_ticks(&setup->optics.items[i], spacing, mapping, picture);
    }
}

bool workbench_loses_light(const Workbench *workbench, Error *warning_out) {
    const OpticalSystem *optics = &workbench->optics;
    size_t ends[END_TOO_MANY_SURFACES + 1] = {0};
    RayPath path;
    for (uint64_t ray = 0; ray < TRIAL_RAYS && optics->lamps.count > 0; ray++) {
        ray_path_trace(optics, ray, &path);
        ends[path.end]++;
    }
    /* Whoever has chosen a number of bounces means it. */
    const bool lacks_bounces = ends[END_OUT_OF_BOUNCES] > TRIAL_RAYS / 10 &&
                               optics->bounces == (unsigned)optic_default(OPTIC_SETTINGS).values[FIELD_BOUNCES];
    if (ends[END_TOO_MANY_SURFACES] > 0)
        error_format(warning_out, "light ends where more than %d surfaces lie on one another", MOST_CONTACTS - 1);
    else if (lacks_bounces)
        error_format(warning_out,
                     "about %zu%% of the light ends after %u surfaces; raise 'bounces' to follow it farther",
                     100 * ends[END_OUT_OF_BOUNCES] / TRIAL_RAYS, optics->bounces);
    return ends[END_TOO_MANY_SURFACES] > 0 || lacks_bounces;
}

Viewport workbench_home(const Workbench *workbench) {
    const float *settings = setup_settings(&workbench->setup);
    return (Viewport){{(double)settings[FIELD_X], (double)settings[FIELD_Y]}, (double)settings[FIELD_WIDTH]};
}
