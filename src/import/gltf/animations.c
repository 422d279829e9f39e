/* The file's animations become clips, and each node gets the channels that drive it. */
#ifdef HAVE_JANSSON

#include <stdlib.h>

#include "import/fields.h"
#include "import/gltf/gltf.h"

typedef struct TargetedChannel {
    size_t node;
    AnimationChannel channel;
} TargetedChannel;

typedef struct AnimationReader {
    Gltf *gltf;
    GltfFile *file;
    const float **numbers; /* of each accessor, once a channel has used it; most share their times */
    ARRAY_OF(TargetedChannel) channels;
} AnimationReader;

static bool read_numbers(AnimationReader *reader, const json_t *index, const float **numbers_out, size_t *count_out) {
    Accessor accessor;
    if (!gltf_accessor(reader->file, index, 1, &accessor))
        return false;
    const float **kept = &reader->numbers[(size_t)json_number_value(index)];
    *count_out = accessor.count * accessor.width;
    if (!*kept) {
        float *numbers = GLTF_ARRAY(reader->file, &reader->gltf->model->scene->arena, float, *count_out);
        for (size_t i = 0; numbers && i < accessor.count; i++)
            for (size_t k = 0; k < accessor.width; k++)
                numbers[i * accessor.width + k] = accessor_number(&accessor, i, k);
        *kept = numbers;
    }
    *numbers_out = *kept;
    return *kept;
}

static bool read_sampler(AnimationReader *reader, const json_t *sampler, AnimationChannel *channel) {
    const char *name = json_text(sampler, "interpolation");
    channel->interpolation = strcmp(name, "STEP") == 0          ? INTERPOLATION_STEP
                             : strcmp(name, "CUBICSPLINE") == 0 ? INTERPOLATION_CUBIC
                                                                : INTERPOLATION_LINEAR;
    size_t count = 0;
    if (!read_numbers(reader, json_object_get(sampler, "input"), &channel->times_s, &channel->key_count) ||
        !read_numbers(reader, json_object_get(sampler, "output"), &channel->values, &count))
        return false;
    const size_t per_key = channel->width * (channel->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    return (channel->key_count > 0 && count / per_key >= channel->key_count) ||
           FAIL(reader->file->error, "it has %zu keys of %zu numbers each, but %zu numbers", channel->key_count,
                per_key, count);
}

/* KHR_animation_pointer can name a node's property too, as in /nodes/3/rotation. Returns the property's name. */
static const char *follow_pointer(const GltfFile *file, const char *pointer, size_t *node_out) {
    static const char PREFIX[] = "/nodes/";
    char *end = NULL;
    if (strncmp(pointer, PREFIX, strlen(PREFIX)) != 0 || !is_digit(pointer[strlen(PREFIX)]))
        return pointer;
    *node_out = strtoul(pointer + strlen(PREFIX), &end, 10);
    return *end == '/' && *node_out < gltf_count(file, "nodes") ? end + 1 : pointer;
}

/* Leaves the channel's width 0 if it drives nothing that is shown. */
static bool read_target(const AnimationReader *reader, const json_t *target, TargetedChannel *targeted) {
    static const char *const NAMES[] = {[NODE_TRANSLATION] = "translation",
                                        [NODE_ROTATION] = "rotation",
                                        [NODE_SCALE] = "scale",
                                        [NODE_WEIGHTS] = "weights"};
    const GltfFile *file = reader->file;
    const char *path = json_text(target, "path");
    targeted->node = SIZE_MAX;
    if (strcmp(path, "pointer") == 0)
        path = follow_pointer(file, json_text(json_extension(target, "KHR_animation_pointer"), "pointer"),
                              &targeted->node);
    else if (json_object_get(target, "node") &&
             !gltf_index(file, "nodes", json_object_get(target, "node"), &targeted->node))
        return false;
    NodeProperty property = NODE_TRANSLATION;
    while (property < NODE_WEIGHTS && strcmp(path, NAMES[property]) != 0)
        property++;
    if (strcmp(path, NAMES[property]) != 0 || targeted->node == SIZE_MAX) {
        model_warn(file->model, "the animation of '%.80s' is not played", path_name(path));
        return true;
    }
    targeted->channel.property = property;
    targeted->channel.width = property == NODE_ROTATION ? 4 : property == NODE_WEIGHTS ? 0 : 3;
    const json_t *mesh = json_object_get(gltf_item(file, "nodes", targeted->node), "mesh");
    size_t index = 0;
    if (property != NODE_WEIGHTS || !mesh)
        return true;
    if (!gltf_index(file, "meshes", mesh, &index))
        return false;
    targeted->channel.width = gltf_morph_target_count(gltf_item(file, "meshes", index));
    return true;
}

static bool read_channel(AnimationReader *reader, const json_t *animation, const json_t *json, AnimationClip *clip) {
    Error *error = reader->file->error;
    TargetedChannel targeted = {.channel.clip = (uint32_t)reader->gltf->model->clips.count};
    AnimationChannel *channel = &targeted.channel;
    size_t sampler = 0;
    if (!read_target(reader, json_object_get(json, "target"), &targeted))
        return false;
    if (channel->width == 0)
        return true;
    if (!json_read_index(animation, "samplers", json_object_get(json, "sampler"), &sampler, error) ||
        !read_sampler(reader, json_array_get(json_object_get(animation, "samplers"), sampler), channel))
        return false;
    clip->duration_s = max_f(clip->duration_s, channel->times_s[channel->key_count - 1]);
    return ARRAY_PUSH(reader->channels, targeted) || FAIL_MEMORY(error);
}

static bool read_clip(AnimationReader *reader, const json_t *animation) {
    const json_t *channels = json_object_get(animation, "channels");
    const size_t first = reader->channels.count;
    AnimationClip clip = {.name = gltf_name(reader->gltf, animation)};
    for (size_t i = 0; i < json_array_size(channels); i++)
        if (!read_channel(reader, animation, json_array_get(channels, i), &clip))
            return FAIL_IN(reader->file, "channels", i);
    for (size_t i = first; i < reader->channels.count; i++)
        reader->channels.items[i].channel.period_s = clip.duration_s;
    return ARRAY_PUSH(reader->gltf->model->clips, clip) || FAIL_MEMORY(reader->file->error);
}

/* A motion takes the place of the node's placement. */
static bool animate_node(Gltf *gltf, size_t index, const AnimationChannel *channels, size_t count) {
    Arena *arena = &gltf->model->scene->arena;
    AnimatedNode *animated = ARENA_ARRAY(arena, AnimatedNode, 1);
    Motion *motion = ARENA_ARRAY(arena, Motion, 1);
    if (!animated || !motion)
        return FAIL_MEMORY(gltf->model->error);
    *animated = (AnimatedNode){gltf_node_trs(gltf_item(&gltf->file, "nodes", index)), channels, count};
    motion->node = animated;
    gltf->nodes[index].group.motion = motion;
    gltf->nodes[index].group.placement = affine_identity();
    gltf->nodes[index].coarse_offset = vec3_splat(0);
    return true;
}

/* A counting sort by node, which keeps the order of the clips. */
static bool hand_out_channels(const AnimationReader *reader) {
    GltfFile *file = reader->file;
    const size_t node_count = gltf_count(file, "nodes");
    size_t *starts = GLTF_ARRAY(file, &file->arena, size_t, node_count + 1);
    AnimationChannel *sorted = GLTF_ARRAY(file, &file->model->scene->arena, AnimationChannel, reader->channels.count);
    if (!starts || !sorted)
        return false;
    for (size_t i = 0; i < reader->channels.count; i++)
        starts[reader->channels.items[i].node]++;
    for (size_t node = 0; node < node_count; node++)
        starts[node + 1] += starts[node];
    for (size_t i = reader->channels.count; i-- > 0;)
        sorted[--starts[reader->channels.items[i].node]] = reader->channels.items[i].channel;
    for (size_t node = 0; node < node_count; node++)
        if (starts[node + 1] > starts[node] &&
            !animate_node(reader->gltf, node, sorted + starts[node], starts[node + 1] - starts[node]))
            return false;
    return true;
}

bool gltf_read_animations(Gltf *gltf) {
    GltfFile *file = &gltf->file;
    AnimationReader reader = {gltf, file,
                              .numbers = GLTF_ARRAY(file, &file->arena, const float *, gltf_count(file, "accessors"))};
    bool ok = reader.numbers;
    for (size_t i = 0; ok && i < gltf_count(file, "animations"); i++)
        ok = read_clip(&reader, gltf_item(file, "animations", i)) || FAIL_IN(file, "animations", i);
    ok = ok && (reader.channels.count == 0 || hand_out_channels(&reader));
    free(reader.channels.items);
    return ok;
}

#endif
