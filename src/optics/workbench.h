/* A 2D scene as it is being looked at and edited. For the frame thread. It must not be moved. */
#pragma once

#include "optics/editor.h"

typedef struct Workbench {
    Setup setup;
    Editor editor;
    OpticalSystem optics;
    uint64_t revision; /* counts the times that `optics` has been built */
    double sway;
    Viewport viewport;
    bool hides_outlines, shows_grid, snaps;
} Workbench;

/* NULL on failure. */
Workbench *workbench_open(const char *path, const char *text, Error *error);
void workbench_free(Workbench *workbench);

/* After any edit. False if memory ran out. */
bool workbench_refresh(Workbench *workbench);

/* The tour rocks the first object to and fro, and is no edit. Allocates nothing. */
void workbench_pose(Workbench *workbench, double tour_time_s);

#define WORKBENCH_TOUR_S 8.0

/* For a scene that was read again: its view stays as it was, unless the text has changed it. */
void workbench_keep_view(Workbench *workbench, const Workbench *old);

static inline bool viewports_equal(Viewport a, Viewport b) {
    return a.width == b.width && a.center.x == b.center.x && a.center.y == b.center.y;
}

/* Those of the selection are always shown. The grid brings the rest with it, unless there are crowds of them. */
static inline bool workbench_shows_foci(const Workbench *workbench, size_t index) {
    enum { MOST_OPTICS = 64 };
    return index == workbench->editor.selection.optic ||
           (workbench->shows_grid && !workbench->hides_outlines && workbench->setup.optics.count <= MOST_OPTICS);
}

/* Draws the objects, the grid and the foci over the light. The picture must be a canvas. */
void workbench_draw(const Workbench *workbench, const Mapping *mapping, const Image *picture);

/* Says why, and returns true, if a limit cuts off enough of the light to make the picture wrong. */
bool workbench_loses_light(const Workbench *workbench, Error *warning_out);

/* The view that the scene gives. */
Viewport workbench_home(const Workbench *workbench);
