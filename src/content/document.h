/* What the user has asked to see: a built-in scene, a scene file, a model in the studio, or a panorama. */
#pragma once

#include "content/document_kind.h"
#include "content/fused_model.h"
#include "content/inspect/inspection.h"
#include "content/inspect/viewpoint.h"
#include "content/studio.h"
#include "content/watch.h"
#include "optics/workbench.h"
#include "trace/light_store.h"

#define MOST_STOPS 20.0F

typedef enum LightMode { LIGHTING_AUTO, LIGHTING_DIRECT, LIGHTING_BAKED, LIGHTING_PATH } LightMode;

/* By LightMode, then NULL. */
extern const char *const LIGHT_MODE_NAMES[];

/* How a model is set up in the studio. It can be changed without reading the model again. */
typedef struct Arrangement {
    UpAxis up;
    Look look;
    Playback playback;
    InspectionChoices inspection; /* these go for a scene too */
} Arrangement;

typedef struct LoadRequest {
    const char *name;     /* must outlast the document; NULL for an empty one */
    const Kernel *kernel; /* without one it is only read, and not made ready to trace */
    ImportSettings import;
    FuseSettings fuse; /* for a folder of RGB-D frames */
    StudioFrame frame; /* to keep from an earlier version of the model, or zeroed */
    Arrangement arrangement;
    bool hides_floor; /* of the studio */
    float stops;      /* of exposure, above the automatic one */
    InspectionRequest inspection;
    bool is_live; /* it may be a folder, and a model that it is compared with is kept, to flip to */
} LoadRequest;

static inline void load_request_drop_inspection(LoadRequest *request) {
    request->inspection = (InspectionRequest){0};
    request->arrangement.inspection = (InspectionChoices){0};
}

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
    Inspection inspection;
    struct Document *counterpart; /* the model that it is compared with, in the same place; may be NULL */
} Document;

/* NULL on failure. */
Document *document_load(LoadRequest request, Error *error);
void document_free(Document *document);

/* After a failure the document can only be freed. */
bool document_rearrange(Document *document, Arrangement arrangement, ImportSettings settings, Error *error);

/* Makes that the scene's own camera, for a picture whose width over its height is `aspect`. */
void document_aim_camera(Document *document, const Viewpoint *viewpoint, float aspect);

static inline double document_tour_length_s(const Document *document) {
    return document->workbench ? WORKBENCH_TOUR_S : camera_tour_length_s(&document->scene.camera);
}

void document_expose(Document *document, float stops);

/* Never LIGHTING_AUTO. */
LightMode document_light_mode(const Document *document, LightMode chosen);
