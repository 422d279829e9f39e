/* From a scene and a pose to a picture, and from there to cells: the one pipeline of the live view, `render` and
 * `bench`. For the frame thread. Nothing allocates after the _init, _set_ and _suit calls. */
#pragma once

#include "app/light_mode.h"
#include "cell/encoder.h"
#include "optics/fluence_map.h"
#include "sample/sampler.h"
#include "trace/corona.h"
#include "trace/film.h"

typedef struct Renderer {
    Arena arena;
    Pool *pool;
    float point_aspect; /* width over height */
    TraceContext shot;
    Coronas coronas;
    Sampler sampler;
    bool traces_paths;
    Film film;                  /* on which those settle */
    int film_samples;           /* that it is to have */
    const Workbench *workbench; /* if the picture in hand is of a 2D scene */
    FluenceMap fluence;
    size_t fluence_map_rays; /* that it is to have */
    Image picture;
    Arena fitter_arena;
    Fitter fitter; /* these two are only for a picture of whole cells, after renderer_set_style */
    Encoder encoder;
} Renderer;

typedef struct Viewpoint {
    Pose pose;
    double time_s;
    double tour_time_s; /* for a 2D scene, which has a view of its own */
} Viewpoint;

/* It starts tone-mapped, with square points. Free it even if this fails. */
bool renderer_init(Renderer *renderer, int width, int height, Pool *pool, Error *error);
void renderer_free(Renderer *renderer);

/* `cell_shape` is a cell's height over its width. */
bool renderer_set_style(Renderer *renderer, CellStyle style, float cell_shape, Error *error);

/* Takes any further memory that the subject needs. With `is_repeatable`, no picture depends on the threads. */
bool renderer_suit(Renderer *renderer, const Document *document, bool is_repeatable, Error *error);

/* For the next picture. The store must last until the one after it is started. */
void renderer_set_light(Renderer *renderer, LightMode mode, const LightStore *store, float unbaked_share);

/* Poses the scene and starts a new picture. */
SampleReport renderer_sample(Renderer *renderer, Document *document, Viewpoint viewpoint, Sampling sampling,
                             Budget budget);

/* Goes on with the last picture, toward its settled state. Returns the rays that it used. */
size_t renderer_refine(Renderer *renderer, Budget budget);

bool renderer_is_settled(const Renderer *renderer);
double renderer_share_settled(const Renderer *renderer);

/* Makes `picture` from the samples so far and, if there is a style, fits cells to it. */
void renderer_develop(Renderer *renderer, bool overlay);

/* A share of the picture's points as a budget. */
Budget renderer_fixed_budget(const Renderer *renderer, double share);
