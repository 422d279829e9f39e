/* Cuts a model open with a plane across one of its file's axes, and caps the cut where it passes through a solid. */
#pragma once

#include "accel/section_plane.h"
#include "content/inspect/inspected_model.h"
#include "geometry/cross_section.h"
#include "scene/paint.h"

/* Zeroed, it cuts nothing. */
typedef struct Section {
    bool is_on;
    bool hides_below; /* and not above */
    int axis;
    double offset;
} Section;

/* A zeroed one is ready for section_add_cap. */
typedef struct SectionCut {
    Paint cap_paint;
    InspectedModel *model;
    Section section;
    bool has_cap; /* the scene has an object for it, and these are valid: */
    uint32_t cap_material, cap_object;
    SectionPlane plane;
    Kernel kernel;
    CrossSection contours;
    ARRAY_OF(bool) left_out;   /* for each face of the analysis; empty while it is out of date */
    ARRAY_OF(uint32_t) solids; /* the objects other than meshes that the plane may pass through */
} SectionCut;

/* Appends the cap to the scene unless it is there, so the world must be refreshed after it. False if memory ran out. */
bool section_add_cap(SectionCut *cut, InspectedModel *model);

/* The model must have its cap, its analysis and its world, which nothing may be tracing. It rebuilds no tree. False if
 * memory ran out, which leaves the cut without caps. */
bool section_move(SectionCut *cut, Section section);

/* The same, after a change in which parts are shown. */
bool section_follow_parts(SectionCut *cut, Section section);

void section_free(SectionCut *cut);
