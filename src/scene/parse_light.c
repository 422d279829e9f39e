/* Suns, points and spots. */
#include "scene/parser.h"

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

typedef struct LightSyntax {
    const char *title;
    LightKind kind;
    Vec3 position; /* by default */
    WordId words[8];
} LightSyntax;

#define BULB_WORDS WORD_POSITION, WORD_COLOR, WORD_CORONA, WORD_RADIUS

/* In the same order. */
static const WordId LIGHT_NAMES[] = {WORD_SUN, WORD_POINT, WORD_SPOT, WORD_NONE};
static const LightSyntax LIGHTS[] = {
    {"light sun", LIGHT_SUN, {0, 0, 0}, {WORD_DIRECTION, WORD_COLOR, WORD_CORONA}},
    {"light point", LIGHT_POINT, {0, 0, 0}, {BULB_WORDS}},
    {"light spot", LIGHT_SPOT, {0, 4, 0}, {BULB_WORDS, WORD_DIRECTION, WORD_ANGLE_OF_SPOT, WORD_BLEND_OF_SPOT}},
};

void parse_light(Parser *parser, uint32_t group) {
    const WordId name = reader_choice(&parser->reader, "light", LIGHT_NAMES);
    const LightSyntax *syntax = LIGHTS;
    while (name && LIGHT_NAMES[syntax - LIGHTS] != name)
        syntax++;
    const Block block = block_read(&parser->reader, syntax->title, syntax->words);
    Light light = {.kind = syntax->kind,
                   .group = group,
                   .position = block_vector(&block, WORD_POSITION, syntax->position),
                   .direction = vec3_normalize(block_vector(&block, WORD_DIRECTION, vec3(0, -1, 0))),
                   .color = block_color(&block, WORD_COLOR, rgb_grey(1)),
                   .radius = block_number(&block, WORD_RADIUS, 0),
                   .corona = block_number(&block, WORD_CORONA, 0)};
    if (light.kind == LIGHT_SPOT) {
        light.outer_angle = radians(block_number(&block, WORD_ANGLE_OF_SPOT, 30));
        light.inner_angle = light.outer_angle * (1 - block_number(&block, WORD_BLEND_OF_SPOT, 0));
    }
    parser_add_light(parser, light);
    if (light.radius > 0)
        add_bulb(parser, &light);
}
