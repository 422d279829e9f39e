/* The file as a whole, and the blocks that a scene has one of. */
#include "scene/parse.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/parser.h"

static const Pose DEFAULT_POSE = {{0, 2, 7}, {0, 1, 0}, .fov = 50};
static const float DEFAULT_SPEED = 4;

const void *parser_keep(Parser *parser, const void *items, size_t count, size_t size) {
    void *copy = count ? arena_alloc(&parser->scene->arena, count, size) : NULL;
    reader_has_memory(&parser->reader, copy || !count);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

FileReference parser_resolve(Parser *parser, Span path, TextLocation place) {
    if (parser->reader.failed)
        return (FileReference){0};
    const char *resolved = path_resolve(&parser->scene->arena, place.path, path.start, path.length);
    reader_has_memory(&parser->reader, resolved);
    return (FileReference){resolved, place};
}

FileReference parser_file_of(Parser *parser, const Block *block) {
    const Value *name = block_find(block, WORD_FILE);
    if (!name)
        reader_fail(&parser->reader, block->place, "expected 'file' in this '%s'", block->title);
    return name ? parser_resolve(parser, name->text, name->place) : (FileReference){0};
}

static Pose pose_of(const Block *block, Pose otherwise) {
    return (Pose){block_vector(block, WORD_POSITION, otherwise.position),
                  block_vector(block, WORD_LOOK_AT, otherwise.look_at),
                  .fov = block_number(block, WORD_FOV, otherwise.fov)};
}

static void require_view(Reader *reader, TextLocation place, Vec3 position, Vec3 look_at) {
    if (vec3_length(vec3_sub(position, look_at)) < SCENE_MIN_SIZE)
        reader_fail(reader, place, "expected 'look_at' to differ from 'position'");
}

/* What the first keys leave out comes from the camera's own words, which may stand after them. */
static void complete_keys(Reader *reader, const Block *camera, KeyframeList *keys) {
    const Pose pose = pose_of(camera, DEFAULT_POSE);
    const Vec3 own[KEY_CHANNELS] = {pose.position, pose.look_at, vec3_splat(pose.fov)};
    for (size_t i = 0; i < keys->count; i++) {
        Vec3 *values = keys->items[i].values;
        for (int channel = 0; channel < KEY_CHANNELS; channel++)
            values[channel] = isnan(values[channel].x) ? own[channel] : values[channel];
        require_view(reader, camera->place, values[KEY_POSITION], values[KEY_LOOK_AT]);
    }
}

static void parse_camera(Parser *parser, Scene *scene) {
    static const WordId WORDS_IN[] = {WORD_POSITION, WORD_LOOK_AT, WORD_FOV,      WORD_KEY,   WORD_LOOP,
                                      WORD_ORBIT,    WORD_SPEED,   WORD_APERTURE, WORD_FOCUS, WORD_NONE};
    static const WordId WORDS_IN_KEY[] = {WORD_POSITION, WORD_LOOK_AT, WORD_FOV, WORD_NONE};
    Reader *reader = &parser->reader;
    Block block = block_open(reader, "camera", WORDS_IN);
    KeyframeList keys = {0};
    while (block_next(reader, &block))
        parse_key(parser, WORDS_IN_KEY, &(Keyframe){0, {{NAN, 0, 0}, {NAN, 0, 0}, {NAN, 0, 0}}}, &keys);
    complete_keys(reader, &block, &keys);
    Camera *camera = &scene->camera;
    *camera = (Camera){
        .start = DEFAULT_POSE,
        .lens = {.aperture = block_number(&block, WORD_APERTURE, 0), .focus = block_number(&block, WORD_FOCUS, 0)}};
    camera->path = parser_finish_track(parser, &block, &keys);
    camera->start = pose_of(&block, camera_tour(camera, 0, false));
    camera->steering = block_find(&block, WORD_ORBIT) ? STEERING_ORBIT : STEERING_WALK;
    camera->speed = block_number(&block, WORD_SPEED, DEFAULT_SPEED);
    require_view(reader, block_place(&block, WORD_LOOK_AT), camera->start.position, camera->start.look_at);
}

static void parse_sky(Parser *parser, Scene *scene) {
    static const WordId WORDS_IN[] = {WORD_COLOR,  WORD_ZENITH, WORD_HORIZON, WORD_GROUND,
                                      WORD_CLOUDS, WORD_FILE,   WORD_NONE};
    const Block block = block_read(&parser->reader, "sky", WORDS_IN);
    Sky *sky = &scene->sky;
    *sky = (Sky){0};
    scene->has_sky_block = true;
    const bool has_file = block_find(&block, WORD_FILE);
    const Rgb color = block_color(&block, WORD_COLOR, block_color(&block, WORD_HORIZON, rgb_grey(has_file ? 1 : 0)));
    sky->zenith = block_color(&block, WORD_ZENITH, color);
    sky->horizon = block_color(&block, WORD_HORIZON, block_color(&block, WORD_COLOR, sky->zenith));
    sky->ground = block_color(&block, WORD_GROUND, block_color(&block, WORD_COLOR, sky->horizon));
    sky->clouds = block_number(&block, WORD_CLOUDS, 0);
    if (has_file)
        sky->file = parser_file_of(parser, &block);
}

static void parse_fog(Parser *parser, Scene *scene) {
    static const WordId WORDS_IN[] = {WORD_DISTANCE, WORD_COLOR, WORD_NONE};
    const Block block = block_read(&parser->reader, "fog", WORDS_IN);
    scene->fog = (Fog){1 / block_number(&block, WORD_DISTANCE, INFINITY), block_find(&block, WORD_COLOR),
                       block_color(&block, WORD_COLOR, rgb_grey(0))};
}

static WordId next_block(Parser *parser, Block *file) {
    static const WordId WORDS_OF_2D[] = {WORD_EMITTER, WORD_LINE, WORD_ARC,      WORD_CIRCLE, WORD_PRISM,
                                         WORD_POLYGON, WORD_LENS, WORD_DETECTOR, WORD_RULER};
    Reader *reader = &parser->reader;
    for (size_t i = 0; i < COUNT_OF(WORDS_OF_2D); i++)
        if (span_is(reader->next.text, WORDS[WORDS_OF_2D[i]].name))
            reader_fail(reader, reader->next.place, "'%s' is a 2D word, and a 2D scene needs an 'optics' block",
                        WORDS[WORDS_OF_2D[i]].name);
    return block_next(reader, file);
}

/* A file's own block counts in place of one that it includes, so that a whole scene can be included in another. */
static void parse_singleton(Parser *parser, Singleton which, TextLocation place) {
    static const char *const NAMES[] = {"camera", "sky", "fog"};
    static void (*const PARSERS[])(Parser *, Scene *) = {parse_camera, parse_sky, parse_fog};
    SingletonSource *source = &parser->singletons[which];
    if (source->place.path == place.path && (source->place.line != place.line || source->place.column != place.column))
        reader_fail(&parser->reader, place, "expected one '%s' in the scene, and line %u has one already", NAMES[which],
                    source->place.line);
    const bool counts = source->place.line == 0 || parser->includes.depth <= source->include_depth;
    if (counts)
        *source = (SingletonSource){place, parser->includes.depth};
    PARSERS[which](parser, counts ? parser->scene : &(Scene){0});
}

void parse_file(Parser *parser, uint32_t group) {
    static const WordId WORDS_IN[] = {WORD_CAMERA, WORD_SKY,     WORD_FOG, WORD_MATERIAL_BLOCK,
                                      WORD_DEFINE, MEMBER_WORDS, WORD_NONE};
    Block file = {.words = WORDS_IN};
    for (WordId word; (word = next_block(parser, &file));)
        switch (word) {
        case WORD_CAMERA: parse_singleton(parser, SINGLETON_CAMERA, file.word_place); break;
        case WORD_SKY: parse_singleton(parser, SINGLETON_SKY, file.word_place); break;
        case WORD_FOG: parse_singleton(parser, SINGLETON_FOG, file.word_place); break;
        case WORD_MATERIAL_BLOCK: parse_material(parser); break;
        case WORD_DEFINE: parse_definition(parser); break;
        default: parse_member(parser, word, group);
        }
}

static void resolve_materials(Parser *parser) {
    const Names *names = &parser->material_names;
    for (size_t i = 0; i < names->entries.count; i++)
        names_require(names, &names->entries.items[i], &parser->reader, "material");
    uint32_t fallback = MATERIAL_UNSET;
    for (size_t i = 0; i < parser->target->objects.count; i++) {
        Object *object = &parser->target->objects.items[i];
        if (object->material != MATERIAL_UNSET || object->shape == SHAPE_MESH)
            continue;
        if (fallback == MATERIAL_UNSET)
            fallback = parser_add_material(parser, material_default());
        object->material = fallback;
    }
}

bool scene_parse(const char *path, const char *text, Scene *scene_out, Error *error) {
    *scene_out = (Scene){.camera = {.start = DEFAULT_POSE, .speed = DEFAULT_SPEED}};
    scene_out->path = arena_string(&scene_out->arena, path, strlen(path));
    Parser parser = {.reader = reader_start(scene_out->path ? scene_out->path : path, text, error),
                     .scene = scene_out,
                     .target = &scene_out->contents};
    reader_has_memory(&parser.reader, scene_out->path);
    parser_add_group(&parser, (Group){.placement = affine_identity()});
    if (parser.reader.next.kind == TOKEN_END)
        reader_fail(&parser.reader, parser.reader.next.place, "expected a scene, but the file is empty");
    parse_file(&parser, 0);
    csg_check_depth(&parser);
    resolve_materials(&parser);
    contents_free(&parser.library);
    names_free(&parser.material_names);
    names_free(&parser.definition_names);
    free(parser.definitions.items);
    free(parser.includes.files.items);
    arena_free(&parser.includes.texts);
    if (parser.reader.failed)
        scene_free(scene_out);
    return !parser.reader.failed;
}
