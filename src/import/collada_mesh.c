/* A <geometry>: arrays of numbers, and primitives whose corners hold an index into each. */
#include <stdlib.h>

#include "import/builder.h"
#include "import/collada.h"
#include "import/fields.h"

enum { MOST_INPUTS = 64 };

typedef enum Semantic { POSITION, NORMAL, TEXCOORD, COLOR, SECOND_TEXCOORD, SEMANTIC_COUNT } Semantic;

typedef struct DataSource {
    const double *numbers;
    size_t count, stride;
} DataSource;

typedef struct Input {
    DataSource source; /* without numbers if the primitive has no such input */
    size_t offset;     /* among a corner's indices */
} Input;

typedef struct Geometry {
    Collada *collada;
    Error *error;
    Builder builder;
    Arena arena;
    ARRAY_OF(DataSource) sources;
    Lookup source_ids;
    const double *positions; /* those that the builder has */
    Input inputs[SEMANTIC_COUNT];
    size_t second_uv_set;
    size_t index_count; /* for each corner */
} Geometry;

static size_t count_of(const Element *element, const char *attribute, size_t otherwise) {
    const char *text = element_attribute(element, attribute);
    return *text ? (size_t)strtoull(text, NULL, 10) : otherwise;
}

static bool read_source(Geometry *geometry, const Element *element, DataSource *source_out) {
    const Element *array = element_child(element, "float_array");
    const Element *accessor = element_within(element, "accessor");
    if (!array)
        return FAIL(geometry->error, "the source has no <float_array>");
    const size_t room = strlen(array->text) / 2 + 1;
    const size_t stated = count_of(array, "count", 0);
    double *numbers = ARENA_ARRAY(&geometry->arena, double, room);
    if (!numbers)
        return FAIL_MEMORY(geometry->error);
    size_t count = 0;
    for (Fields fields = fields_of(array->text); count < room && fields_more(&fields); count++)
        if (!fields_number(&fields, &numbers[count], geometry->error))
            return false;
    if (count < stated)
        return FAIL(geometry->error, "the array should have %zu numbers, but has %zu", stated, count);
    const size_t skipped = min_size(count_of(accessor, "offset", 0), count);
    const size_t stride = max_size(count_of(accessor, "stride", accessor ? 1 : 3), 1);
    *source_out = (DataSource){numbers + skipped, (count - skipped) / stride, stride};
    return true;
}

static bool find_source(Geometry *geometry, const Element *input, DataSource *source_out) {
    const Span id = span_of(element_attribute(input, "source"));
    const uint32_t known = lookup_find(&geometry->source_ids, id);
    if (known < geometry->sources.count) {
        *source_out = geometry->sources.items[known];
        return true;
    }
    const Element *element = collada_find(geometry->collada, id, "source");
    if (!element)
        return FAIL(geometry->error, "the source '%.*s' is not in the file", SPAN_ARGS(id));
    if (!read_source(geometry, element, source_out))
        return collada_fail_at(geometry->collada, element);
    return (lookup_add(&geometry->source_ids, id, (uint32_t)geometry->sources.count) &&
            ARRAY_PUSH(geometry->sources, *source_out)) ||
           FAIL_MEMORY(geometry->error);
}

static bool is_uv_input(const Element *element) {
    return element_is(element, "input") && span_is(span_of(element_attribute(element, "semantic")), "TEXCOORD");
}

bool collada_has_later_uv_set(const Element *geometry, size_t set) {
    const Element *first = NULL;
    for (const Element *input = geometry; input < geometry + geometry->size; input++) {
        first = !first && is_uv_input(input) ? input : first;
        if (is_uv_input(input) && count_of(input, "set", 0) == set)
            return input != first;
    }
    return false;
}

/* Of several sets of texture coordinates or colours, the first counts, and the one that a texture is bound to. */
static bool take_input(Geometry *geometry, const Element *input, size_t offset) {
    static const char *const NAMES[] = {"POSITION", "NORMAL", "TEXCOORD", "COLOR", "TEXCOORD"};
    for (Semantic semantic = 0; semantic < SEMANTIC_COUNT; semantic++) {
        Input *taken = &geometry->inputs[semantic];
        if (taken->source.numbers || !span_is(span_of(element_attribute(input, "semantic")), NAMES[semantic]) ||
            (semantic == SECOND_TEXCOORD && count_of(input, "set", 0) != geometry->second_uv_set))
            continue;
        taken->offset = offset;
        if (!find_source(geometry, input, &taken->source))
            return collada_fail_at(geometry->collada, input);
        if (taken->source.stride < (is_uv_input(input) ? 2 : 3))
            return FAIL(geometry->error, "%s has only %zu numbers for each vertex", NAMES[semantic],
                        taken->source.stride);
        if (semantic != POSITION && taken->source.count == 0)
            taken->source.numbers = NULL;
    }
    return true;
}

static bool take_vertices(Geometry *geometry, const Element *vertices, size_t offset) {
    FOR_CHILDREN (input, vertices, "input")
        if (!take_input(geometry, input, offset))
            return false;
    const DataSource *positions = &geometry->inputs[POSITION].source;
    if (!positions->numbers || positions->numbers == geometry->positions)
        return positions->numbers || FAIL(geometry->error, "there are no <vertices> with positions");
    if (geometry->positions)
        return FAIL(geometry->error, "the mesh has more than one set of positions");
    geometry->positions = positions->numbers;
    for (size_t i = 0; i < positions->count; i++)
        if (!builder_vertex(&geometry->builder, positions->numbers + i * positions->stride))
            return false;
    return true;
}

static bool take_inputs(Geometry *geometry, const Element *mesh, const Element *primitive) {
    memset(geometry->inputs, 0, sizeof geometry->inputs);
    geometry->index_count = 1;
    size_t vertex_offset = 0;
    FOR_CHILDREN (input, primitive, "input") {
        const size_t offset = count_of(input, "offset", 0);
        if (offset >= MOST_INPUTS)
            return FAIL(geometry->error, "an input's offset is past the limit of %d", MOST_INPUTS);
        geometry->index_count = max_size(geometry->index_count, offset + 1);
        vertex_offset = span_is(span_of(element_attribute(input, "semantic")), "VERTEX") ? offset : vertex_offset;
        if (!take_input(geometry, input, offset))
            return false;
    }
    if (!take_vertices(geometry, element_child(mesh, "vertices"), vertex_offset))
        return false;
    geometry->builder.has_normals |= geometry->inputs[NORMAL].source.numbers != NULL;
    geometry->builder.has_uvs |= geometry->inputs[TEXCOORD].source.numbers != NULL;
    geometry->builder.has_second_uvs |= geometry->inputs[SECOND_TEXCOORD].source.numbers != NULL;
    geometry->builder.has_colors |= geometry->inputs[COLOR].source.numbers != NULL;
    return true;
}

static bool read_corner(Geometry *geometry, Fields *fields, Corner *corner_out) {
    double indices[MOST_INPUTS];
    for (size_t i = 0; i < geometry->index_count; i++)
        if (!(fields_more(fields) || FAIL(geometry->error, "<p> ends before its faces do")) ||
            !fields_number(fields, &indices[i], geometry->error))
            return false;
    *corner_out = (Corner){0};
    for (Semantic semantic = 0; semantic < SEMANTIC_COUNT; semantic++) {
        const DataSource *source = &geometry->inputs[semantic].source;
        const double index = indices[geometry->inputs[semantic].offset];
        if (!source->numbers || (index == -1 && semantic != POSITION)) /* as some exporters mark what is missing */
            continue;
        if (!is_index(index, source->count))
            return FAIL(geometry->error, "a face uses index %.15g, but its source has %zu, counted from 0", index,
                        source->count);
        const double *numbers = source->numbers + (size_t)index * source->stride;
        if (semantic == POSITION)
            corner_out->vertex = (uint32_t)index;
        else if (semantic == NORMAL)
            corner_out->normal = normal_pack(vec3_of_numbers(numbers));
        else if (semantic == TEXCOORD)
            corner_out->uv = vec2_of_numbers(numbers);
        else if (semantic == SECOND_TEXCOORD)
            corner_out->second_uv = vec2_of_numbers(numbers);
        else
            corner_out->paint = vertex_color_of_numbers(numbers, 1);
    }
    return true;
}

/* With SIZE_MAX for the number of corners, it takes all that are left. */
static bool read_face(Geometry *geometry, Fields *fields, size_t corners) {
    Corner corner;
    for (size_t i = 0; i < corners && (corners != SIZE_MAX || fields_more(fields)); i++)
        if (!read_corner(geometry, fields, &corner) || !builder_corner(&geometry->builder, corner))
            return false;
    return builder_face(&geometry->builder);
}

static bool read_strip(Geometry *geometry, Fields *fields, bool is_fan) {
    Builder *builder = &geometry->builder;
    Corner last[3];
    for (size_t i = 0; fields_more(fields); i++) {
        if (!read_corner(geometry, fields, &last[min_size(i, 2)]))
            return false;
        if (i < 2)
            continue;
        if (!builder_corner(builder, last[0]) || !builder_corner(builder, last[1]) ||
            !builder_corner(builder, last[2]) || !builder_face(builder))
            return false;
        last[is_fan ? 1 : i % 2] = last[2];
    }
    return true;
}

static bool read_list(Geometry *geometry, const Element *primitive, const Element *list, size_t *faces) {
    Fields fields = fields_of(list->text);
    if (element_is(primitive, "tristrips") || element_is(primitive, "trifans"))
        return ++*faces, read_strip(geometry, &fields, element_is(primitive, "trifans"));
    if (element_is(primitive, "polygons"))
        return ++*faces, read_face(geometry, &fields, SIZE_MAX);
    const Element *sizes = element_is(primitive, "polylist") ? element_child(primitive, "vcount") : NULL;
    for (Fields counts = fields_of(sizes ? sizes->text : ""); fields_more(sizes ? &counts : &fields); ++*faces) {
        double corners = 3;
        if (sizes && !fields_number(&counts, &corners, geometry->error))
            return false;
        if (!is_index(corners, UINT32_MAX))
            return FAIL(geometry->error, "expected the number of a face's corners, found %.15g", corners);
        if (!read_face(geometry, &fields, (size_t)corners))
            return false;
    }
    return true;
}

static bool read_primitive(Geometry *geometry, const Element *mesh, const Element *primitive, const char *name) {
    Model *model = geometry->collada->model;
    const char *symbol = model_keep_name(model, span_of(element_attribute(primitive, "material")));
    if (!take_inputs(geometry, mesh, primitive) || !builder_submesh(&geometry->builder, (Submesh){0, {name, symbol}}))
        return false;
    size_t faces = 0;
    FOR_CHILDREN (child, primitive, NULL) {
        const Element *list = element_is(child, "ph") ? element_child(child, "p") : child;
        if (list != child)
            model_warn(model, "the holes in its polygons are filled");
        if (element_is(list, "p") && !read_list(geometry, primitive, list, &faces))
            return collada_fail_at(geometry->collada, list);
    }
    return faces >= count_of(primitive, "count", 0) || FAIL(geometry->error, "<%s> should have %zu faces, but has %zu",
                                                            primitive->name, count_of(primitive, "count", 0), faces);
}

static bool read_mesh(Geometry *geometry, const Element *element, Object *object_out) {
    Model *model = geometry->collada->model;
    const Element *mesh = element_child(element, "mesh");
    if (!mesh)
        model_warn(model, "splines and other geometry that is not a mesh are not drawn");
    bool has_primitives = false;
    FOR_CHILDREN (child, mesh, NULL) {
        const bool is_lines = element_is(child, "lines") || element_is(child, "linestrips");
        const bool is_faces = element_is(child, "triangles") || element_is(child, "polylist") ||
                              element_is(child, "polygons") || element_is(child, "tristrips") ||
                              element_is(child, "trifans");
        has_primitives |= is_lines || is_faces;
        if (is_lines)
            model_warn(model, "lines are not drawn");
        if (is_faces && element_within(child, "p") &&
            !read_primitive(geometry, mesh, child, collada_name(geometry->collada, element)))
            return collada_fail_at(geometry->collada, child);
    }
    if (has_primitives && geometry->builder.mesh.triangles.count == 0)
        geometry->builder.mesh.positions.count = 0; /* it is not meant as a cloud */
    return (has_primitives || !element_child(mesh, "vertices") ||
            take_vertices(geometry, element_child(mesh, "vertices"), 0)) &&
           builder_close(&geometry->builder, object_out);
}

bool collada_geometry(Collada *collada, const Element *element, size_t second_uv_set, Object *object_out) {
    static const Submesh WHOLE = {0};
    uint32_t *made = collada_made(collada, element);
    const ColladaShape *known = *made ? &collada->shapes.items[*made - 1] : NULL;
    if (known && (second_uv_set == NO_UV_SET || second_uv_set == known->second_uv_set)) {
        *object_out = known->object;
        return true;
    }
    if (known && !collada_take_steps(collada, element[element->size - 1].stored_at - element->stored_at))
        return false;
    const Element *sphere = element_child(element, "mesh") ? NULL : element_within(element, "sphere");
    const Vec3 radii = vec3_splat(collada_float(element_child(sphere, "radius"), 1));
    *object_out = (Object){.shape = SHAPE_SPHERE,
                           .placement = affine_scaling(radii, vec3_splat(0)),
                           .submeshes = &WHOLE,
                           .submesh_count = 1};
    Geometry geometry = {.collada = collada,
                         .error = collada->model->error,
                         .builder.model = collada->model,
                         .second_uv_set = second_uv_set};
    const bool ok =
        (sphere || read_mesh(&geometry, element, object_out)) &&
        (ARRAY_PUSH(collada->shapes, (ColladaShape){*object_out, second_uv_set}) || FAIL_MEMORY(geometry.error));
    *made = (uint32_t)collada->shapes.count;
    builder_free(&geometry.builder);
    arena_free(&geometry.arena);
    lookup_free(&geometry.source_ids);
    free(geometry.sources.items);
    return ok || collada_fail_at(collada, element);
}
