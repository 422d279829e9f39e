/* All that changes how a document is shown for the sake of a question about it: hidden parts, a section, and colours
 * that stand for values. Change it only while nothing traces the document. */
#pragma once

#include "content/inspect/painter.h"
#include "content/inspect/section.h"
#include "content/inspect/visibility.h"

typedef struct Inspection {
    InspectedModel model;
    Painter painter;
    SectionCut cut;
    Visibility visibility;
} Inspection;

/* Names of parts, in which a star stands for anything. */
typedef struct PartPatterns {
    const char *texts[256];
    size_t count;
} PartPatterns;

/* What is settled when a document is loaded. The strings must outlast it. */
typedef struct InspectionRequest {
    const char *against; /* the model to compare it with; may be NULL */
    PartPatterns only, hide;
} InspectionRequest;

/* What can be changed afterwards. */
typedef struct InspectionChoices {
    ColoringName color_by;
    Section section;
} InspectionChoices;

/* Changes the scene for those choices, before its world is made or refreshed. Paint goes on the first
 * `material_count` materials. This is where the slow work is done, the first time that it is needed. */
bool inspection_prepare(Inspection *inspection, const InspectionChoices *choices, bool paints_faults,
                        size_t material_count, Pool *pool, Progress *progress, Error *error);

InspectionChoices inspection_choices(const Inspection *inspection);

/* Takes the section out of the world, as it must be before that is refreshed. */
void inspection_detach(Inspection *inspection);

/* Brings the world in line with the parts and the section, after a refresh or a change of parts. False if memory ran
 * out. */
bool inspection_apply(Inspection *inspection, Section section, Pool *pool);

/* Hides and isolates the parts that have the same names in another model. Then apply it. */
void inspection_copy_parts(Inspection *inspection, const Inspection *from);

/* Whether what is shown differs from the scene, so that light which was baked for that would be wrong. */
bool inspection_alters_scene(const Inspection *inspection);

void inspection_free(Inspection *inspection);
