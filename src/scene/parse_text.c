/* The `text` block. */
#include "scene/parser.h"

static const float USUAL_WEIGHT = 0.17F;

/* Each `string` is a line, and may be empty. Returns how many characters it has. */
static size_t parse_line(Parser *parser, const char **line_out) {
    Reader *reader = &parser->reader;
    const Span text = reader_string(reader, "string").text;
    *line_out = arena_string(&parser->scene->arena, text.start, text.length);
    size_t characters = 0;
    for (const char *cursor = *line_out; reader_has_memory(reader, cursor) && *cursor; characters++)
        text_next_printable(&cursor);
    return characters;
}

static float parse_alignment(Reader *reader) {
    static const WordId SIDES[] = {WORD_LEFT, WORD_CENTER, WORD_RIGHT, WORD_NONE};
    const WordId side = reader_choice(reader, "align", SIDES);
    return side == WORD_LEFT ? 0 : side == WORD_RIGHT ? 1 : 0.5F;
}

Recipe parse_text(Parser *parser, Block *block) {
    Reader *reader = &parser->reader;
    const char *lines[RECIPE_MAX_PARTS];
    Recipe recipe = {.kind = RECIPE_TEXT, .lettering.alignment = 0.5F};
    Lettering *lettering = &recipe.lettering;
    size_t characters = 0;
    for (WordId word; (word = block_next(reader, block));) {
        if (word == WORD_ALIGN)
            lettering->alignment = parse_alignment(reader);
        else if (recipe.count == RECIPE_MAX_PARTS)
            reader_fail(reader, block->word_place, "more lines than the limit of %d", RECIPE_MAX_PARTS);
        else if ((characters += parse_line(parser, &lines[recipe.count++])) > TEXT_MAX_CHARACTERS)
            reader_fail(reader, block->word_place, "more characters than the limit of %d", TEXT_MAX_CHARACTERS);
    }
    if (recipe.count == 0)
        reader_fail(reader, block->place, "expected 'string' in this 'text'");
    const Value *font = block_find(block, WORD_FONT);
    lettering->lines = (const char *const *)parser_keep(parser, (const void *)lines, recipe.count, sizeof *lines);
    lettering->font = font ? parser_resolve(parser, font->text, font->place).path : NULL;
    lettering->position = block_vector(block, WORD_POSITION, vec3_splat(0));
    lettering->height = block_number(block, WORD_HEIGHT, 1);
    lettering->depth = block_number(block, WORD_DEPTH, lettering->height / 5);
    lettering->weight = block_number(block, WORD_WEIGHT, USUAL_WEIGHT);
    return recipe;
}
