/* Groups, the blocks that combine solids, and the two ways of copying them: `repeat` and `instance`. */
#include "scene/parser.h"

#define PLACEMENT_WORDS WORD_TRANSLATE, WORD_ROTATE, WORD_SCALE
#define GROUP_WORDS PLACEMENT_WORDS, WORD_MATERIAL, WORD_REPEAT, WORD_KEY, WORD_LOOP, WORD_SPIN, WORD_SWAY

typedef struct Repeat {
    size_t count;
    Affine step;
    TextLocation place;
} Repeat;

static Mark mark_of(const Contents *contents) {
    return (Mark){contents->groups.count, contents->objects.count, contents->lights.count};
}

static bool has_room(Parser *parser, TextLocation place, Mark each, size_t times) {
    const Mark used = mark_of(parser->target);
    if (used.objects + each.objects * times > SCENE_MAX_OBJECTS)
        reader_fail(&parser->reader, place, "more objects than the limit of %d", SCENE_MAX_OBJECTS);
    if (used.groups + each.groups * times > SCENE_MAX_GROUPS)
        reader_fail(&parser->reader, place, "more groups than the limit of %d", SCENE_MAX_GROUPS);
    if (used.lights + each.lights * times > SCENE_MAX_LIGHTS)
        reader_fail(&parser->reader, place, "more lights than the limit of %d", SCENE_MAX_LIGHTS);
    return !parser->reader.failed;
}

uint32_t parser_add_group(Parser *parser, Group group) {
    if (has_room(parser, parser->reader.next.place, (Mark){.groups = 1}, 1))
        reader_has_memory(&parser->reader, ARRAY_PUSH(parser->target->groups, group));
    return (uint32_t)parser->target->groups.count - 1;
}

void parser_add_object(Parser *parser, Object object) {
    if (has_room(parser, parser->reader.next.place, (Mark){.objects = 1}, 1))
        reader_has_memory(&parser->reader, ARRAY_PUSH(parser->target->objects, object));
}

void parser_add_light(Parser *parser, Light light) {
    if (has_room(parser, parser->reader.next.place, (Mark){.lights = 1}, 1))
        reader_has_memory(&parser->reader, ARRAY_PUSH(parser->target->lights, light));
}

static Mark excerpt_size(Excerpt excerpt) {
    return (Mark){excerpt.to.groups - excerpt.from.groups, excerpt.to.objects - excerpt.from.objects,
                  excerpt.to.lights - excerpt.from.lights};
}

static void copy_excerpt(Parser *parser, const Contents *source, Excerpt excerpt, uint32_t new_root) {
    const uint32_t shift = (uint32_t)(parser->target->groups.count - excerpt.from.groups);
    for (size_t i = excerpt.from.groups; i < excerpt.to.groups; i++) {
        Group group = source->groups.items[i];
        group.parent = group.parent == excerpt.root ? new_root : group.parent + shift;
        parser_add_group(parser, group);
    }
    for (size_t i = excerpt.from.objects; i < excerpt.to.objects; i++) {
        Object object = source->objects.items[i];
        object.group = object.group == excerpt.root ? new_root : object.group + shift;
        parser_add_object(parser, object);
    }
    for (size_t i = excerpt.from.lights; i < excerpt.to.lights; i++) {
        Light light = source->lights.items[i];
        light.group = light.group == excerpt.root ? new_root : light.group + shift;
        parser_add_light(parser, light);
    }
}

static void repeat_excerpt(Parser *parser, Excerpt excerpt, Repeat repeat) {
    Mark each = excerpt_size(excerpt);
    each.groups++;
    if (!has_room(parser, repeat.place, each, repeat.count - 1))
        return;
    Affine placement = affine_identity();
    for (size_t i = 1; i < repeat.count && !parser->reader.failed; i++) {
        placement = affine_compose(placement, repeat.step);
        copy_excerpt(parser, parser->target, excerpt,
                     parser_add_group(parser, (Group){.parent = excerpt.root, .placement = placement}));
    }
}

static Affine parse_rotate(Reader *reader, Affine before) {
    return affine_compose(affine_rotation(reader_turn(reader, "rotate")), before);
}

static Affine placement_in(const Block *block, Affine rotation) {
    return placement_of(block_vector(block, WORD_TRANSLATE, vec3_splat(0)), rotation,
                        block_vector(block, WORD_SCALE, vec3_splat(1)));
}

static Repeat parse_repeat(Reader *reader) {
    static const WordId WORDS_IN[] = {PLACEMENT_WORDS, WORD_NONE};
    const TextLocation place = reader->next.place;
    const float count = reader_number(reader, "repeat", 1, SCENE_MAX_OBJECTS);
    if (count != floorf(count))
        reader_fail(reader, place, "expected a whole number for 'repeat'");
    Block block = block_open(reader, "repeat", WORDS_IN);
    Affine rotation = affine_identity();
    while (block_next(reader, &block))
        rotation = parse_rotate(reader, rotation);
    return (Repeat){(size_t)count, placement_in(&block, rotation), place};
}

static void parse_sway(Reader *reader, Motion *motion) {
    static const WordId WORDS_IN[] = {WORD_TRANSLATE, WORD_ROTATE, WORD_PERIOD, WORD_PHASE, WORD_NONE};
    Block block = block_open(reader, "sway", WORDS_IN);
    for (bool turned = false; block_next(reader, &block); turned = true) {
        if (turned)
            reader_fail(reader, block.word_place, "expected one 'rotate' in a sway; nest groups for more");
        motion->sway_turn = reader_turn(reader, "rotate");
    }
    motion->sway_offset = block_vector(&block, WORD_TRANSLATE, vec3_splat(0));
    motion->sway_period_s = block_number(&block, WORD_PERIOD, 4);
    motion->sway_phase = block_number(&block, WORD_PHASE, 0);
}

static void pass_material_down(Parser *parser, const Block *block, Mark from) {
    const uint32_t material = parser_material_of(parser, block);
    for (size_t i = from.objects; i < parser->target->objects.count; i++)
        if (parser->target->objects.items[i].material == MATERIAL_UNSET)
            parser->target->objects.items[i].material = material;
}

static void parse_operand(Parser *parser, WordId word, TextLocation place, uint32_t combination) {
    const Mark from = mark_of(parser->target);
    parse_member(parser, word,
                 parser_add_group(parser, (Group){.parent = combination, .placement = affine_identity()}));
    csg_check_operand(parser, from, place);
}

/* All that has been added since `from` belongs to `group`. With an operation, the members are its operands. They get
 * a group of their own, so that `repeat` copies the combined solid. */
static void parse_group_block(Parser *parser, Block block, uint32_t group, Mark from, CsgOperation operation) {
    static const WordId WORDS_IN_KEY[] = {PLACEMENT_WORDS, WORD_NONE};
    Reader *reader = &parser->reader;
    Affine rotation = affine_identity();
    Repeat repeat = {0};
    Motion motion = {0};
    KeyframeList keys = {0};
    const uint32_t combination =
        operation
            ? parser_add_group(parser, (Group){.parent = group, .placement = affine_identity(), .operation = operation})
            : 0;
    for (WordId word; (word = block_next(reader, &block));) {
        if ((word == WORD_REPEAT && repeat.count) || (word == WORD_SWAY && motion.sway_period_s > 0))
            reader_fail(reader, block.word_place, "expected one '%s' in a group; nest groups for more",
                        WORDS[word].name);
        else if (word == WORD_ROTATE)
            rotation = parse_rotate(reader, rotation);
        else if (word == WORD_REPEAT)
            repeat = parse_repeat(reader);
        else if (word == WORD_SWAY)
            parse_sway(reader, &motion);
        else if (word == WORD_KEY)
            parse_key(parser, WORDS_IN_KEY, &(Keyframe){.values[KEY_SCALE] = {1, 1, 1}}, &keys);
        else if (operation)
            parse_operand(parser, word, block.word_place, combination);
        else
            parse_member(parser, word, group);
    }
    motion.track = parser_finish_track(parser, &block, &keys);
    motion.spin_per_s = block_vector(&block, WORD_SPIN, vec3_splat(0));
    if (reader->failed)
        return;
    const bool moves = motion.track.count > 0 || motion.sway_period_s > 0 || vec3_max_abs(motion.spin_per_s) > 0;
    parser->target->groups.items[group].motion = parser_keep(parser, &motion, moves, sizeof motion);
    parser->target->groups.items[group].placement = placement_in(&block, rotation);
    pass_material_down(parser, &block, from);
    if (operation == CSG_DIFFERENCE || operation == CSG_INTERSECTION)
        csg_share_material(parser, from);
    if (operation && parser->target->objects.count == from.objects)
        reader_fail(reader, block.place, "expected at least one solid in this '%s'", block.title);
    if (repeat.count)
        repeat_excerpt(parser, (Excerpt){group, from, mark_of(parser->target)}, repeat);
}

static void parse_group(Parser *parser, WordId word, uint32_t parent, CsgOperation operation) {
    static const WordId WORDS_IN[] = {GROUP_WORDS, MEMBER_WORDS, WORD_NONE};
    const uint32_t group = parser_add_group(parser, (Group){.parent = parent});
    parse_group_block(parser, block_open(&parser->reader, WORDS[word].name, WORDS_IN), group, mark_of(parser->target),
                      operation);
}

static void parse_instance(Parser *parser, uint32_t parent) {
    static const WordId WORDS_IN[] = {GROUP_WORDS, WORD_NONE};
    Reader *reader = &parser->reader;
    const Token token = reader_text(reader, "instance");
    const Name *name = names_intern(&parser->definition_names, reader, token.text, token.place, 0);
    if (!name)
        return;
    names_require(&parser->definition_names, name, reader, "definition");
    if (reader->failed || !has_room(parser, token.place, excerpt_size(parser->definitions.items[name->index]), 1))
        return;
    const uint32_t group = parser_add_group(parser, (Group){.parent = parent});
    const Mark from = mark_of(parser->target);
    copy_excerpt(parser, &parser->library, parser->definitions.items[name->index], group);
    parse_group_block(parser, block_open(reader, "instance", WORDS_IN), group, from, CSG_NONE);
}

/* The name counts only from the end of the block, so that no definition can hold itself. */
void parse_definition(Parser *parser) {
    Reader *reader = &parser->reader;
    const Token token = reader_text(reader, "define");
    if (parser->target == &parser->library) {
        reader_fail(reader, token.place, "a file that is included within a 'define' cannot have a 'define' of its own");
        return;
    }
    parser->target = &parser->library;
    Excerpt excerpt = {.root = UINT32_MAX, .from = mark_of(parser->target)};
    parse_group(parser, WORD_DEFINE, excerpt.root, CSG_NONE);
    excerpt.to = mark_of(parser->target);
    parser->target = &parser->scene->contents;
    Name *name =
        names_intern(&parser->definition_names, reader, token.text, token.place, (uint32_t)parser->definitions.count);
    if (name && reader_has_memory(reader, ARRAY_PUSH(parser->definitions, excerpt)))
        names_define(name, reader, token.place, "definition");
}

void parse_member(Parser *parser, WordId word, uint32_t group) {
    switch (word) {
    case WORD_GROUP: parse_group(parser, word, group, CSG_NONE); break;
    case WORD_UNION: parse_group(parser, word, group, CSG_UNION); break;
    case WORD_INTERSECTION: parse_group(parser, word, group, CSG_INTERSECTION); break;
    case WORD_DIFFERENCE: parse_group(parser, word, group, CSG_DIFFERENCE); break;
    case WORD_INSTANCE: parse_instance(parser, group); break;
    case WORD_INCLUDE: parse_include(parser, group); break;
    case WORD_LIGHT: parse_light(parser, group); break;
    case WORD_BLOB:
    case WORD_LATHE:
    case WORD_VILLAGE:
    case WORD_BLOSSOM:
    case WORD_TEXT: parse_recipe(parser, word, group); break;
    default: parse_shape(parser, word, group);
    }
}
