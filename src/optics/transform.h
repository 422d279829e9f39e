/* Moves, turns and resizes any optic, whether it has a position or points. Results are rounded to a `grain`, which is a
 * power of ten, so that a saved scene is fit to read. None of them checks the result. */
#pragma once

#include "optics/xy.h"
#include "scene/optic.h"

Xy optic_center(const Optic *optic);

/* Any field of its kind, including those that are worked out from the others. */
double optic_get(const Optic *optic, Field field);
void optic_set(Optic *optic, Field field, double value, double grain);

/* `point` is as in a Selection. */
void optic_move(Optic *optic, size_t point, Xy step, double grain);

void optic_turn(Optic *optic, double degrees, double grain);

/* A cone, having no size, is widened. */
void optic_resize(Optic *optic, double factor, double grain);

/* One notch of a field, up (1) or down (-1), or a share of one. `length` is the notch of a coordinate. */
void optic_nudge(Optic *optic, Field field, double notches, double length, double grain);

/* The power of ten that is just under a length. */
double grain_below(double length);
