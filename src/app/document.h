/* What the user has asked to see: a built-in scene, a scene file, a model in the studio, or a panorama. */
#pragma once

#include "app/studio.h"
#include "optics/workbench.h"
#include "trace/light_store.h"

#define MOST_STOPS 20.0F

typedef enum DocumentKind {
    DOCUMENT_BUILTIN,
    DOCUMENT_SCENE_FILE,
    DOCUMENT_MODEL,
    DOCUMENT_PANORAMA,
    DOCUMENT_EMPTY
} DocumentKind;

typedef struct Request {
    const char *name;     /* must outlast the subject; NULL for an empty one */
    const Kernel *kernel; /* without one it is only read, and not made ready to trace */
    ImportSettings import;
    UpAxis up; /* these two are for a model */
    Look look;
    float stops; /* of exposure, above the automatic one */
} Request;

typedef struct Document {
    const char *name;
    DocumentKind kind;
    Scene scene;
    Studio studio; /* for a model */
    TraceScene world;
    Workbench *workbench; /* for a 2D scene, whose `scene` and `world` are empty; else NULL */
    float stops;
    LightStore *store; /* its baked light, once there is any */
} Document;

DocumentKind document_kind_of(const char *name);

/* NULL on failure. */
Document *document_load(Request request, Error *error);
void document_free(Document *document);

/* For a model. After a failure the subject can only be freed. */
bool document_rearrange(Document *document, UpAxis up, Look look, Pool *pool, Error *error);

static inline double document_tour_length_s(const Document *document) {
    return document->workbench ? WORKBENCH_TOUR_S : camera_tour_length_s(&document->scene.camera);
}

void document_expose(Document *document, float stops);

/* On standard error. */
void document_print_warnings(const Document *document);
