/* Shapes and lights. Each shape becomes a unit shape and the map that puts it in place. */
#include <string.h>

#include "scene/parser.h"

static Affine place_sphere(Reader *reader, const Block *block) {
    (void)reader;
    return affine_scaling(vec3_splat(block_number(block, WORD_RADIUS, 1)),
                          block_vector(block, WORD_CENTER, vec3_splat(0)));
}

static Affine frame_about(Vec3 axis, float radius, Vec3 origin) {
    const Vec3 unit = vec3_normalize(axis);
    const Vec3 across = vec3_scale(vec3_perpendicular(unit), radius);
    return (Affine){across, axis, vec3_cross(across, unit), origin};
}

static Affine place_plane(Reader *reader, const Block *block) {
    (void)reader;
    const Vec3 normal = vec3_normalize(block_vector(block, WORD_NORMAL, vec3(0, 1, 0)));
    return frame_about(normal, 1, block_vector(block, WORD_POINT, vec3_splat(0)));
}

static Affine place_quad(Reader *reader, const Block *block) {
    const Vec3 u = block_vector(block, WORD_U, vec3(1, 0, 0));
    const Vec3 v = block_vector(block, WORD_V, vec3(0, 1, 0));
    const Vec3 normal = vec3_cross(vec3_normalize(u), vec3_normalize(v));
    if (vec3_length(normal) < 1e-6F)
        reader_fail(reader, block_place(block, WORD_V), "expected 'u' and 'v' not to be parallel");
    return (Affine){u, v, vec3_normalize(normal), block_vector(block, WORD_CORNER, vec3_splat(0))};
}

static Bounds box_of(Reader *reader, const Block *block, float reach) {
    const Bounds box = {block_vector(block, WORD_MIN, vec3_splat(-reach)),
                        block_vector(block, WORD_MAX, vec3_splat(reach))};
    const Vec3 size = bounds_size(box);
    if (min_f(size.x, min_f(size.y, size.z)) < SCENE_MIN_SIZE)
        reader_fail(reader, block_place(block, WORD_MAX), "expected 'max' to be above 'min' on every axis");
    return box;
}

static Affine place_box(Reader *reader, const Block *block) {
    const Bounds box = box_of(reader, block, 1);
    return affine_scaling(vec3_scale(bounds_size(box), 0.5F), bounds_center(box));
}

static Affine place_cylinder(Reader *reader, const Block *block) {
    const Vec3 from = block_vector(block, WORD_FROM, vec3_splat(0));
    const Vec3 half = vec3_scale(vec3_sub(block_vector(block, WORD_TO, vec3(0, 1, 0)), from), 0.5F);
    if (vec3_max_abs(half) < SCENE_MIN_SIZE)
        reader_fail(reader, block_place(block, WORD_TO), "expected 'to' to differ from 'from'");
    return frame_about(half, block_number(block, WORD_RADIUS, 1), vec3_add(from, half));
}

typedef struct ShapeSyntax {
    WordId word;
    Shape shape;
    Affine (*place)(Reader *reader, const Block *block);
    WordId words[5];
} ShapeSyntax;

static const ShapeSyntax SHAPES[] = {
    {WORD_SPHERE, SHAPE_SPHERE, place_sphere, {WORD_CENTER, WORD_RADIUS, WORD_MATERIAL}},
    {WORD_PLANE, SHAPE_PLANE, place_plane, {WORD_POINT, WORD_NORMAL, WORD_MATERIAL}},
    {WORD_QUAD, SHAPE_QUAD, place_quad, {WORD_CORNER, WORD_U, WORD_V, WORD_MATERIAL}},
    {WORD_BOX, SHAPE_BOX, place_box, {WORD_MIN, WORD_MAX, WORD_MATERIAL}},
    {WORD_CYLINDER, SHAPE_CYLINDER, place_cylinder, {WORD_FROM, WORD_TO, WORD_RADIUS, WORD_MATERIAL}},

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
    if (word == WORD_BLOB || word == WORD_LATHE) {
        parse_recipe(parser, word, group);
        return;
    }
    const ShapeSyntax *syntax = SHAPES;
    while (syntax->word != word)
        syntax++;
    const Block block = block_read(&parser->reader, WORDS[word].name, syntax->words);
    Object object = {.shape = syntax->shape, .group = group, .placement = syntax->place(&parser->reader, &block)};
    object.material = parser_material_of(parser, &block);

    parser_add_object(parser, object);
}

/* A ball that shows the light, in mirrors too. It is just inside the radius, so it casts no shadow of that light. */
static void add_bulb(Parser *parser, const Light *light) {
    Material glow = material_default();
    glow.color = rgb_grey(0);
    glow.is_bulb = true;
    glow.emit = light->color * (4 / max_f(float4_max3(light->color), 1e-9F));
    const Affine placement = affine_scaling(vec3_splat(light->radius * 0.98F), light->position);
    parser_add_object(parser,
                      (Object){SHAPE_SPHERE, light->group, parser_add_material(parser, glow), .placement = placement});
}

void parse_light(Parser *parser, uint32_t group) {
    static const WordId KINDS[] = {WORD_SUN, WORD_POINT, WORD_NONE};
    static const WordId WORDS_IN_SUN[] = {WORD_DIRECTION, WORD_COLOR, WORD_CORONA, WORD_NONE};
    static const WordId WORDS_IN_POINT[] = {WORD_POSITION, WORD_COLOR, WORD_CORONA, WORD_RADIUS, WORD_NONE};
    const bool sun = reader_choice(&parser->reader, "light", KINDS) == WORD_SUN;
    const Block block =
        block_read(&parser->reader, sun ? "light sun" : "light point", sun ? WORDS_IN_SUN : WORDS_IN_POINT);
    const Light light = {.kind = sun ? LIGHT_SUN : LIGHT_POINT,
                         .group = group,
                         .position = block_vector(&block, WORD_POSITION, vec3_splat(0)),
                         .direction = vec3_normalize(block_vector(&block, WORD_DIRECTION, vec3(0, -1, 0))),
                         .color = block_color(&block, WORD_COLOR, rgb_grey(1)),
                         .radius = block_number(&block, WORD_RADIUS, 0),
                         .corona = block_number(&block, WORD_CORONA, 0)};
    parser_add_light(parser, light);
    if (light.radius > 0)
        add_bulb(parser, &light);
}
