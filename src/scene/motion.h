/* Movement over time: keyframes, and the two motions that need none. */
#pragma once

#include "scene/animation.h"

/* A group's key holds a translation, a turn and a scale; a camera's holds its position, look_at and fov. */
typedef enum KeyChannel {
    KEY_TRANSLATE = 0,
    KEY_TURN = 1,
    KEY_SCALE = 2,
    KEY_POSITION = 0,
    KEY_LOOK_AT = 1,
    KEY_FOV = 2,
    KEY_CHANNELS = 3,
} KeyChannel;

typedef struct Keyframe {
    float time_s;
    Vec3 values[KEY_CHANNELS];
} Keyframe;

typedef struct Track {
    const Keyframe *keys; /* in rising order of time */
    size_t count;
    bool loops;       /* from the last key straight on to the first */
    bool is_straight; /* from key to key at an even pace, turning the short way, as model files have it */
} Track;

/* A curve through the keys, of which there must be at least one. */
Keyframe track_at(const Track *track, double time_s);

/* Turns are vectors along their axis, as long as their angle in radians. */
typedef struct Motion {
    Track track;
    Vec3 spin_per_s;
    Vec3 sway_offset, sway_turn;     /* the extremes of a sine wave */
    float sway_period_s, sway_phase; /* the phase is in periods */
    const AnimatedNode *node;        /* in place of all that, for a node that a file's clips drive; else NULL */
} Motion;

/* x, y, z and w, of any length. */
Vec3 rotation_vector_of_quaternion(Float4 q);

/* For one without a `node`. */
Affine motion_at(const Motion *motion, double time_s);

/* Scales, then turns, then translates. */
Affine placement_of(Vec3 translation, Affine rotation, Vec3 scale);
