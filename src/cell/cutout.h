/* Leaves the terminal's own background showing where a picture is transparent. */
#pragma once

#include "cell/fit.h"

/* Call after fitter_fit, with the same picture. Its fourth lane is transparency, and its colours are premultiplied. */
void cutout_apply(const Fitter *fitter, const Image *picture, Pool *pool);
