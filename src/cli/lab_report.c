#include "cli/lab_report.h"

#include <stdlib.h>

#include "base/file.h"
#include "optics/detector.h"
#include "optics/detector_csv.h"
#include "optics/paraxial.h"
#include "optics/transform.h"
#include "output/atomic_file.h"
#include "output/overwrite.h"

enum { MOST_REPORTED = 64 }; /* of each kind */

typedef enum Figure { FOCAL_LENGTH, LEAST_DEVIATION, RULER_LENGTH, POWER, CENTER, WIDTH, ANGLE, FIGURE_COUNT } Figure;

typedef struct Figures {
    double values[FIGURE_COUNT][MOST_REPORTED];
    size_t counts[FIGURE_COUNT];
} Figures;

static void add_figure(Figures *figures, Figure figure, double value) {
    if (figures->counts[figure] < MOST_REPORTED)
        figures->values[figure][figures->counts[figure]++] = value;
}

static void add_detector(Figures *figures, const OpticalSystem *optics, size_t index) {
    DetectorTally tally = {0};
    detector_collect(optics, index, DETECTOR_FULL_RAYS, &tally);
    const DetectorReading reading = detector_read(optics, index, &tally);
    add_figure(figures, POWER, reading.power);
    add_figure(figures, CENTER, tally.count > 0 ? reading.center : (double)NAN);
    add_figure(figures, WIDTH, tally.count > 0 ? reading.width : (double)NAN);
    add_figure(figures, ANGLE, tally.count > 0 ? reading.angle : (double)NAN);
}

void lab_report_instruments(Report *report, const Workbench *workbench) {
    static const char *const KEYS[FIGURE_COUNT] = {"focal_lengths",   "least_deviations", "ruler_lengths",
                                                   "detector_powers", "detector_centers", "detector_widths",
                                                   "detector_angles"};
    const Setup *setup = &workbench->setup;
    Figures figures = {0};
    for (size_t i = 0; i < setup->optics.count; i++) {
        const OpticKind kind = setup->optics.items[i].kind;
        const Foci foci =
            figures.counts[FOCAL_LENGTH] < MOST_REPORTED ? foci_of(setup, &workbench->optics, i) : (Foci){0};
        if (foci.count > 0 || kind == OPTIC_LENS)
            add_figure(&figures, FOCAL_LENGTH, foci.count > 0 ? foci.focal_length : (double)NAN);
        else if (kind == OPTIC_PRISM && figures.counts[LEAST_DEVIATION] < MOST_REPORTED)
            add_figure(&figures, LEAST_DEVIATION, prism_least_deviation(setup, &workbench->optics, i));
        else if (kind == OPTIC_RULER)
            add_figure(&figures, RULER_LENGTH, optic_get(&setup->optics.items[i], FIELD_LENGTH));
        else if (kind == OPTIC_DETECTOR && figures.counts[POWER] < MOST_REPORTED)
            add_detector(&figures, &workbench->optics, i);
    }
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        report_numbers(report, KEYS[figure], figures.values[figure], figures.counts[figure]);
}

bool lab_report_write_csv(const Options *options, Error *error) {
    static const FileKind CSV_FILE = {"a detector's table", "detector,"};
    LoadRequest request = options->settings.load;
    request.name = options->scene;
    request.kernel = NULL;
    Document *document = overwrite_check_kind(options->output, &CSV_FILE, error) ? document_load(request, error) : NULL;
    const Workbench *workbench = document ? document->workbench : NULL;
    if (document && !workbench)
        error_format(error, "%s: only a scene of the optics lab has detectors to save as CSV", options->scene);
    char *text = workbench ? detectors_csv(&workbench->setup, &workbench->optics, error) : NULL;
    OutputFile file;
    const bool ok = text && output_open(&file, options->output, error) &&
                    output_close(&file, file_write(file.fd, text, strlen(text), error), error);
    free(text);
    document_free(document);
    return ok;
}
