/* The animation of a model file, as glTF defines it: clips, whose channels each drive one property of one node. None of
 * it changes once it is loaded; which clip plays is an argument. */
#pragma once

#include "base/affine.h"
#include "base/float4.h"

/* A clip's index or one of these. Zero, the first clip, is the default. */
typedef uint32_t ClipChoice;

#define CLIP_NONE UINT32_MAX      /* every node is at rest */
#define CLIP_ALL (UINT32_MAX - 1) /* all play at once, and the first to drive a property has it */

typedef struct AnimationClip {
    const char *name; /* may be NULL */
    float duration_s;
} AnimationClip;

typedef enum Interpolation { INTERPOLATION_LINEAR, INTERPOLATION_STEP, INTERPOLATION_CUBIC } Interpolation;

typedef enum NodeProperty { NODE_TRANSLATION, NODE_ROTATION, NODE_SCALE, NODE_WEIGHTS } NodeProperty;

typedef struct AnimationChannel {
    uint32_t clip;
    NodeProperty property;
    Interpolation interpolation;
    float period_s;       /* its clip's duration, after which it starts over */
    const float *times_s; /* of at least one key, and never falling */
    const float *values;  /* `width` for each key; a cubic key has an in-tangent, a value and an out-tangent */
    size_t key_count, width;
} AnimationChannel;

/* Scales, then rotates, then translates. */
typedef struct Trs {
    Vec3 translation;
    Float4 rotation; /* a quaternion: x, y, z and w */
    Vec3 scale;
} Trs;

typedef struct AnimatedNode {
    Trs rest;
    const AnimationChannel *channels; /* in the order of their clips */
    size_t channel_count;
} AnimatedNode;

/* The quaternion may have any length. */
Affine trs_to_affine(Trs trs);

/* NULL if that clip leaves the property at rest, or if the node is NULL. */
const AnimationChannel *animated_node_channel(const AnimatedNode *node, ClipChoice clip, NodeProperty property);

/* Whether that clip drives its translation, rotation or scale. */
bool animated_node_moves(const AnimatedNode *node, ClipChoice clip);

Affine animated_node_at(const AnimatedNode *node, ClipChoice clip, double time_s);

/* Writes `width` numbers. */
void animation_channel_at(const AnimationChannel *channel, double time_s, float *values_out);
