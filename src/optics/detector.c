#include "optics/detector.h"

#include "optics/ray_path.h"

static const Curve *curve_of(const OpticalSystem *optics, size_t index) {
    return &optics->curves.items[optics->bodies.items[index].first_curve];
}

static size_t bin_of(double share) {
    return (size_t)min_d(max_d(share * DETECTOR_BINS, 0), DETECTOR_BINS - 1);
}

/* A leg that starts on the detector has been counted as the one before it ended. */
static void count_leg(const Curve *detector, double touch, Xy from, Xy to, double nm, DetectorTally *tally) {
    const double length = xy_length(xy_sub(to, from));
    const Xy direction = xy_scale(xy_sub(to, from), 1 / length);
    const double distance = curve_hit(detector, from, direction, touch);
    if (!(distance <= length + touch))
        return;
    const double position = xy_length(xy_sub(xy_along(from, direction, distance), detector->from));
    const size_t bin = bin_of(position / xy_length(xy_sub(detector->to, detector->from)));
    tally->along[bin]++;
    tally->along_nm[bin] += nm;
    tally->along_color[bin] += wavelength_color((float)nm);
    tally->spectrum[bin_of((nm + 1e-4 - DETECTOR_FIRST_NM) / (DETECTOR_LAST_NM - DETECTOR_FIRST_NM))]++;
    tally->count++;
    tally->position += position;
    tally->position2 += position * position;
    tally->direction = xy_along(tally->direction, direction, 1);
}

void detector_collect(const OpticalSystem *optics, size_t index, size_t rays, DetectorTally *tally) {
    RayPath path;
    for (size_t ray = 0; ray < rays && optics->lamps.count > 0; ray++) {
        ray_path_trace_by_power(optics, tally->rays + ray, &path);
        for (size_t i = 1; i < path.count; i++)
            count_leg(curve_of(optics, index), optics->tree.touch, path.points[i - 1], path.points[i],
                      (double)path.tint.nm, tally);
    }
    tally->rays += rays;
}

DetectorReading detector_read(const OpticalSystem *optics, size_t index, const DetectorTally *tally) {
    const Curve *detector = curve_of(optics, index);
    const double rays = max_d((double)tally->rays, 1);
    const double count = max_d(tally->count, 1);
    const double center = tally->position / count;
    return (DetectorReading){.length = xy_length(xy_sub(detector->to, detector->from)),
                             .power = optics->power * tally->count / rays,
                             .share = tally->count / rays,
                             .center = center,
                             .width = sqrt(max_d(tally->position2 / count - center * center, 0)),
                             .angle = xy_degrees(tally->direction),
                             .power_a_ray = optics->power / rays};
}
