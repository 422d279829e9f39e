/* The detectors' plots as a table; raytty-optics(7) describes its columns. */
#pragma once

#include "optics/optical_system.h"

/* Measures every detector afresh. The caller frees the text. NULL on failure, and if there is no detector. */
char *detectors_csv(const Setup *setup, const OpticalSystem *optics, Error *error);
