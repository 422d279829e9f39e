/* The interpolations are those of the glTF 2.0 specification, appendix C. */
#include "scene/animation.h"

static float quaternion_dot(Float4 a, Float4 b) {
    return float4_dot3(a, b) + a[3] * b[3];
}

Affine trs_to_affine(Trs trs) {
    const float length2 = quaternion_dot(trs.rotation, trs.rotation);
    const Float4 q = length2 > 1e-30F && length2 < 1e30F ? trs.rotation / sqrtf(length2) : (Float4){0, 0, 0, 1};
    const float x = q[0];
    const float y = q[1];
    const float z = q[2];
    const float w = q[3];
    return (Affine){vec3_scale(vec3(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)), trs.scale.x),
                    vec3_scale(vec3(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)), trs.scale.y),
                    vec3_scale(vec3(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)), trs.scale.z),
                    trs.translation};
}

const AnimationChannel *animated_node_channel(const AnimatedNode *node, ClipChoice clip, NodeProperty property) {
    for (size_t i = 0; node && i < node->channel_count; i++)
        if (node->channels[i].property == property && (node->channels[i].clip == clip || clip == CLIP_ALL))
            return &node->channels[i];
    return NULL;
}

bool animated_node_moves(const AnimatedNode *node, ClipChoice clip) {
    return animated_node_channel(node, clip, NODE_TRANSLATION) || animated_node_channel(node, clip, NODE_ROTATION) ||
           animated_node_channel(node, clip, NODE_SCALE);
}

/* The moment at which a lap ends shows the last key, and not the first again. */
static float time_in_clip(double time_s, float period_s) {
    if (!(period_s > 0 && time_s > 0))
        return 0;
    const double within_s = fmod(time_s, (double)period_s);
    return within_s > 0 ? (float)within_s : period_s;
}

/* The last key that is not after that time, or else the first. */
static size_t key_before(const AnimationChannel *channel, float time_s) {
    size_t low = 0;
    for (size_t high = channel->key_count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        if (channel->times_s[middle] <= time_s)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The short way round (Shoemake, "Animating Rotation with Quaternion Curves", 1985). */
static void slerp_quaternions(const float *from, const float *to, float t, float *quaternion_out) {
    const float cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    const float angle = max_f(acosf(min_f(fabsf(cosine), 1)), 1e-3F);
    const float from_share = sinf((1 - t) * angle) / sinf(angle);
    const float to_share = copysignf(sinf(t * angle) / sinf(angle), cosine);
    for (int i = 0; i < 4; i++)
        quaternion_out[i] = from_share * from[i] + to_share * to[i];
}

static void hermite(const float *from, size_t width, float t, float duration_s, float *values_out) {
    const float *out_tangent = from + width;
    const float *in_tangent = from + 2 * width;
    const float *to = from + 3 * width;
    for (size_t i = 0; i < width; i++)
        values_out[i] = lerp(from[i], to[i], t * t * (3 - 2 * t)) +
                        duration_s * t * (1 - t) * ((1 - t) * out_tangent[i] - t * in_tangent[i]);
}

void animation_channel_at(const AnimationChannel *channel, double time_s, float *values_out) {
    const float now_s = time_in_clip(time_s, channel->period_s);
    const size_t key = key_before(channel, now_s);
    const size_t width = channel->width;
    const bool is_cubic = channel->interpolation == INTERPOLATION_CUBIC;
    const float *from = channel->values + (is_cubic ? 3 * key + 1 : key) * width;
    if (channel->interpolation == INTERPOLATION_STEP || key + 1 == channel->key_count ||
        now_s <= channel->times_s[key]) {
        memcpy(values_out, from, width * sizeof *from);
        return;
    }
    const float duration_s = channel->times_s[key + 1] - channel->times_s[key];
    const float t = saturate((now_s - channel->times_s[key]) / duration_s);
    if (is_cubic)
        hermite(from, width, t, duration_s, values_out);
    else if (channel->property == NODE_ROTATION)
        slerp_quaternions(from, from + width, t, values_out);
    else
        for (size_t i = 0; i < width; i++)
            values_out[i] = lerp(from[i], from[width + i], t);
}

Affine animated_node_at(const AnimatedNode *node, ClipChoice clip, double time_s) {
    Trs trs = node->rest;
    for (NodeProperty property = NODE_TRANSLATION; property <= NODE_SCALE; property++) {
        const AnimationChannel *channel = animated_node_channel(node, clip, property);
        float v[4] = {0};
        if (!channel)
            continue;
        animation_channel_at(channel, time_s, v);
        if (property == NODE_ROTATION)
            trs.rotation = (Float4){v[0], v[1], v[2], v[3]};
        else
            *(property == NODE_SCALE ? &trs.scale : &trs.translation) = vec3(v[0], v[1], v[2]);
    }
    return trs_to_affine(trs);
}
