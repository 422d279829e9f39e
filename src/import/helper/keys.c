#include <stdlib.h>

#include "base/sort.h"
#include "import/helper/helper.h"

/* One channel as a track of its own, which holds that value in all three places. */
static Track track_of(const struct aiNodeAnim *channel, KeyChannel kind, double ticks_per_s, Arena *arena) {
    const struct aiVectorKey *vectors = kind == KEY_TRANSLATE ? channel->mPositionKeys : channel->mScalingKeys;
    const size_t count = kind == KEY_TURN    ? channel->mNumRotationKeys
                         : kind == KEY_SCALE ? channel->mNumScalingKeys
                                             : channel->mNumPositionKeys;
    Keyframe *keys = ARENA_ARRAY(arena, Keyframe, count + 1);
    if (!keys)
        send_failure("out of memory");
    keys->values[KEY_SCALE] = vec3_splat(1);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const struct aiQuatKey *turn = kind == KEY_TURN ? &channel->mRotationKeys[i] : NULL;
        Keyframe key = {.time_s = (float)((turn ? turn->mTime : vectors[i].mTime) / ticks_per_s)};
        key.values[kind] = turn ? rotation_vector_of_quaternion(
                                      (Float4){turn->mValue.x, turn->mValue.y, turn->mValue.z, turn->mValue.w})
                                : vec3_of_vector(vectors[i].mValue);
        if (kept == 0 || key.time_s > keys[kept - 1].time_s)
            keys[kept++] = key;
    }
    return (Track){keys, max_size(kept, 1), .is_straight = true};
}

size_t merge_keys(const struct aiAnimation *animation, const struct aiNodeAnim *channel, Keyframe **keys_out) {
    const double ticks_per_s = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25;
    Arena arena = {0};
    Track tracks[KEY_CHANNELS];
    size_t total = 2;
    for (KeyChannel kind = 0; kind < KEY_CHANNELS; kind++) {
        tracks[kind] = track_of(channel, kind, ticks_per_s, &arena);
        total += tracks[kind].count;
    }
    float *times = ARENA_ARRAY(&arena, float, total);
    Keyframe *keys = *keys_out = calloc(total, sizeof *keys);
    if (!times || !keys)
        send_failure("out of memory");
    size_t count = 2;
    times[1] = (float)(animation->mDuration / ticks_per_s);
    for (KeyChannel kind = 0; kind < KEY_CHANNELS; kind++)
        for (size_t i = 0; i < tracks[kind].count; i++)
            times[count++] = tracks[kind].keys[i].time_s;
    sort_floats(times, total);
    count = 0;
    bool overrides = false;
    for (size_t i = 0; i < total; i++) {
        if (i > 0 && times[i] == times[i - 1])
            continue;
        keys[count].time_s = times[i];
        for (KeyChannel kind = 0; kind < KEY_CHANNELS; kind++) {
            keys[count].values[kind] = track_at(&tracks[kind], (double)times[i]).values[kind];
            overrides |= vec3_max_abs(vec3_sub(keys[count].values[kind], keys->values[kind])) >
                         1e-6F * (1 + vec3_max_abs(keys->values[kind]));
        }
        count++;
    }
    arena_free(&arena);
    return overrides ? count : 0;
}
