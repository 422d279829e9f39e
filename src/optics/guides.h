/* The aids to measuring that are drawn over the light. Each picture must be a canvas. */
#pragma once

#include "optics/paraxial.h"
#include "optics/stroke.h"

static const Rgb DETECTOR_COLOR = {0.05F, 0.42F, 0.2F, 0};
static const Rgb RULER_COLOR = {0.42F, 0.36F, 0.08F, 0};

/* Every fifth line in full, and a dot where lines cross if the picture is fine enough to show dots. */
void guides_draw_grid(double spacing, const Mapping *mapping, const Image *picture);

/* A cross on each. */
void guides_draw_foci(Foci foci, const Mapping *mapping, const Image *picture);

/* The marks on a ruler, `spacing` apart from its start. */
void guides_draw_ticks(const Optic *ruler, double spacing, const Mapping *mapping, const Image *picture);
