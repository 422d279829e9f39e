/* `blob`, `lathe` and `text`: meshes that need no file. */
#include "scene/parser.h"

enum { USUAL_STEPS = 96, USUAL_SIDES = 96, USUAL_POINTS = 400000, USUAL_SPLATS = 60000 };

static void add_limbs(Reader *reader, Limb *limbs, size_t *count) {
    static const WordId WORDS_IN[] = {WORD_FROM,  WORD_TO,    WORD_RADIUS, WORD_TIP,
                                      WORD_BLEND, WORD_CARVE, WORD_PAIR,   WORD_NONE};
    const Block block = block_read(reader, "limb", WORDS_IN);
    const Vec3 from = block_vector(&block, WORD_FROM, vec3_splat(0));
    const float radius = block_number(&block, WORD_RADIUS, 1);
    Limb limb = {{from, block_vector(&block, WORD_TO, from)},
                 {radius, block_number(&block, WORD_TIP, radius)},
                 block_number(&block, WORD_BLEND, radius / 2),
                 block_find(&block, WORD_CARVE)};
    for (int copy = 0; copy < (block_find(&block, WORD_PAIR) ? 2 : 1); copy++) {
        if (*count == RECIPE_MAX_PARTS)
            reader_fail(reader, block.place, "more limbs than the limit of %d", RECIPE_MAX_PARTS);
        else
            limbs[(*count)++] = limb;
        limb.ends[0].x *= -1;
        limb.ends[1].x *= -1;
    }
}

/* A fillet swells a surface by a quarter of its width, and many together by no more than all of it. */
static Bounds bounds_of_limbs(const Limb *limbs, size_t count) {
    Bounds box = bounds_empty();
    float widest = 0;
    for (const Limb *limb = limbs; limb != END_OF(limbs, count); limb++)
        for (int i = 0; i < 2 && !limb->carves; i++) {
            box = bounds_union(box, bounds_expanded((Bounds){limb->ends[i], limb->ends[i]}, limb->radii[i]));
            widest = max_f(widest, limb->blend);
        }
    return bounds_expanded(box, widest);
}

static Recipe parse_blob(Parser *parser, Block *block) {
    Reader *reader = &parser->reader;
    Limb limbs[RECIPE_MAX_PARTS];
    Recipe recipe = {.kind = RECIPE_BLOB};
    while (block_next(reader, block))
        add_limbs(reader, limbs, &recipe.count);
    recipe.bounds = bounds_of_limbs(limbs, recipe.count);
    const float size = vec3_max_abs(bounds_size(recipe.bounds));
    recipe.step = block_number(block, WORD_STEP, size / USUAL_STEPS);
    if (!isfinite(size))
        reader_fail(reader, block->place, "expected a 'limb' that does not carve in this 'blob'");
    else if (!(size > 0 && size <= recipe.step * BLOB_MAX_STEPS))
        reader_fail(reader, block_place(block, WORD_STEP), "a blob of size %g has more steps than the limit of %d",
                    (double)size, BLOB_MAX_STEPS);
    const Vec3 steps = vec3_scale(bounds_size(recipe.bounds), 1 / recipe.step);
    if (!reader->failed && (parser->blob_cells += (size_t)(steps.x * steps.y * steps.z)) > BLOBS_MAX_CELLS)
        reader_fail(reader, block->place,
                    "the scene's blobs span more cubes of one step than the limit of %d; "
                    "use a larger 'step', or 'define' a blob once and 'instance' it",
                    BLOBS_MAX_CELLS);
    recipe.limbs = parser_keep(parser, limbs, recipe.count, sizeof(Limb));
    return recipe;
}

static Recipe parse_lathe(Parser *parser, Block *block) {
    Reader *reader = &parser->reader;
    Vec2 rings[RECIPE_MAX_PARTS];
    Recipe recipe = {.kind = RECIPE_LATHE};
    while (block_next(reader, block)) {
        const float radius = reader_number(reader, "ring", 0, SCENE_MAX_NUMBER);
        const float height = reader_number(reader, "ring", -SCENE_MAX_NUMBER, SCENE_MAX_NUMBER);
        if (recipe.count == RECIPE_MAX_PARTS)
            reader_fail(reader, block->word_place, "more rings than the limit of %d", RECIPE_MAX_PARTS);
        else
            rings[recipe.count++] = (Vec2){radius, height};
    }
    const float sides = block_number(block, WORD_SIDES, USUAL_SIDES);
    if (recipe.count < 2)
        reader_fail(reader, block->place, "expected at least two of 'ring' in this 'lathe'");
    if (sides != floorf(sides))
        reader_fail(reader, block_place(block, WORD_SIDES), "expected a whole number after 'sides'");
    recipe.sides = (int)sides;
    if (!reader->failed && (parser->lathe_triangles += 2 * (recipe.count - 1) * (size_t)sides) > RECIPES_MAX_TRIANGLES)
        reader_fail(reader, block->place,
                    "the scene's lathes make more triangles than the limit of %d; "
                    "use fewer 'sides', or 'define' a lathe once and 'instance' it",
                    RECIPES_MAX_TRIANGLES);
    recipe.is_faceted = block_find(block, WORD_FACETED);
    recipe.staggers = block_find(block, WORD_STAGGER);
    recipe.rings = parser_keep(parser, rings, recipe.count, sizeof(Vec2));
    return recipe;
}

static Recipe parse_village(Parser *parser, Block *block) {
    block_next(&parser->reader, block);
    return (Recipe){.kind = RECIPE_VILLAGE, .count = (size_t)block_number(block, WORD_POINTS, USUAL_POINTS)};
}

static Recipe parse_blossom(Parser *parser, Block *block) {
    block_next(&parser->reader, block);
    return (Recipe){.kind = RECIPE_BLOSSOM, .count = (size_t)block_number(block, WORD_SPLATS, USUAL_SPLATS)};
}

typedef struct RecipeSyntax {
    WordId word;
    Recipe (*parse)(Parser *parser, Block *block);
    WordId words[9];
} RecipeSyntax;

static const RecipeSyntax RECIPES[] = {
    {WORD_BLOB, parse_blob, {WORD_LIMB, WORD_STEP, WORD_MATERIAL}},
    {WORD_LATHE, parse_lathe, {WORD_RING, WORD_SIDES, WORD_FACETED, WORD_STAGGER, WORD_MATERIAL}},
    {WORD_VILLAGE, parse_village, {WORD_POINTS, WORD_MATERIAL}},
    {WORD_BLOSSOM, parse_blossom, {WORD_SPLATS}},
    {WORD_TEXT,
     parse_text,
     {WORD_STRING, WORD_POSITION, WORD_HEIGHT, WORD_DEPTH, WORD_WEIGHT, WORD_ALIGN, WORD_FONT, WORD_MATERIAL}},
};

void parse_recipe(Parser *parser, WordId word, uint32_t group) {
    const RecipeSyntax *syntax = RECIPES;
    while (syntax->word != word)
        syntax++;
    Block block = block_open(&parser->reader, WORDS[word].name, syntax->words);
    const Recipe recipe = syntax->parse(parser, &block);
    const ModelSource source = {{WORDS[word].name, block.place}, parser_keep(parser, &recipe, 1, sizeof recipe)};
    parser_add_mesh(parser, &block, group, (ModelUse){.file = parser_add_source(parser, source)});
}
