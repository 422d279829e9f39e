/* COLLADA 1.4 and 1.5, with the extensions of two graphics courses (Berkeley CS184, CMU 15-462). Shared by its files:
 * collada.c walks the scene, and the others make a geometry or a material when it is first used. */
#pragma once

#include "import/model.h"
#include "import/xml_tree.h"

enum { COLLADA_MAX_STEPS = 1 << 26 }; /* elements and materials visited, with instances written out */

#define NO_UV_SET SIZE_MAX

typedef struct ColladaShape {
    Object object;
    size_t second_uv_set; /* the `set` of the input that its second coordinates come from, or NO_UV_SET */
} ColladaShape;

/* An <instance_material>, which says what set of coordinates each texture goes by. */
typedef struct MaterialBinding {
    const Element *element; /* may be NULL */
    size_t second_uv_set;   /* as its mesh has it */
} MaterialBinding;

typedef struct Collada {
    Model *model;
    XmlTree tree;
    Arena arena;
    Lookup ids;
    uint32_t *namesakes; /* for each element, the next with its id */
    const char **names;  /* for each element, once collada_name has kept it */
    uint32_t *made;      /* for each element, one more than the index of what was made of it; else 0 */
    ARRAY_OF(ColladaShape) shapes;
    const Element *culprit; /* of the error */
    size_t steps;
} Collada;

static inline uint32_t *collada_made(const Collada *collada, const Element *element) {
    return &collada->made[element - collada->tree.elements.items];
}

/* By id, with or without a '#' before it. NULL unless it is there and of that kind. */
const Element *collada_find(const Collada *collada, Span id, const char *kind);

static inline const Element *collada_follow(const Collada *collada, const Element *from, const char *attribute,
                                            const char *kind) {
    return collada_find(collada, span_of(element_attribute(from, attribute)), kind);
}

/* Places the error at that element, unless one inside it has been named. Returns false. */
bool collada_fail_at(Collada *collada, const Element *element);

bool collada_take_steps(Collada *collada, size_t count);

/* Its name or its id, which lasts as long as the scene; NULL without either. */
const char *collada_name(Collada *collada, const Element *element);

/* Up to `most` finite numbers of its text. Returns how many. */
size_t collada_numbers(const Element *element, size_t most, double *numbers_out);

/* From an element's own text, or from the <color> or <float> in it. */
Rgb collada_color(const Element *element, Rgb otherwise);
float collada_float(const Element *element, float otherwise);

/* The second name of each submesh is the symbol to which an instance binds a material. */
bool collada_geometry(Collada *collada, const Element *geometry, size_t second_uv_set, Object *object_out);

/* Whether the geometry has that set of texture coordinates, after its first. */
bool collada_has_later_uv_set(const Element *geometry, size_t set);

/* The set that the binding gives to a <texture>, or NO_UV_SET. */
size_t collada_bound_uv_set(const Element *binding, const Element *texture);

bool collada_material(Collada *collada, const Element *material, MaterialBinding binding, uint32_t *index_out);

/* Keeps spheres round, and drops an area light that a mesh shows as well. */
bool collada_fix_up(Model *model);
