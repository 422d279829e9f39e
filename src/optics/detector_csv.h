/* The detectors' plots as a table; raytty-optics(7) describes its columns. */
#pragma once

#include <stdio.h>

#include "optics/optical_system.h"

/* Measures every detector afresh. Fails if there is none. The caller checks the stream. */
bool detectors_write_csv(const Setup *setup, const OpticalSystem *optics, FILE *stream, Error *error);
