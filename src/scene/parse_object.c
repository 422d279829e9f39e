/* Shapes and `mesh` blocks. Each shape becomes a unit shape and the map that puts it in place. */
#include <string.h>

#include "scene/parser.h"

/* As shares of a shape's size. Floats cannot resolve finer ones. */
static const float FINEST_DETAIL = 1e-5F;
static const float FINEST_TUBE = 1e-3F;

static Object make_sphere(Reader *reader, const Block *block) {
    (void)reader;
    return (Object){.shape = SHAPE_SPHERE,
                    .placement = affine_scaling(vec3_splat(block_number(block, WORD_RADIUS, 1)),
                                                block_vector(block, WORD_CENTER, vec3_splat(0)))};
}

static Affine frame_about(Vec3 axis, float radius, Vec3 origin) {
    const Vec3 unit = vec3_normalize(axis);
    const Vec3 across = vec3_scale(vec3_perpendicular(unit), radius);
    return (Affine){across, axis, vec3_cross(across, unit), origin};
}

static Object make_plane(Reader *reader, const Block *block) {
    (void)reader;
    const Vec3 normal = vec3_normalize(block_vector(block, WORD_NORMAL, vec3(0, 1, 0)));
    return (Object){.shape = SHAPE_PLANE,
                    .placement = frame_about(normal, 1, block_vector(block, WORD_POINT, vec3_splat(0)))};
}

static Object make_quad(Reader *reader, const Block *block) {
    const Vec3 u = block_vector(block, WORD_U, vec3(1, 0, 0));
    const Vec3 v = block_vector(block, WORD_V, vec3(0, 1, 0));
    const Vec3 normal = vec3_cross(vec3_normalize(u), vec3_normalize(v));
    if (vec3_length(normal) < 1e-6F)
        reader_fail(reader, block_place(block, WORD_V), "expected 'u' and 'v' not to be parallel");
    return (Object){.shape = SHAPE_QUAD,
                    .placement = {u, v, vec3_normalize(normal), block_vector(block, WORD_CORNER, vec3_splat(0))}};
}

static Bounds box_of(Reader *reader, const Block *block, float reach) {
    const Bounds box = {block_vector(block, WORD_MIN, vec3_splat(-reach)),
                        block_vector(block, WORD_MAX, vec3_splat(reach))};
    const Vec3 size = bounds_size(box);
    if (min_f(size.x, min_f(size.y, size.z)) < SCENE_MIN_SIZE)
        reader_fail(reader, block_place(block, WORD_MAX), "expected 'max' to be above 'min' on every axis");
    return box;
}

static Object make_box(Reader *reader, const Block *block) {
    const Bounds box = box_of(reader, block, 1);
    const Vec3 half = vec3_scale(bounds_size(box), 0.5F);
    const float thinnest = min_f(half.x, min_f(half.y, half.z));
    const float radius = block_number(block, WORD_ROUND, 0);
    if (radius > thinnest * 1.0001F)
        reader_fail(reader, block_place(block, WORD_ROUND),
                    "expected 'round' to be at most half of the box's shortest side, which is %g", (double)thinnest);
    Object object = {.shape = SHAPE_BOX, .placement = affine_scaling(half, bounds_center(box))};
    if (radius > FINEST_DETAIL * vec3_max_abs(half)) {
        object.shape = SHAPE_ROUNDED_BOX;
        object.params.rounding = vec3_min(vec3(radius / half.x, radius / half.y, radius / half.z), vec3_splat(1));
    }
    return object;
}

/* The unit cone narrows upward, so one that widens is placed upside down. */
static Object make_tapered(Reader *reader, const Block *block, float radius, float tip) {
    const Vec3 from = block_vector(block, WORD_FROM, vec3_splat(0));
    const Vec3 half = vec3_scale(vec3_sub(block_vector(block, WORD_TO, vec3(0, 1, 0)), from), 0.5F);
    if (vec3_max_abs(half) < SCENE_MIN_SIZE)
        reader_fail(reader, block_place(block, WORD_TO), "expected 'to' to differ from 'from'");
    return (Object){.shape = tip == radius ? SHAPE_CYLINDER : SHAPE_CONE,
                    .placement =
                        frame_about(vec3_scale(half, tip > radius ? -1 : 1), max_f(radius, tip), vec3_add(from, half)),
                    .params.tip = min_f(radius, tip) / max_f(radius, tip)};
}

static Object make_cylinder(Reader *reader, const Block *block) {
    const float radius = block_number(block, WORD_RADIUS, 1);
    return make_tapered(reader, block, radius, radius);
}

static Object make_cone(Reader *reader, const Block *block) {
    const float radius = block_number(block, WORD_RADIUS_OF_CONE, 0.5F);
    const float tip = block_number(block, WORD_TIP_OF_CONE, 0);
    if (max_f(radius, tip) < SCENE_MIN_SIZE)
        reader_fail(reader, block_place(block, WORD_RADIUS_OF_CONE), "expected 'radius' or 'tip' to be above 0");
    return make_tapered(reader, block, radius, tip);
}

static Object make_torus(Reader *reader, const Block *block) {
    const float radius = block_number(block, WORD_RADIUS, 1);
    const float tube = block_number(block, WORD_TUBE, radius / 4);
    if (tube < FINEST_TUBE * radius)
        reader_fail(reader, block_place(block, WORD_TUBE), "expected a 'tube' of at least %g for this radius",
                    (double)(FINEST_TUBE * radius));
    const Vec3 axis = vec3_scale(vec3_normalize(block_vector(block, WORD_AXIS, vec3(0, 1, 0))), tube);
    return (Object){.shape = SHAPE_TORUS,
                    .placement = frame_about(axis, radius + tube, block_vector(block, WORD_CENTER, vec3_splat(0))),
                    .params.tube = tube / (radius + tube)};
}

typedef struct ShapeSyntax {
    WordId word;
    Object (*make)(Reader *reader, const Block *block);
    WordId words[6];
} ShapeSyntax;

static const ShapeSyntax SHAPES[] = {
    {WORD_SPHERE, make_sphere, {WORD_CENTER, WORD_RADIUS, WORD_MATERIAL}},
    {WORD_PLANE, make_plane, {WORD_POINT, WORD_NORMAL, WORD_MATERIAL}},
    {WORD_QUAD, make_quad, {WORD_CORNER, WORD_U, WORD_V, WORD_MATERIAL}},
    {WORD_BOX, make_box, {WORD_MIN, WORD_MAX, WORD_ROUND, WORD_MATERIAL}},
    {WORD_CYLINDER, make_cylinder, {WORD_FROM, WORD_TO, WORD_RADIUS, WORD_MATERIAL}},
    {WORD_CONE, make_cone, {WORD_FROM, WORD_TO, WORD_RADIUS_OF_CONE, WORD_TIP_OF_CONE, WORD_MATERIAL}},
    {WORD_TORUS, make_torus, {WORD_CENTER, WORD_AXIS, WORD_RADIUS, WORD_TUBE, WORD_MATERIAL}},
};

uint32_t parser_add_source(Parser *parser, ModelSource source) {
    Scene *scene = parser->scene;
    if (scene->model_sources.count == SCENE_MAX_FILES)
        reader_fail(&parser->reader, source.file.place, "more models than the limit of %d", SCENE_MAX_FILES);
    reader_has_memory(&parser->reader, ARRAY_PUSH(scene->model_sources, source));
    return (uint32_t)scene->model_sources.count - 1;
}

void parser_add_mesh(Parser *parser, const Block *block, uint32_t group, ModelUse use) {
    parser_add_object(parser, (Object){.shape = SHAPE_MESH,
                                       .group = group,
                                       .material = parser_material_of(parser, block),
                                       .mesh = (uint32_t)parser->scene->model_uses.count});
    reader_has_memory(&parser->reader, ARRAY_PUSH(parser->scene->model_uses, use));
}

/* A file that is named twice is read and built once. */
static uint32_t model_file_of(Parser *parser, const Block *block) {
    Scene *scene = parser->scene;
    const FileReference file = parser_file_of(parser, block);
    if (!file.path)
        return 0;
    for (uint32_t i = 0; i < scene->model_sources.count; i++)
        if (!scene->model_sources.items[i].recipe && strcmp(scene->model_sources.items[i].file.path, file.path) == 0)
            return i;
    return parser_add_source(parser, (ModelSource){file, NULL});
}

static MaterialOverride parse_override(Parser *parser, WordId word) {
    static const WordId WORDS_IN_PART[] = {WORD_MATERIAL, WORD_NONE};
    static const WordId WORDS_IN_INSIDE[] = {WORD_MIN, WORD_MAX, WORD_MATERIAL, WORD_NONE};
    Reader *reader = &parser->reader;
    MaterialOverride override = {.place = reader->next.place};
    if (word == WORD_PART) {
        const Span name = reader_text(reader, "part").text;
        override.part = arena_string(&parser->scene->arena, name.start, name.length);
        reader_has_memory(reader, override.part);
    }
    const Block block = block_read(reader, WORDS[word].name, word == WORD_PART ? WORDS_IN_PART : WORDS_IN_INSIDE);
    override.box = box_of(reader, &block, INFINITY);
    override.material = parser_material_of(parser, &block);
    if (override.material == MATERIAL_UNSET)
        reader_fail(reader, block.place, "expected 'material' in this '%s'", block.title);
    return override;
}

static void parse_mesh(Parser *parser, uint32_t group) {
    static const WordId WORDS_IN[] = {WORD_FILE, WORD_MATERIAL, WORD_PART, WORD_INSIDE, WORD_NONE};
    Reader *reader = &parser->reader;
    Block block = block_open(reader, "mesh", WORDS_IN);
    MaterialOverride overrides[SCENE_MAX_OVERRIDES];
    ModelUse use = {0};
    for (WordId word; (word = block_next(reader, &block));) {
        if (use.override_count == SCENE_MAX_OVERRIDES)
            reader_fail(reader, block.word_place, "more changes of material than the limit of %d", SCENE_MAX_OVERRIDES);
        else
            overrides[use.override_count++] = parse_override(parser, word);
    }
    use.file = model_file_of(parser, &block);
    use.overrides = parser_keep(parser, overrides, use.override_count, sizeof(MaterialOverride));
    parser_add_mesh(parser, &block, group, use);
}

void parse_shape(Parser *parser, WordId word, uint32_t group) {
    if (word == WORD_MESH) {
        parse_mesh(parser, group);
        return;
    }
    const ShapeSyntax *syntax = SHAPES;
    while (syntax->word != word)
        syntax++;
    const Block block = block_read(&parser->reader, WORDS[word].name, syntax->words);
    Object object = syntax->make(&parser->reader, &block);
    object.group = group;
    object.material = parser_material_of(parser, &block);
    parser_add_object(parser, object);
}
