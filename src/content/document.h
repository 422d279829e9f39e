/* What the user has asked to see: a built-in scene, a scene file, a model in the studio, or a panorama. */
#pragma once

#include "content/studio.h"
#include "content/watch.h"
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

typedef enum LightMode { LIGHTING_AUTO, LIGHTING_DIRECT, LIGHTING_BAKED, LIGHTING_PATH } LightMode;

/* By LightMode, then NULL. */
extern const char *const LIGHT_MODE_NAMES[];

/* How a model is set up in the studio. It can be changed without reading the model again. */
typedef struct Arrangement {
    UpAxis up;
    Look look;
} Arrangement;

typedef struct LoadRequest {
    const char *name;     /* must outlast the document; NULL for an empty one */
    const Kernel *kernel; /* without one it is only read, and not made ready to trace */
    ImportSettings import;
    Arrangement arrangement;
    float stops; /* of exposure, above the automatic one */
} LoadRequest;

typedef struct Document {
    const char *name;
    DocumentKind kind;
    Watch watch;            /* on its file, from before that was read */
    Watch *include_watches; /* for each of the scene's includes */
    bool is_stale;          /* its file has changed since then */
    float stops;
    Workbench *workbench; /* of a 2D scene, which has none of the members below; else NULL */
    Scene scene;
    Studio studio; /* for a model */
    TraceScene world;
    LightStore *store; /* its baked light, once there is any */
} Document;

DocumentKind document_kind_of(const char *name);

/* NULL on failure. */
Document *document_load(LoadRequest request, Error *error);
void document_free(Document *document);

/* For a model. After a failure the document can only be freed. */
bool document_rearrange(Document *document, Arrangement arrangement, Pool *pool, Error *error);

static inline double document_tour_length_s(const Document *document) {
    return document->workbench ? WORKBENCH_TOUR_S : camera_tour_length_s(&document->scene.camera);
}

void document_expose(Document *document, float stops);

/* Never LIGHTING_AUTO. */
LightMode document_light_mode(const Document *document, LightMode chosen);
