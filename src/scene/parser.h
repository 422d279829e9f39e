/* What the parse_*.c files share. Each parse_ function starts just after its block's word. */
#pragma once

#include <sys/types.h>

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

/* The blocks that a scene has one of. */
typedef enum Singleton { SINGLETON_CAMERA, SINGLETON_SKY, SINGLETON_FOG, SINGLETON_COUNT } Singleton;

typedef struct SingletonSource {
    TextLocation place; /* its line is 0 until there is one */
    size_t include_depth;
} SingletonSource;

/* A file that the scene includes. It is read once, however often it is named. */
typedef struct IncludedFile {
    const char *path, *text;
    size_t size;
    dev_t device;
    ino_t inode;
    bool is_open; /* it is being parsed */
} IncludedFile;

typedef struct Includes {
    Arena texts;
    ARRAY_OF(IncludedFile) files;
    size_t depth;
    size_t count, bytes; /* with every repeat */
} Includes;

typedef struct Parser {
    Reader reader;
    Scene *scene;
    Contents library; /* what `define` blocks hold */
    Contents *target; /* the scene's contents, or the library */
    Names material_names, definition_names;
    ARRAY_OF(Excerpt) definitions;
    SingletonSource singletons[SINGLETON_COUNT];
    Includes includes;
    size_t lathe_triangles, blob_cells; /* of all the recipes so far */
} Parser;

typedef ARRAY_OF(Keyframe) KeyframeList;

/* The words that parse_member takes. */
#define MEMBER_WORDS                                                                                                   \
    WORD_SPHERE, WORD_PLANE, WORD_QUAD, WORD_BOX, WORD_CYLINDER, WORD_CONE, WORD_TORUS, WORD_TEXT, WORD_MESH,          \
        WORD_BLOB, WORD_LATHE, WORD_VILLAGE, WORD_BLOSSOM, WORD_UNION, WORD_INTERSECTION, WORD_DIFFERENCE, WORD_LIGHT, \
        WORD_GROUP, WORD_INSTANCE, WORD_INCLUDE

/* parse_group.c */
void parse_member(Parser *parser, WordId word, uint32_t group);
void parse_definition(Parser *parser);
uint32_t parser_add_group(Parser *parser, Group group);
void parser_add_object(Parser *parser, Object object);
void parser_add_light(Parser *parser, Light light);

/* parse_object.c */
void parse_shape(Parser *parser, WordId word, uint32_t group);

uint32_t parser_add_source(Parser *parser, ModelSource source);
void parser_add_mesh(Parser *parser, const Block *block, uint32_t group, ModelUse use);

/* parse_light.c */
void parse_light(Parser *parser, uint32_t group);

/* parse_include.c */
void parse_include(Parser *parser, uint32_t group);

/* parse_csg.c. All that has been added since `from` is one operand, whose word is at `place`. */
void csg_check_operand(Parser *parser, Mark from, TextLocation place);
void csg_share_material(Parser *parser, Mark from);
void csg_check_depth(Parser *parser);

/* parse_text.c */
Recipe parse_text(Parser *parser, Block *block);

/* parse_recipe.c */
void parse_recipe(Parser *parser, WordId word, uint32_t group);

/* parse_material.c */
void parse_material(Parser *parser);

uint32_t parser_add_material(Parser *parser, Material material);
uint32_t parser_material_of(Parser *parser, const Block *block);

/* parse_track.c. A key's `words` start with its three channels, and what it leaves out stays as in `before`. */
void parse_key(Parser *parser, const WordId *words, const Keyframe *before, KeyframeList *keys);
Track parser_finish_track(Parser *parser, const Block *owner, KeyframeList *keys);

/* parse.c. The first reads to the end of the file at hand, and puts its shapes in that group. */
void parse_file(Parser *parser, uint32_t group);

FileReference parser_file_of(Parser *parser, const Block *block);

/* Where a path leads, counting from the folder of the file that it is in. */
FileReference parser_resolve(Parser *parser, Span path, TextLocation place);

/* A copy that lasts as long as the scene. NULL for no items, and on failure. */
const void *parser_keep(Parser *parser, const void *items, size_t count, size_t size);
