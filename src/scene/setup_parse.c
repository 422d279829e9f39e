#include <stdlib.h>

#include "scene/reader.h"
#include "scene/setup_text.h"

typedef struct SetupParser {
    Reader reader;
    Setup *setup;
    size_t point_count;
    uint32_t settings_line;
} SetupParser;

bool setup_is_meant(const char *text) {
    Lexer lexer = lexer_start("", text);
    int depth = 0;
    for (Token before = {0}, token; (token = lexer_next(&lexer)).kind != TOKEN_END; before = token) {
        depth += (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
        if (depth == 0 && token.kind == TOKEN_WORD && before.kind != TOKEN_WORD && span_is(token.text, "optics"))
            return true;
    }
    return false;
}

static void list_words(OpticKind kind, WordId *words_out) {
    const bool has_points = optic_kind_is_segment(kind) || kind == OPTIC_POLYGON;
    if (has_points)
        *words_out++ = optic_kind_is_segment(kind) ? WORD_FROM_2D : WORD_POINT_2D;
    if (optic_kind_is_segment(kind))
        *words_out++ = WORD_TO_2D;
    for (const Field *field = OPTIC_KINDS[kind].fields; *field; field++)
        if (*field != FIELD_Y && !(has_points && *field <= FIELD_LENGTH))
            *words_out++ = field_word(kind, *field);
    *words_out = WORD_NONE;
}

static size_t choose_name(Reader *reader, const Value *value, const char *const *names, size_t count) {
    Suggestion suggestion = {.typed = value->text};
    Error list = {""};
    for (size_t i = 0; i < count; i++) {
        if (span_is(value->text, names[i]))
            return i;
        suggestion_offer(&suggestion, span_of(names[i]));
        error_format(&list, "%s%s%s", list.message, i ? ", " : "", names[i]);
    }
    reader_fail(reader, value->place, "unknown %s '%.*s'%s (expected %s)", WORDS[value->word].name,
                SPAN_ARGS(value->text), suggestion_hint(&suggestion).text, list.message);
    return 0;
}

static void take_glass(Reader *reader, const Value *value, Optic *optic) {
    const char *names[GLASS_COUNT];
    for (size_t i = 0; i < GLASS_COUNT; i++)
        names[i] = GLASSES[i].name;
    const NamedGlass *glass = &GLASSES[choose_name(reader, value, names, GLASS_COUNT)];
    optic->values[FIELD_IOR] = glass->ior;
    optic->values[FIELD_ABBE] = glass->abbe;
}

/* A wavelength or a temperature says which spectrum is meant. */
static void take_spectrum(Reader *reader, const Block *block, Optic *optic) {
    const Value *name = block_find(block, WORD_SPECTRUM);
    const bool is_single = block_find(block, WORD_WAVELENGTH);
    const bool is_hot = block_find(block, WORD_TEMPERATURE);
    const size_t spectrum = name        ? choose_name(reader, name, SPECTRUM_NAMES, SPECTRUM_KIND_COUNT)
                            : is_single ? SPECTRUM_SINGLE
                            : is_hot    ? SPECTRUM_BLACK_BODY
                                        : SPECTRUM_WHITE;
    if ((is_single && spectrum != SPECTRUM_SINGLE) || (is_hot && spectrum != SPECTRUM_BLACK_BODY))
        reader_fail(reader, block->place, "expected only one of 'spectrum', 'wavelength' and 'temperature'");
    optic->values[FIELD_SPECTRUM] = (float)spectrum;
}

static void take_values(Reader *reader, const Block *block, Optic *optic) {
    for (const Field *field = OPTIC_KINDS[optic->kind].fields; *field; field++) {
        const Value *value = block_find(block, field_word(optic->kind, *field));
        if (*field == FIELD_SPECTRUM)
            take_spectrum(reader, block, optic);
        else if (value && *field == FIELD_GLASS)
            take_glass(reader, value, optic);
        else if (value)
            optic->values[*field] = *field == FIELD_Y ? value->numbers.y : value->numbers.x;
    }
}

static void complete_lens(const Block *block, WordId form, Optic *lens) {
    const float diameter = lens->values[FIELD_DIAMETER];
    const Vec2 radii = form == WORD_CONCAVE    ? (Vec2){-1.5F, -1.5F}
                       : form == WORD_PLANO    ? (Vec2){1, 0}
                       : form == WORD_MENISCUS ? (Vec2){0.75F, -2}
                                               : (Vec2){1.5F, 1.5F};
    lens->values[FIELD_FRONT] = block_number(block, WORD_FRONT, radii.x * diameter);
    lens->values[FIELD_BACK] = block_number(block, WORD_BACK, radii.y * diameter);
    lens->values[FIELD_THICKNESS] = block_number(block, WORD_THICKNESS, lens_fitting_thickness(lens));
}

static bool are_same(Vec2 a, Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

/* People often close a polygon by giving its first point again. */
static void read_block(SetupParser *parser, Block *block, Optic *optic) {
    Reader *reader = &parser->reader;
    Vec2 points[POLYGON_MAX_POINTS];
    size_t count = 0;
    while (block_next(reader, block)) {
        const Vec2 point = reader_pair(reader, "point", OPTICS_MAX_NUMBER);
        if (count == POLYGON_MAX_POINTS)
            reader_fail(reader, block->word_place, "more points than the limit of %d", POLYGON_MAX_POINTS);
        else if (count == 0 || !are_same(point, points[count - 1]))
            points[count++] = point;
    }
    count -= count > 1 && are_same(points[0], points[count - 1]);
    if (optic->kind == OPTIC_POLYGON && count < 3)
        reader_fail(reader, block->place, "expected at least three of 'point' in this 'polygon'");
    for (; optic_kind_is_segment(optic->kind) && count < 2; count++) {
        const Vec3 end = block_vector(block, count ? WORD_TO_2D : WORD_FROM_2D, vec3(0, (float)count - 0.5F, 0));
        points[count] = (Vec2){end.x, end.y};
    }
    if ((parser->point_count += count) > OPTICS_MAX_POINTS)
        reader_fail(reader, block->place, "more points in all than the limit of %d", OPTICS_MAX_POINTS);
    Optic borrowed = *optic;
    borrowed.points = count ? points : NULL;
    borrowed.point_count = count;
    reader_has_memory(reader, optic_copy(&borrowed, optic));
}

static Optic parse_optic(SetupParser *parser, WordId word, TextLocation place) {
    static const WordId EMITTERS[] = {WORD_LASER, WORD_POINT_2D, WORD_CONE, WORD_BEAM, WORD_AREA, WORD_NONE};
    static const WordId LENSES[] = {WORD_CONVEX, WORD_CONCAVE, WORD_PLANO, WORD_MENISCUS, WORD_NONE};
    Reader *reader = &parser->reader;
    const WordId form = word == WORD_EMITTER ? reader_choice(reader, "emitter", EMITTERS)
                        : word == WORD_LENS && reader->next.kind == TOKEN_WORD ? reader_choice(reader, "lens", LENSES)
                                                                               : WORD_NONE;
    OpticKind kind = OPTIC_POINT;
    while (kind < OPTIC_SETTINGS && OPTIC_KINDS[kind].word != (word == WORD_EMITTER ? form : word))
        kind++;
    Optic optic = optic_default(kind);
    WordId words[COUNT_OF(OPTIC_KINDS[0].fields)];
    list_words(kind, words);
    Block block = block_open(reader, WORDS[OPTIC_KINDS[kind].word].name, words);
    read_block(parser, &block, &optic);
    take_values(reader, &block, &optic);
    if (kind == OPTIC_LENS)
        complete_lens(&block, form, &optic);
    Error cause;
    if (!reader->failed && !optic_check(&optic, &cause))
        reader_fail(reader, place, "%s", cause.message);
    if (kind == OPTIC_SETTINGS && parser->settings_line)
        reader_fail(reader, place, "expected one 'optics' in the scene, and line %u has one already",
                    parser->settings_line);
    parser->settings_line = kind == OPTIC_SETTINGS ? place.line : parser->settings_line;
    return optic;
}

static void refuse_3d_word(Reader *reader) {
    static const WordId WORDS_OF_3D[] = {WORD_CAMERA,   WORD_SKY,   WORD_FOG,      WORD_MATERIAL,     WORD_DEFINE,
                                         WORD_SPHERE,   WORD_PLANE, WORD_QUAD,     WORD_MESH,         WORD_LIGHT,
                                         WORD_CYLINDER, WORD_GROUP, WORD_INSTANCE, WORD_BLOB,         WORD_LATHE,
                                         WORD_TORUS,    WORD_TEXT,  WORD_UNION,    WORD_INTERSECTION, WORD_DIFFERENCE};
    for (size_t i = 0; i < COUNT_OF(WORDS_OF_3D); i++)
        if (span_is(reader->next.text, WORDS[WORDS_OF_3D[i]].name))
            reader_fail(reader, reader->next.place, "'%s' is a 3D word, and the 'optics' block makes this a 2D scene",
                        WORDS[WORDS_OF_3D[i]].name);
}

static Span span_between(const char *start, const char *end) {
    return (Span){start, (size_t)(end - start)};
}

static void parse_file(SetupParser *parser, const char *text) {
    static const WordId WORDS_IN[] = {WORD_OPTICS, WORD_EMITTER, WORD_LINE, WORD_ARC,      WORD_CIRCLE, WORD_BOX,
                                      WORD_PRISM,  WORD_POLYGON, WORD_LENS, WORD_DETECTOR, WORD_RULER,  WORD_NONE};
    Reader *reader = &parser->reader;
    Block file = {.words = WORDS_IN};
    for (;;) {
        const char *start = reader->next.text.start;
        refuse_3d_word(reader);
        const WordId word = block_next(reader, &file);
        if (!word)
            break;
        if (parser->setup->optics.count > OPTICS_MAX_COUNT)
            reader_fail(reader, file.word_place, "more objects than the limit of %d", OPTICS_MAX_COUNT);
        Optic optic = parse_optic(parser, word, file.word_place);
        const char *end = reader->taken.cursor;
        const char *rest = end + strspn(end, " \t,;");
        optic.lead = span_between(text, start);
        optic.source = span_between(start, end);
        text = *rest == '#' ? rest + strcspn(rest, "\r\n") : rest;
        optic.trail = span_between(end, text);
        text += *text == '\r';
        text += *text == '\n';
        if (!reader_has_memory(reader, ARRAY_PUSH(parser->setup->optics, optic)))
            free(optic.points);
    }
    parser->setup->epilogue = span_of(text);
    if (!parser->settings_line)
        reader_fail(reader, reader->next.place, "expected an 'optics' block");
}

bool setup_parse(const char *path, const char *text, Setup *setup_out, Error *error) {
    *setup_out = (Setup){0};
    const char *kept = arena_string(&setup_out->arena, text, strlen(text));
    if (!kept)
        return FAIL_MEMORY(error);
    SetupParser parser = {.reader = reader_start(path, kept, error), .setup = setup_out};
    parse_file(&parser, kept);
    if (parser.reader.failed)
        setup_free(setup_out);
    return !parser.reader.failed;
}
