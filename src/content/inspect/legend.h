/* What the colours on a model stand for. */
#pragma once

#include "base/color_map.h"
#include "content/inspect/inspected_model.h"

enum { LEGEND_MOST_CLASSES = 16 };

typedef enum Coloring {
    COLORING_NONE,
    COLORING_HEIGHT,
    COLORING_PART,
    COLORING_FIELD, /* a value that the file has for each vertex */
    COLORING_CLASS, /* such a value that names a class */
    COLORING_DISTANCE,
    COLORING_FAULTS,
} Coloring;

typedef struct ColoringName {
    char text[32];
} ColoringName;

typedef struct Legend {
    Coloring coloring;
    ColoringName name;
    ColorMap map;
    double ends[2];     /* the values at the two ends of the map */
    bool is_clipped[2]; /* some values lie beyond that end */
    double resolution;  /* digits finer than this mean nothing */
    int classes[LEGEND_MOST_CLASSES];
    size_t class_count;
} Legend;

/* By FaultKind. */
extern const Rgb FAULT_COLORS[FAULT_KIND_COUNT];

/* An empty name means the distance if there is a comparison, and else none. The error lists the names that there are.
 */
bool legend_choose(Legend *legend, const InspectedModel *model, const char *name, Error *error);

/* The name after the present one, among those that the model has. */
ColoringName legend_next_name(const Legend *legend, const InspectedModel *model);

/* NULL if the mesh has none of that name, in any letter case. */
const ScalarField *mesh_field_named(const Mesh *mesh, const char *name);
