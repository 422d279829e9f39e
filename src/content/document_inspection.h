/* The steps of loading and rearranging a document that its inspection adds. For document.c. */
#pragma once

#include "content/document.h"

/* Once it is read. This lists its parts, and hides those that are asked for. */
bool document_begin_inspection(Document *document, const LoadRequest *request, Error *error);

/* Measures the distance from it to the other and, with `both_ways`, back again, which also gives the other its frame.
 */
bool document_compare(Document *document, Document *other, bool both_ways, ImportSettings settings, Error *error);

/* Once a model is arranged, and before its world is made or refreshed. */
bool document_prepare_inspection(Document *document, const Arrangement *arrangement, ImportSettings settings,
                                 Error *error);
