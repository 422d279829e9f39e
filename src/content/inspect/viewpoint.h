/* Places for the camera that can be named: the standard views, and a position in the file's coordinates. */
#pragma once

#include "content/inspect/file_frame.h"

typedef enum StandardView {
    VIEW_FRONT,
    VIEW_BACK,
    VIEW_LEFT,
    VIEW_RIGHT,
    VIEW_TOP,
    VIEW_BOTTOM,
    VIEW_ISO,
    VIEW_COUNT
} StandardView;

/* By StandardView, then NULL. */
extern const char *const VIEW_NAMES[];

typedef enum ViewpointKind { VIEWPOINT_OWN, VIEWPOINT_STANDARD, VIEWPOINT_CAMERA } ViewpointKind;

/* Zeroed, it leaves the camera where the scene has it. */
typedef struct Viewpoint {
    ViewpointKind kind;
    StandardView view;
    Vec3d position, look_at;
    float fov; /* 0 for the scene's own */
    bool is_parallel;
} Viewpoint;

/* `aspect` is the picture's width over its height. */
Pose viewpoint_pose(const Viewpoint *viewpoint, const FileFrame *frame, Pose own, float aspect);

Viewpoint viewpoint_of_pose(Pose pose, bool is_parallel, const FileFrame *frame);

/* Shows all of a box, from a direction in the world. */
Pose pose_framing(const FileFrame *frame, FileBox box, Vec3 toward_camera, float fov, bool is_parallel, float aspect);

/* From the point looked at, in the world. */
Vec3 standard_view_direction(const FileFrame *frame, StandardView view);
