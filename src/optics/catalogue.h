/* The things that can be added to a set-up. */
#pragma once

#include "optics/xy.h"
#include "scene/optic.h"

typedef struct CatalogueItem {
    const char *name;
    const char *text; /* as in a scene that is 4 wide */
} CatalogueItem;

enum { CATALOGUE_SIZE = 22 };

extern const CatalogueItem CATALOGUE[CATALOGUE_SIZE];

/* Sized for a view of that width, and put at that place. */
bool catalogue_make(size_t index, Xy place, double width, Optic *optic_out, Error *error);
