/* Materials and their textures. */
#include <string.h>

#include "scene/parser.h"

#define PATTERN_WORDS WORD_COLOR, WORD_STRENGTH, WORD_SIZE

typedef struct TextureSyntax {
    WordId words[5];
    float width; /* by default, as a share of the size */
} TextureSyntax;

/* Both by TextureKind. */
static const WordId TEXTURE_NAMES[] = {WORD_CHECKER,   WORD_STRIPES, WORD_GRID,  WORD_PLANKS, WORD_PAINT, WORD_IMAGE,
                                       WORD_WIREFRAME, WORD_NORMALS, WORD_NOISE, WORD_MARBLE, WORD_WOOD,  WORD_NONE};
static const TextureSyntax TEXTURES[] = {
    [TEXTURE_CHECKER] = {{PATTERN_WORDS}, 0},
    [TEXTURE_STRIPES] = {{PATTERN_WORDS, WORD_WIDTH}, 0.5F},
    [TEXTURE_GRID] = {{PATTERN_WORDS, WORD_WIDTH}, 0.1F},
    [TEXTURE_PLANKS] = {{PATTERN_WORDS, WORD_WIDTH}, 0.08F},
    [TEXTURE_PAINT] = {{WORD_COLOR, WORD_STRENGTH, WORD_RECTANGLE}, 0},
    [TEXTURE_IMAGE] = {{PATTERN_WORDS, WORD_FILE}, 0},
    [TEXTURE_WIREFRAME] = {{WORD_COLOR, WORD_STRENGTH}, 0},
    [TEXTURE_NORMALS] = {{WORD_STRENGTH}, 0},
    [TEXTURE_NOISE] = {{PATTERN_WORDS}, 0},
    [TEXTURE_MARBLE] = {{PATTERN_WORDS}, 0},
    [TEXTURE_WOOD] = {{PATTERN_WORDS}, 0},
};

uint32_t parser_add_material(Parser *parser, Material material) {
    reader_has_memory(&parser->reader, ARRAY_PUSH(parser->scene->materials, material));
    return (uint32_t)parser->scene->materials.count - 1;
}

/* A material may be used before it is defined, so its first mention keeps a place for it. */
static Name *material_named(Parser *parser, Span text, TextLocation place) {
    const uint32_t next = (uint32_t)parser->scene->materials.count;
    Name *name = names_intern(&parser->material_names, &parser->reader, text, place, next);
    if (name && name->index == next)
        parser_add_material(parser, material_default());
    return parser->reader.failed ? NULL : name;
}

uint32_t parser_material_of(Parser *parser, const Block *block) {
    const Value *value = block_find(block, WORD_MATERIAL);
    const Name *name = value ? material_named(parser, value->text, value->place) : NULL;
    return name ? name->index : MATERIAL_UNSET;
}

static uint32_t image_of(Parser *parser, const Block *block) {
    Scene *scene = parser->scene;
    const FileReference file = parser_file_of(parser, block);
    if (!file.path)
        return 0;
    for (uint32_t i = 0; i < scene->images.count; i++)
        if (strcmp(scene->images.items[i].file.path, file.path) == 0)
            return i;
    if (scene->images.count == SCENE_MAX_FILES)
        reader_fail(&parser->reader, file.place, "more image files than the limit of %d", SCENE_MAX_FILES);
    reader_has_memory(&parser->reader, ARRAY_PUSH(scene->images, (ImageFile){.file = file}));
    return (uint32_t)scene->images.count - 1;
}

static Rectangle parse_rectangle(Reader *reader) {
    float n[4];
    for (int i = 0; i < 4; i++)
        n[i] = reader_number(reader, "rectangle", -SCENE_MAX_NUMBER, SCENE_MAX_NUMBER);
    return (Rectangle){{min_f(n[0], n[2]), min_f(n[1], n[3])}, {max_f(n[0], n[2]), max_f(n[1], n[3])}};
}

static Texture parse_texture(Parser *parser) {
    Reader *reader = &parser->reader;
    const WordId name = reader_choice(reader, "texture", TEXTURE_NAMES);
    Texture texture = {0};
    while (name && TEXTURE_NAMES[texture.kind] != name)
        texture.kind++;
    Block block = block_open(reader, WORDS[name].name, TEXTURES[texture.kind].words);
    Rectangle rectangles[SCENE_MAX_RECTANGLES];
    while (block_next(reader, &block)) {
        if (texture.rectangle_count == SCENE_MAX_RECTANGLES)
            reader_fail(reader, block.word_place, "more rectangles than the limit of %d", SCENE_MAX_RECTANGLES);
        else
            rectangles[texture.rectangle_count++] = parse_rectangle(reader);
    }
    texture.rectangles = parser_keep(parser, rectangles, texture.rectangle_count, sizeof(Rectangle));
    const bool is_image = texture.kind == TEXTURE_IMAGE;
    const Vec3 size = vec3_abs(block_vector(&block, WORD_SIZE, vec3_splat(is_image ? INFINITY : 1)));
    texture.frequency = vec3(1 / size.x, 1 / size.y, 1 / size.z);
    texture.width = block_find(&block, WORD_WIDTH) ? saturate(block_number(&block, WORD_WIDTH, 0) / size.x)
                                                   : TEXTURES[texture.kind].width;
    texture.color = block_color(&block, WORD_COLOR, rgb_grey(is_image || texture.kind == TEXTURE_NORMALS ? 1 : 0));
    texture.strength = block_number(&block, WORD_STRENGTH, 1);
    texture.image = is_image ? image_of(parser, &block) : 0;
    return texture;
}

void parse_material(Parser *parser) {
    static const WordId WORDS_IN[] = {WORD_COLOR,     WORD_TEXTURE, WORD_SPECULAR, WORD_SHININESS, WORD_REFLECT,
                                      WORD_COAT,      WORD_GLASS,   WORD_EMIT,     WORD_OPACITY,   WORD_METAL,
                                      WORD_ROUGHNESS, WORD_PAINTED, WORD_NONE};
    Reader *reader = &parser->reader;
    const Token token = reader_text(reader, "material");
    Block block = block_open(reader, "material", WORDS_IN);
    Material material = material_default();
    Texture textures[SCENE_MAX_TEXTURES];
    while (block_next(reader, &block)) {
        if (material.texture_count == SCENE_MAX_TEXTURES)
            reader_fail(reader, block.word_place, "more textures than the limit of %d", SCENE_MAX_TEXTURES);
        else
            textures[material.texture_count++] = parse_texture(parser);
    }
    material.textures = parser_keep(parser, textures, material.texture_count, sizeof(Texture));
    material.name = arena_string(&parser->scene->arena, token.text.start, token.text.length);
    material.glass = block_number(&block, WORD_GLASS, 0);
    material.vertex_colors = block_find(&block, WORD_PAINTED) ? VERTEX_COLORS_MULTIPLY : VERTEX_COLORS_IGNORED;
    material.metal = block_number(&block, WORD_METAL, 0);
    material.roughness = block_number(&block, WORD_ROUGHNESS, 0);
    material.color =
        block_color(&block, WORD_COLOR, material.glass > 0 || material.vertex_colors ? rgb_grey(1) : material.color);
    material.specular = block_color(&block, WORD_SPECULAR, rgb_grey(0));
    material.reflect = block_color(&block, WORD_REFLECT, rgb_grey(0));
    material.emit = block_color(&block, WORD_EMIT, rgb_grey(0));
    material.shininess = block_number(&block, WORD_SHININESS, material.shininess);
    material.coat.reflectance = block_number(&block, WORD_COAT, 0);
    material.coat.covers_metal = true;
    material.opacity = block_number(&block, WORD_OPACITY, 1);
    Name *name = reader_has_memory(reader, material.name) ? material_named(parser, token.text, token.place) : NULL;
    if (name) {
        names_define(name, reader, token.place, "material");
        parser->scene->materials.items[name->index] = material;
    }
}
