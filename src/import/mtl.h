/* Wavefront's material libraries. Any fault in one is a warning. */
#pragma once

#include "import/model.h"

typedef enum MtlMap {
    MTL_DIFFUSE_MAP,
    MTL_AMBIENT_MAP,
    MTL_SPECULAR_MAP,
    MTL_EMIT_MAP,
    MTL_MASK,
    MTL_NORMAL_MAP,
    MTL_BUMP_MAP,
    MTL_ROUGHNESS_MAP,
    MTL_METAL_MAP,
    MTL_SHEEN_MAP,
    MTL_OCCLUSION_MAP,
    MTL_MAP_COUNT
} MtlMap;

/* What the file says of a material. A number that it leaves out is NaN, but for the sheen and the clear coat. */
typedef struct MtlEntry {
    const char *name, *from;
    Rgb diffuse, specular, emit, filter;
    float exponent, index, dissolve, transparency, illumination, metal, roughness;
    Rgb sheen;
    Clearcoat clearcoat;
    const char *maps[MTL_MAP_COUNT]; /* with their options */
    const char *other_map;           /* the statement of one that is not shown */
    uint32_t material;               /* MATERIAL_UNSET until a face uses it */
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
