/* What reaches a detector, from either side. It measures power, in the units of a lamp's brightness, and not how bright
 * that looks. A reading grows more exact as rays are added, and depends on their number alone. */
#pragma once

#include "optics/optical_system.h"

enum { DETECTOR_BINS = 200, DETECTOR_FIRST_NM = 380, DETECTOR_LAST_NM = 780, DETECTOR_FULL_RAYS = 200000 };

/* Sums over the rays that arrived. Positions are distances from the detector's `from`. A zeroed one is empty. */
typedef struct DetectorTally {
    uint64_t rays;                     /* that were traced */
    double along[DETECTOR_BINS];       /* how many arrived in each equal stretch */
    double along_nm[DETECTOR_BINS];    /* their wavelengths */
    Rgb along_color[DETECTOR_BINS];    /* their colours */
    double spectrum[DETECTOR_BINS];    /* how many arrived in each equal band */
    double count, position, position2; /* the last is of squares */
    Xy direction;
} DetectorTally;

typedef struct DetectorReading {
    double length;
    double power, share;  /* that arrives, and the same as a share of the lamps' */
    double center, width; /* the mean position and its standard deviation */
    double angle;         /* of the light's mean direction, in degrees from +X */
    double power_a_ray;   /* turns a tally's counts into power */
} DetectorReading;

/* Traces so many more rays. `index` is the detector's in the set-up. */
void detector_collect(const OpticalSystem *optics, size_t index, size_t rays, DetectorTally *tally);

DetectorReading detector_read(const OpticalSystem *optics, size_t index, const DetectorTally *tally);

static inline double detector_band_nm(double bin) {
    return DETECTOR_FIRST_NM + bin * (DETECTOR_LAST_NM - DETECTOR_FIRST_NM) / DETECTOR_BINS;
}
