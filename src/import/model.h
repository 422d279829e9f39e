/* What a reader makes of a model file. Meshes, materials, images and warnings go straight into the scene that will show
 * it. Its groups, objects and lights stay apart, to be placed in that scene any number of times. */
#pragma once

#include "base/lookup.h"
#include "base/pool.h"
#include "base/progress.h"
#include "import/stream.h"
#include "scene/scene.h"

typedef enum UpAxis { UP_UNKNOWN, UP_Y, UP_Z, UP_X, UP_MINUS_Y, UP_MINUS_Z, UP_MINUS_X, UP_AXIS_COUNT } UpAxis;

/* By UpAxis, then NULL. */
extern const char *const UP_NAMES[];

/* What is wanted of a capture that is too large to take whole at once. */
typedef struct ReadOptions {
    bool is_preview;   /* a subset of its points or splats will do */
    const char *field; /* the one to keep, if it cannot keep them all; may be NULL */
} ReadOptions;

/* What a capture tells about how to show it. */
typedef struct CaptureHints {
    Vec3 stretch;   /* by which its axes must be scaled to have one unit, as for degrees and metres */
    Pose view;      /* from near its sensor, in its own coordinates; zeroed if it is best seen from outside */
    bool is_subset; /* it is only a preview */
} CaptureHints;

/* One of a file's cameras. It looks along its group's -Z, with +Y up. */
typedef struct ModelCamera {
    const char *name; /* may be NULL */
    uint32_t group;
    float fov;         /* vertical, in degrees; 0 for a parallel projection */
    float half_height; /* of what a parallel one sees */
} ModelCamera;

typedef struct Model {
    const char *path;   /* for messages, and for finding the files that it names */
    const char *file;   /* where its bytes are while it is read: another file if it is piped or zipped */
    const char *format; /* the usual extension, in lower case, while it is read */
    Scene *scene;
    Pool *pool; /* while it is read; may be NULL */
    Progress *progress;
    Error *error;
    bool starts_no_helper;
    ReadOptions read;

    Contents contents; /* group 0 is the file's own space */
    UpAxis up;
    CaptureHints hints;
    uint32_t camera_group;   /* which looks along its -Z; 0 if there is no camera */
    size_t area_lights;      /* which are surfaces that glow, and not among the lights */
    bool counts_meshes_once; /* the format's tools count a mesh's triangles once, however often it is placed */
    bool is_literal;         /* the format says how it is shaded: its normals and colours are not doubted */
    bool has_facets;         /* the format is for making things, whose faces come out flat */
    ARRAY_OF(AnimationClip) clips;
    ARRAY_OF(ModelCamera) cameras;
    size_t first_mesh, first_material, first_warning; /* of its own, among the scene's */

    Lookup images;  /* by all that a MapSource names */
    uint32_t plain; /* the material for what has none, or MATERIAL_UNSET until it is needed */
} Model;

/* Each reader has this form. Its error starts with the file and the place. */
typedef bool ModelReader(Model *model);

ModelReader ply_read, stl_read, obj_read, off_read, collada_read, threemf_read, gltf_read, assimp_read;
ModelReader las_read, pcd_read, xyz_read, kitti_read, colmap_read, splat_read, spz_read;

/* Free it even if this fails. */
bool model_start(Model *model, const char *path, Scene *scene, Progress *progress, Error *error);
void model_free(Model *model);

/* Opens the model's own bytes. Close the stream even if this fails. */
bool model_open_stream(const Model *model, Stream *stream_out);

/* These refuse to pass the scene's limits. What they add is the last of its kind. */
bool contents_add_group(Contents *contents, Group group, Error *error);
bool contents_add_object(Contents *contents, Object object, Error *error);
bool model_add_light(Model *model, Light light);
bool model_add_material(Model *model, Material material, uint32_t *index_out);

/* Pale and a little glossy, under whatever colours the mesh has itself. */
Material model_plain_material(void);

/* Turns MATERIAL_UNSET into the index of that one. */
bool model_resolve_material(Model *model, uint32_t *material);

/* A copy that lasts as long as the scene, or NULL if it is empty. Running out of memory shows in the scene's arena. */
const char *model_keep_name(Model *model, Span name);

void model_warn(Model *model, const char *format, ...) PRINTF_LIKE(2);

/* A wide highlight at the usual specular colour of 0.5 or 1 would wash the surface's own out. */
static inline Rgb model_highlight(Rgb specular, float shininess) {
    return specular * min_f(1, square(shininess / 80));
}
