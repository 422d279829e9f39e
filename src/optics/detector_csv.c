#include "optics/detector_csv.h"

#include <stdio.h>
#include <stdlib.h>

#include "optics/detector.h"

static void write_rows(const OpticalSystem *optics, size_t index, size_t number, FILE *stream) {
    DetectorTally tally = {0};
    detector_collect(optics, index, DETECTOR_FULL_RAYS, &tally);
    const DetectorReading reading = detector_read(optics, index, &tally);
    for (int bin = 0; bin < DETECTOR_BINS; bin++) {
        fprintf(stream, "%zu,%.6g,%.6g,", number, reading.length * (bin + 0.5) / DETECTOR_BINS,
                tally.along[bin] * reading.power_a_ray);
        if (tally.along[bin] > 0)
            fprintf(stream, "%.2f", tally.along_nm[bin] / tally.along[bin]);
        fprintf(stream, ",%g,%.6g\n", detector_band_nm(bin + 0.5), tally.spectrum[bin] * reading.power_a_ray);
    }
}

char *detectors_csv(const Setup *setup, const OpticalSystem *optics, Error *error) {
    char *text = NULL;
    size_t length = 0;
    size_t count = 0;
    FILE *stream = open_memstream(&text, &length);
    if (stream)
        fputs("detector,position,power,mean_wavelength_nm,band_nm,band_power\n", stream);
    for (size_t i = 0; stream && i < setup->optics.count; i++)
        if (setup->optics.items[i].kind == OPTIC_DETECTOR)
            write_rows(optics, i, ++count, stream);
    if (((stream && fclose(stream) == 0) || FAIL_MEMORY(error)) &&
        (count > 0 || FAIL(error, "the scene has no detector")))
        return text;
    free(text);
    return NULL;
}
