#include "scene/motion.h"

static const double FULL_TURN = 6.283185307179586;

static Vec3 slope(const Keyframe *from, int channel) {
    const Keyframe *to = from + 1;
    return vec3_scale(vec3_sub(to->values[channel], from->values[channel]), 1 / (to->time_s - from->time_s));
}

static Vec3 velocity_at_key(const Track *track, size_t index, int channel) {
    const size_t last_span = track->count - 2;
    const size_t span_before = index > 0 ? index - 1 : track->loops ? last_span : 0;
    const size_t span_after = index <= last_span ? index : track->loops ? 0 : last_span;
    const Vec3 before = slope(&track->keys[span_before], channel);
    const Vec3 after = slope(&track->keys[span_after], channel);
    /* Two equal keys mean a rest, which the curve must not overshoot. */
    const bool rests = vec3_max_abs(before) == 0 || vec3_max_abs(after) == 0;
    return rests ? vec3_splat(0) : vec3_lerp(before, after, 0.5F);
}

static Float4 quaternion_of(Vec3 turn) {
    const Vec3 part = vec3_scale(vec3_normalize(turn), sinf(vec3_length(turn) / 2));
    return (Float4){part.x, part.y, part.z, cosf(vec3_length(turn) / 2)};
}

Vec3 rotation_vector_of_quaternion(Float4 q) {
    const Vec3 part = {q[0], q[1], q[2]};
    return vec3_scale(vec3_normalize(part), 2 * atan2f(vec3_length(part), q[3]));
}

/* Shoemake, "Animating Rotation with Quaternion Curves", 1985. */
static Vec3 slerp(Vec3 from_turn, Vec3 to_turn, float t) {
    const Float4 from = quaternion_of(from_turn);
    const Float4 to = quaternion_of(to_turn);
    const float cosine = float4_dot3(from, to) + from[3] * to[3];
    const float angle = max_f(acosf(min_f(fabsf(cosine), 1)), 1e-3F);
    return rotation_vector_of_quaternion(from * sinf((1 - t) * angle) + to * copysignf(sinf(t * angle), cosine));
}

/* Cubic Hermite spans, with Catmull and Rom's tangents. */
static Keyframe between_keys(const Track *track, size_t index, float time_s) {
    const Keyframe *from = &track->keys[index];
    const float duration_s = from[1].time_s - from->time_s;
    const float t = saturate((time_s - from->time_s) / duration_s);
    Keyframe key = {.time_s = time_s};
    for (int channel = 0; channel < KEY_CHANNELS; channel++) {
        if (track->is_straight) {
            key.values[channel] =
                (channel == KEY_TURN ? slerp : vec3_lerp)(from->values[channel], from[1].values[channel], t);
            continue;
        }
        Vec3 value = vec3_lerp(from->values[channel], from[1].values[channel], smoothstep(0, 1, t));
        value = vec3_along(value, velocity_at_key(track, index, channel), duration_s * t * square(1 - t));
        key.values[channel] =
            vec3_along(value, velocity_at_key(track, index + 1, channel), duration_s * t * t * (t - 1));
    }
    return key;
}

Keyframe track_at(const Track *track, double time_s) {
    if (track->count == 1)
        return track->keys[0];
    const double first_s = (double)track->keys[0].time_s;
    const double length_s = (double)track->keys[track->count - 1].time_s - first_s;
    if (track->loops)
        time_s -= length_s * floor((time_s - first_s) / length_s);
    size_t low = 0;
    for (size_t high = track->count - 1; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        if ((double)track->keys[middle].time_s <= time_s)
            low = middle;
        else
            high = middle;
    }
    return between_keys(track, low, (float)time_s);
}

Affine placement_of(Vec3 translation, Affine rotation, Vec3 scale) {
    Affine placement = affine_compose(rotation, affine_scaling(scale, vec3_splat(0)));
    placement.origin = translation;
    return placement;
}

/* Angles are reduced in double precision, so that motion is as smooth after a week as at the start. */
Affine motion_at(const Motion *motion, double time_s) {
    const double spin = fmod((double)vec3_length(motion->spin_per_s) * time_s, FULL_TURN);
    Affine map = affine_rotation(vec3_scale(vec3_normalize(motion->spin_per_s), (float)spin));
    if (motion->sway_period_s > 0) {
        const float wave =
            (float)sin(FULL_TURN * (time_s / (double)motion->sway_period_s + (double)motion->sway_phase));
        const Affine turn = affine_rotation(vec3_scale(motion->sway_turn, wave));
        map = affine_compose(placement_of(vec3_scale(motion->sway_offset, wave), turn, vec3_splat(1)), map);
    }
    if (motion->track.count > 0) {
        const Keyframe key = track_at(&motion->track, time_s);
        const Affine turn = affine_rotation(key.values[KEY_TURN]);
        map = affine_compose(placement_of(key.values[KEY_TRANSLATE], turn, key.values[KEY_SCALE]), map);
    }
    return map;
}
