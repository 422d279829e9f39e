/* Wavefront's material libraries. Any fault in one is a warning. */
#pragma once

#include "import/model.h"

/* What the file says of a material. A number that it leaves out is NaN. */
typedef struct MtlEntry {
    const char *name, *from;
    Rgb diffuse, specular, emit, filter;
    float exponent, index, dissolve, transparency, illumination, metal, roughness;
    const char *diffuse_map, *emit_map, *mask; /* with their options */
    bool has_other_maps;
    uint32_t material; /* MATERIAL_UNSET until a face uses it */
} MtlEntry;

typedef struct MtlLibrary {
    ARRAY_OF(MtlEntry) entries;
    Lookup by_name, by_name_in_any_case, files;
    bool is_incomplete; /* a file of it is missing, which has been said */
} MtlLibrary;

/* Reads the file or files that an `mtllib` line names. False only if memory ran out. */
bool mtl_load(Model *model, MtlLibrary *library, Span names);

/* Gives the material's index in the scene, or MATERIAL_UNSET if there is none of that name. */
bool mtl_material(Model *model, MtlLibrary *library, Span name, uint32_t *material_out);

void mtl_free(MtlLibrary *library);

/* Exporters disagree on what the statements mean. This reading gives the usual files their intended look. */
Material mtl_interpret(Model *model, const MtlEntry *entry);
