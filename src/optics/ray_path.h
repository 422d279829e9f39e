/* One ray of one wavelength, from a lamp to its end. It is never split or dimmed: chance decides at each surface, so
 * every ray carries the same share of the power all the way. Any run of ray numbers covers the chances evenly. */
#pragma once

#include "optics/optical_system.h"

typedef enum RayEnd { END_ESCAPED, END_ABSORBED, END_OUT_OF_BOUNCES, END_TOO_MANY_SURFACES } RayEnd;

typedef struct RayPath {
    WavelengthSample tint;
    RayEnd end;
    size_t count;
    Xy points[OPTICS_MAX_BOUNCES + 2]; /* the last is far away if it escaped */
} RayPath;

/* The optical system must have a lamp. The two draw their wavelengths as spectrum.h describes. */
void ray_path_trace(const OpticalSystem *optics, uint64_t number, RayPath *path_out);
void ray_path_trace_by_power(const OpticalSystem *optics, uint64_t number, RayPath *path_out);
