/* What the commands say of a 2D scene's instruments. */
#pragma once

#include "cli/options.h"
#include "cli/report.h"

/* For `info`: each list is in the order of the file. */
void lab_report_instruments(Report *report, const Workbench *workbench);

/* `render -o FILE.csv`. */
bool lab_report_write_csv(const Options *options, Error *error);
