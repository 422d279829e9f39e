#include "import/wire_read.h"

#include <stdlib.h>

#include "import/builder.h"
#include "import/maps.h"

typedef struct Wire {
    Stream *stream;
    Model *model;
    Arena arena;
    Builder builder;
    ARRAY_OF(FileData) images;
    ARRAY_OF(uint32_t) materials;
    ARRAY_OF(Object) meshes;
} Wire;

static bool take(Wire *wire, void *record_out, size_t size) {
    const char *bytes = stream_take(wire->stream, size);
    if (bytes)
        memcpy(record_out, bytes, size);
    return bytes;
}

#define TAKE(wire, record) take(wire, &(record), sizeof(record))
#define TEXT_OF(array) ((Span){array, strnlen(array, sizeof(array))})

static bool is_among(const Wire *wire, uint32_t index, size_t count, const char *kind) {
    return index < count ||
           FAIL(wire->model->error, "it uses %s %u, but there are %zu, counted from 0", kind, index, count);
}

static bool read_text(Wire *wire, WireKind kind) {
    WireText record;
    if (!TAKE(wire, record))
        return false;
    record.text[sizeof record.text - 1] = 0;
    if (kind == WIRE_WARNING)
        model_warn(wire->model, "%s", record.text);
    return kind == WIRE_WARNING || FAIL(wire->model->error, "%s", record.text);
}

static bool read_image(Wire *wire) {
    uint32_t size = 0;
    if (!TAKE(wire, size))
        return false;
    if (size > IMAGE_MAX_FILE_BYTES)
        return FAIL(wire->model->error, "an image is larger than the limit of %d bytes", IMAGE_MAX_FILE_BYTES);
    char *bytes = ARENA_ARRAY(&wire->arena, char, (size_t)size + 1);
    return ((bytes && ARRAY_PUSH(wire->images, (FileData){bytes, size})) || FAIL_MEMORY(wire->model->error)) &&
           take(wire, bytes, size);
}

static Texture *texture_of(Wire *wire, const WireMap *map, MapUse use) {
    MapSource source = {TEXT_OF(map->file), wire->model->path, .use = use};
    if (map->image < wire->images.count)
        source.bytes = wire->images.items[map->image];
    Texture *texture = maps_texture(wire->model, source);
    for (int axis = 0; texture && axis < 2; axis++)
        texture->wraps[axis] = map->wraps[axis] <= WRAP_MIRROR ? (Wrap)map->wraps[axis] : WRAP_REPEAT;
    return texture;
}

static bool read_material(Wire *wire) {
    WireMaterial record;
    if (!TAKE(wire, record))
        return false;
    Material material = model_plain_material();
    material.name = model_keep_name(wire->model, TEXT_OF(record.name));
    material.color = color_of_numbers(record.color, 1);
    material.emit = color_of_numbers(record.emit, 1e9);
    material.shininess = clamp_f(record.shininess, 1, 1e4F);
    material.opacity = saturate(record.opacity);
    material.specular = model_highlight(color_of_numbers(record.specular, 1), material.shininess);
    maps_cover(wire->model, &material,
               texture_of(wire, &record.color_map, record.flags & WIRE_CUTOUT ? MAP_USE_CUTOUT : MAP_USE_COLOR));
    material.maps[MAP_NORMAL] = texture_of(wire, &record.normal_map, MAP_USE_NUMBERS);
    material.maps[MAP_EMIT] = texture_of(wire, &record.emit_map, MAP_USE_COLOR);
    if (*record.emit_map.file && !material.maps[MAP_EMIT])
        material.emit = rgb_grey(0);
    uint32_t index = MATERIAL_UNSET;
    return (record.flags & WIRE_PLAIN || model_add_material(wire->model, material, &index)) &&
           (ARRAY_PUSH(wire->materials, index) || FAIL_MEMORY(wire->model->error));
}

#define NUMBERS_OF(v) ((double[]){(double)(v).x, (double)(v).y, (double)(v).z})

static bool read_vertex(Wire *wire, uint32_t flags) {
    Builder *builder = &wire->builder;
    WireVertex vertex;
    return TAKE(wire, vertex) && builder_vertex(builder, NUMBERS_OF(vertex.position)) &&
           (!(flags & WIRE_NORMALS) || builder_vertex_normal(builder, NUMBERS_OF(vertex.normal))) &&
           (!(flags & WIRE_COLORS) || builder_vertex_color(builder, NUMBERS_OF(vertex.color), 1)) &&
           (!(flags & WIRE_UVS) || builder_vertex_uv(builder, (double[]){(double)vertex.uv.x, (double)vertex.uv.y}));
}

static bool read_face(Wire *wire) {
    uint32_t corners = 0;
    if (!TAKE(wire, corners))
        return false;
    for (uint32_t i = 0; i < corners; i++) {
        Corner corner = {0};
        if (!TAKE(wire, corner.vertex) ||
            !is_among(wire, corner.vertex, wire->builder.mesh.positions.count, "vertex") ||
            !builder_corner(&wire->builder, corner))
            return false;
    }
    return builder_face(&wire->builder);
}

static bool read_mesh(Wire *wire) {
    Builder *builder = &wire->builder;
    WireMesh record;
    builder_free(builder);
    bool ok = TAKE(wire, record) && is_among(wire, record.material, wire->materials.count, "material") &&
              builder_expect(builder, record.vertex_count, record.face_count) &&
              builder_submesh(builder, (Submesh){wire->materials.items[record.material],
                                                 {model_keep_name(wire->model, TEXT_OF(record.name))}});
    for (uint32_t i = 0; ok && i < record.vertex_count; i++)
        ok = read_vertex(wire, record.flags);
    for (uint32_t i = 0; ok && i < record.face_count; i++)
        ok = read_face(wire) ||
             FAIL(wire->model->error, "mesh %zu, face %u: %s", wire->meshes.count, i, wire->model->error->message);
    Object object;
    return ok && builder_close(builder, &object) &&
           (ARRAY_PUSH(wire->meshes, object) || FAIL_MEMORY(wire->model->error));
}

static bool is_finite(Vec3 v) {
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z) < 1e18F;
}

static bool read_keys(Wire *wire, size_t count, Group *group) {
    Arena *arena = &wire->model->scene->arena;
    Keyframe *keys = count <= WIRE_MAX_KEYS ? ARENA_ARRAY(arena, Keyframe, count) : NULL;
    Motion *motion = ARENA_ARRAY(arena, Motion, 1);
    if (!keys || !motion)
        return FAIL(wire->model->error, "a node has more keyframes than the limit of %d, or than memory holds",
                    WIRE_MAX_KEYS);
    for (Keyframe *key = keys; key != END_OF(keys, count); key++) {
        if (!TAKE(wire, *key))
            return false;
        if (!is_finite(key->values[0]) || !is_finite(key->values[1]) || !is_finite(key->values[2]) ||
            !(fabsf(key->time_s) < 1e9F) || (key > keys && key->time_s <= key[-1].time_s))
            return FAIL(wire->model->error, "a node's keyframes are out of order, or are not numbers");
    }
    motion->track = (Track){keys, count, .loops = true, .is_straight = true};
    group->motion = motion;
    group->placement = affine_identity();
    return true;
}

static bool read_node(Wire *wire) {
    Contents *contents = &wire->model->contents;
    WireNode record;
    if (!TAKE(wire, record) || !is_among(wire, record.parent, contents->groups.count, "node"))
        return false;
    const Affine *map = &record.placement;
    if (!is_finite(map->x) || !is_finite(map->y) || !is_finite(map->z) || !is_finite(map->origin))
        return FAIL(wire->model->error, "the matrix of the node '%.*s' is not made of numbers",
                    SPAN_ARGS(TEXT_OF(record.name)));
    Group group = {record.parent, *map, .name = model_keep_name(wire->model, TEXT_OF(record.name))};
    return (record.key_count == 0 || read_keys(wire, record.key_count, &group)) &&
           contents_add_group(contents, group, wire->model->error);
}

static bool read_object(Wire *wire) {
    Contents *contents = &wire->model->contents;
    WireObject record;
    if (!TAKE(wire, record) || !is_among(wire, record.node, contents->groups.count, "node") ||
        !is_among(wire, record.mesh, wire->meshes.count, "mesh"))
        return false;
    Object object = wire->meshes.items[record.mesh];
    object.group = record.node;
    return contents_add_object(contents, object, wire->model->error);
}

static bool read_light(Wire *wire) {
    WireLight record;
    if (!TAKE(wire, record) || !is_among(wire, record.node, wire->model->contents.groups.count, "node"))
        return false;
    Light light = {.kind = record.kind == LIGHT_SUN || record.kind == LIGHT_SPOT ? record.kind : LIGHT_POINT,
                   .group = record.node,
                   .direction = vec3_of_numbers(NUMBERS_OF(record.direction)),
                   .color = color_of_numbers(record.color, 1e9)};
    if (light.kind == LIGHT_SPOT) {
        light.outer_angle = clamp_f(record.outer_angle, 1e-3F, PI / 2);
        light.inner_angle = clamp_f(record.inner_angle, 0, light.outer_angle);
    }
    return model_add_light(wire->model, light);
}

static bool read_end(Wire *wire) {
    Model *model = wire->model;
    WireEnd record;
    if (!TAKE(wire, record) || !is_among(wire, record.camera_node, model->contents.groups.count, "node") ||
        !is_among(wire, record.up, UP_AXIS_COUNT, "axis"))
        return false;
    model->up = (UpAxis)record.up;
    model->camera_group = record.camera_node;
    model->counts_meshes_once = record.counts_meshes_once;
    return true;
}

static bool read_record(Wire *wire, uint32_t kind) {
    switch (kind) {
    case WIRE_FAILURE:
    case WIRE_WARNING: return read_text(wire, (WireKind)kind);
    case WIRE_IMAGE: return read_image(wire);
    case WIRE_MATERIAL: return read_material(wire);
    case WIRE_MESH: return read_mesh(wire);
    case WIRE_NODE: return read_node(wire);
    case WIRE_OBJECT: return read_object(wire);
    case WIRE_LIGHT: return read_light(wire);
    case WIRE_END: return read_end(wire);
    default: return FAIL(wire->model->error, WIRE_HELPER " sent something that makes no sense");
    }
}

bool wire_read(Stream *stream, Model *model) {
    Wire wire = {stream, model, .builder.model = model};
    bool ok = true;
    for (uint32_t kind = WIRE_WARNING; ok && kind != WIRE_END;)
        ok = TAKE(&wire, kind) && read_record(&wire, kind);
    arena_free(&wire.arena);
    builder_free(&wire.builder);
    free(wire.images.items);
    free(wire.materials.items);
    free(wire.meshes.items);
    return ok;
}
