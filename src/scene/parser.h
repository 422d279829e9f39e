/* What the parse_*.c files share. Each parse_ function starts just after its block's word. */
#pragma once

#include "scene/names.h"

/* How long the lists of a Contents were at some moment. */
typedef struct Mark {
    size_t groups, objects, lights;
} Mark;

/* What lies between two marks, all of it inside the group `root`, which does not. */
typedef struct Excerpt {
    uint32_t root;
    Mark from, to;
} Excerpt;

typedef struct Parser {
    Reader reader;
    Scene *scene;
    Contents library; /* what `define` blocks hold */
    Contents *target; /* the scene's contents, or the library */
    Names material_names, definition_names;
    ARRAY_OF(Excerpt) definitions;
} Parser;

typedef ARRAY_OF(Keyframe) KeyframeList;

/* The words that parse_member takes. */
#define MEMBER_WORDS                                                                                                   \
    WORD_SPHERE, WORD_PLANE, WORD_QUAD, WORD_BOX, WORD_CYLINDER, WORD_MESH, WORD_BLOB, WORD_LATHE, WORD_LIGHT,         \
        WORD_GROUP, WORD_INSTANCE

/* parse_group.c */
void parse_member(Parser *parser, WordId word, uint32_t group);
void parse_definition(Parser *parser);
uint32_t parser_add_group(Parser *parser, Group group);
void parser_add_object(Parser *parser, Object object);
void parser_add_light(Parser *parser, Light light);

/* parse_object.c */
void parse_shape(Parser *parser, WordId word, uint32_t group);
void parse_light(Parser *parser, uint32_t group);

uint32_t parser_add_source(Parser *parser, ModelSource source);
void parser_add_mesh(Parser *parser, const Block *block, uint32_t group, ModelUse use);

/* parse_recipe.c */
void parse_recipe(Parser *parser, WordId word, uint32_t group);

/* parse_material.c */
void parse_material(Parser *parser);

uint32_t parser_add_material(Parser *parser, Material material);
uint32_t parser_material_of(Parser *parser, const Block *block);

/* parse_track.c. A key's `words` start with its three channels, and what it leaves out stays as in `before`. */
void parse_key(Parser *parser, const WordId *words, const Keyframe *before, KeyframeList *keys);
Track parser_finish_track(Parser *parser, const Block *owner, KeyframeList *keys);

/* parse.c */
FileReference parser_file_of(Parser *parser, const Block *block);

/* A copy that lasts as long as the scene. NULL for no items, and on failure. */
const void *parser_keep(Parser *parser, const void *items, size_t count, size_t size);
