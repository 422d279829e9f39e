/* What the user has asked to see: a built-in scene, a scene file, a model in the studio, or a panorama. */
#pragma once

#include "app/studio.h"
#include "optics/workbench.h"
#include "trace/light_store.h"

#define MOST_STOPS 20.0F

typedef enum SubjectKind {
    SUBJECT_BUILTIN,
    SUBJECT_SCENE_FILE,
    SUBJECT_MODEL,
    SUBJECT_PANORAMA,
    SUBJECT_EMPTY
} SubjectKind;

typedef struct Request {
    const char *name;     /* must outlast the subject; NULL for an empty one */
    const Kernel *kernel; /* without one it is only read, and not made ready to trace */
    ImportSettings import;
    UpAxis up; /* these two are for a model */
    Look look;
    float stops; /* of exposure, above the automatic one */
} Request;

typedef struct Subject {
    const char *name;
    SubjectKind kind;
    Scene scene;
    Studio studio; /* for a model */
    Stage stage;
    Workbench *workbench; /* for a 2D scene, whose `scene` and `stage` are empty; else NULL */
    float stops;
    LightStore *store; /* its baked light, once there is any */
} Subject;

SubjectKind subject_kind_of(const char *name);

/* NULL on failure. */
Subject *subject_load(Request request, Error *error);
void subject_free(Subject *subject);

/* For a model. After a failure the subject can only be freed. */
bool subject_rearrange(Subject *subject, UpAxis up, Look look, Pool *pool, Error *error);

static inline double subject_tour_length_s(const Subject *subject) {
    return subject->workbench ? WORKBENCH_TOUR_S : camera_tour_length_s(&subject->scene.camera);
}

void subject_expose(Subject *subject, float stops);

/* On standard error. */
void subject_print_warnings(const Subject *subject);
