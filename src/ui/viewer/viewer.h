/* The mode for looking round a 3D scene: viewer.c is its ModeType, keys.c and mouse.c take input, light.c looks
 * after the kind of light and the bake, and tools.h lists the rest. */
#pragma once

#include "ui/mode.h"
#include "ui/viewer/camera_controller.h"
#include "ui/viewer/tools.h"

typedef struct ViewerLight {
    LightMode chosen, mode;
    BakeJob *job; /* NULL unless a bake is under way */
    double fade_ends_s;
    float unbaked_share; /* in the last picture */
} ViewerLight;

typedef struct Pointer {
    bool is_down, has_dragged;
    Mouse last, last_click;
    double last_click_s;
} Pointer;

struct Viewer {
    Mode mode;
    CameraController controller;
    UpAxis up; /* of the model that the controller was set up for */
    Pointer pointer;
    ViewerLight light;
    bool has_settings; /* the next two have been taken from the command line, and now last from scene to scene */
    Sampling sampling;
    bool overlay;
    SampleReport sampled; /* of a recent picture, for the status line */
    double sampled_s;
    Tools tools;
    Viewpoint first_view; /* to go to once the picture's shape is known */
    bool has_first_view;
    Pose followed; /* where the view was last put, and not steered */
};

extern const ModeBinding VIEWER_BINDINGS[], VIEWER_MORE_BINDINGS[];

bool viewer_take_event(Mode *mode, const Event *event);

/* playback_keys.c. The first goes to the scene's own camera, or to the chosen one of a model's. */
void view_go_home(Viewer *viewer, bool is_parallel);

/* Whether the view is through one of the file's cameras, and has not been steered away from it. */
bool playback_follows_camera(const Viewer *viewer);
void playback_follow_camera(Viewer *viewer, double time_s);
ModeAction playback_step_clip, playback_next_camera;

/* Starts a bake if the chosen light needs one. Stop it before the document changes. */
void viewer_light_start(ViewerLight *light, Mode *mode);
void viewer_light_stop(ViewerLight *light);
void viewer_light_abandon(ViewerLight *light, Mode *mode); /* stops, and drops what an unfinished bake has made */
void viewer_light_update(ViewerLight *light, Mode *mode, double now_s);
void viewer_light_apply(ViewerLight *light, const Document *document, double now_s, FrameView *view);
void viewer_light_cycle(ViewerLight *light, Mode *mode);
