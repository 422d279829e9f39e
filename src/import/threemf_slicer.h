/* Slicers store more than the model in a 3MF file's meshes: volumes that change the print settings inside them, or that
 * block or force supports. Only a file of the slicer's own tells them apart. PrusaSlicer names runs of an object's
 * triangles, and Bambu Studio and OrcaSlicer name its components. */
#pragma once

#include "import/model.h"
#include "import/package.h"

typedef struct SlicerVolume {
    bool is_component, is_printed;
    size_t first, last; /* of its triangles or, for a component, both its object's id */
} SlicerVolume;

/* One object's volumes, in order. */
typedef struct SlicerObject {
    const SlicerVolume *volumes;
    size_t count;
} SlicerObject;

/* Zeroed, it says that everything is printed. */
typedef struct SlicerVolumes {
    Arena arena;
    ARRAY_OF(SlicerVolume) all;
    ARRAY_OF(size_t) starts; /* of each object's run of them */
    Lookup object_ids;
} SlicerVolumes;

/* Warns of the kinds of volume that are left out. Free it even if this fails. */
bool slicer_volumes_read(SlicerVolumes *volumes, Package *package, Model *model);
void slicer_volumes_free(SlicerVolumes *volumes);

SlicerObject slicer_object(const SlicerVolumes *volumes, const char *id);

/* Ask for each triangle in turn: it drops the volumes that have been passed. */
bool slicer_prints_triangle(SlicerObject *object, size_t index);

bool slicer_prints_component(const SlicerObject *object, size_t index, const char *id);
