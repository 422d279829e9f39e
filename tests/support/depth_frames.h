/* Posed RGB-D frames of a ball, seen from all round. Its upper half is red and its lower half blue. */
#pragma once

#include "scene/mesh.h"

#define BALL_CENTER ((Vec3){0.3F, -0.2F, 0.1F})
#define BALL_RADIUS 0.25F

typedef enum FrameLayout {
    LAYOUT_SEVEN_SCENES,
    LAYOUT_TUM,
    LAYOUT_REDWOOD,
    LAYOUT_POSE_LIST,
    LAYOUT_COUNT
} FrameLayout;

typedef struct BallCapture {
    FrameLayout layout;
    int frame_count;
    int width;     /* of pictures in the shape 4:3 */
    float noise_m; /* the standard deviation of the depths */
} BallCapture;

/* Makes the folder, and adds the frames from `first` up to `end` to it. */
void write_ball_frames(const char *folder, BallCapture capture, int first, int end);

/* The RMS distance of the mesh's vertices from the ball. */
double ball_error_m(const Mesh *mesh);
