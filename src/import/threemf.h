/* 3D Manufacturing Format, with its materials and production extensions. threemf_part.c reads one part's resources as
 * they stream by; threemf.c finds the parts, and builds what they ask for. */
#pragma once

#include "import/model.h"
#include "import/package.h"
#include "import/threemf_slicer.h"
#include "import/xml.h"

/* A component of an object, or an item of the build. */
typedef struct Component {
    const char *part; /* NULL for the one that it is in */
    const char *id;
    Affine placement;
    uint32_t line;
    uint32_t target; /* among the assemblies; LOOKUP_NONE until it is first used */
} Component;

typedef struct Assembly {
    const char *part, *name;
    bool has_mesh;
    Object mesh;
    size_t first, count; /* among the components */
} Assembly;

typedef struct Threemf {
    Model *model;
    Package *package;
    Arena arena;
    Lookup parts;        /* that have been read */
    Lookup assembly_ids; /* by threemf_key */
    ARRAY_OF(Assembly) assemblies;
    ARRAY_OF(Component) components;
    SlicerVolumes volumes;
    Assembly build; /* of the root part */
} Threemf;

/* Ids count within a part. Empty if memory ran out. */
Span threemf_key(Threemf *threemf, const char *part, const char *id);

bool threemf_read_part(Threemf *threemf, const char *part);
