/* The scene in which a model file is shown by itself. The model is turned upright and toward the viewer, and scaled
 * to fit a ball of radius 1 about the origin. One that has lamps of its own, like a Cornell box, is lit by those. */
#pragma once

#include "content/look.h"
#include "content/playback.h"
#include "import/import.h"
#include "scene/scene_bounds.h"
#include "scene/world_transform.h"

/* What the studio's camera circles. */
typedef struct OrbitSubject {
    Vec3 half_size; /* of the bulk */
    bool is_survey; /* a flat cloud of points, which is shown from the south as a map is */
} OrbitSubject;

typedef struct Studio {
    Model model;
    SceneBounds bounds;
    OwnMaterials originals;
    uint32_t floor_material;
    bool hides_floor;
    UpAxis up;
    UpAxis own_up; /* by the file or its shape, once that has been needed */
    Look look;
    Affine turn;       /* from the file's axes to the studio's */
    Pose home;         /* of the camera, for which the lamps are set */
    size_t lamp_count; /* the scene's last lights, which are the studio's own */
    Keyframe tour[5];
    Playback playback;
    Camera own_camera;
    OrbitSubject orbited;   /* zeroed unless that camera circles the model */
    WorldTransform *groups; /* of the model, in its file's space; those that move are at any time */
} Studio;

/* Where a model was put in the studio. Zeroed, it is nowhere. */
typedef struct StudioFrame {
    SceneBounds bounds;
    UpAxis up; /* that its file suggested */
} StudioFrame;

/* Reads and measures the model. Free it even if this fails. */
bool studio_load(Studio *studio, const InputFile *input, ImportSettings settings, Scene *scene, Error *error);
void studio_free(Studio *studio);

/* Splats that training rewrites stay where they were put, so that the view of them stays too. Other models, and splats
 * that are plainly another capture, are framed afresh. */
StudioFrame studio_frame_to_keep(const Studio *studio);
void studio_keep_frame(Studio *studio, const StudioFrame *frame);

/* The turn that brings that axis to +Y. */
Affine studio_upright_turn(UpAxis up);

/* Sets the scene up afresh. With UP_UNKNOWN, it goes by the file, or else guesses. The meshes stay as they are. */
bool studio_arrange(Studio *studio, UpAxis up, Look look, Playback playback, Error *error);
