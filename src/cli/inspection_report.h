/* What `raytty info` has to say of distances and picked points, and what `render` says in place of a legend. */
#pragma once

#include "cli/options.h"
#include "cli/report.h"

/* For picks, the document must be traced. */
void inspection_report(Report *report, Document *document, const Options *options);

/* On standard error, if the colours stand for a range of values. */
void inspection_print_legend(const Document *document);
