#include "ui/graphics.h"

/* The cells get this long to settle before the sharp picture is begun. */
static const double LONGEST_COARSE_REST_S = 0.35;

/* Resolving and comparing so many pixels would take most of each frame. */
static const double RESOLVE_PERIOD_S = 0.3;

/* A picture that is slow to settle is sent as it is after this long; later if it would replace a finished one. */
static const double FIRST_TILES_S = 0.9;
static const double REPLACEMENT_TILES_S = 2.5;

/* If all but tracing takes this share of each frame for that long, moving frames go back to cells for a while. */
static const double MOST_OVERHEAD_SHARE = 0.8;
static const double STARVED_S = 1;
static const double RETREAT_S = 10;

bool graphics_open(Graphics *graphics, CellOutput *cells, const GraphicsSupport *support, size_t max_pixels,
                   Error *error) {
    graphics_close(graphics);
    graphics->support = *support;
    if (!still_output_fits(support, (Size){cells->fitter.best.columns, cells->fitter.best.rows}, max_pixels))
        return true;
    Arena *arena = &graphics->arena;
    StillOutput *still = ARENA_ARRAY(arena, StillOutput, 1);
    MotionOutput *motion = ARENA_ARRAY(arena, MotionOutput, 1);
    if (!arena->failed)
        still_output_init(still, cells, support, max_pixels, arena);
    if (!arena->failed)
        motion_output_init(motion, still, arena);
    if (arena->failed)
        return FAIL_MEMORY(error);
    graphics->still = still;
    graphics->motion = motion;
    graphics->sharp = pipeline_create(cells->pool, false);
    pipeline_connect(&graphics->sharp, &still->output);
    return true;
}

void graphics_close(Graphics *graphics) {
    pipeline_free(&graphics->sharp);
    arena_free(&graphics->arena);
    *graphics = (Graphics){0};
}

bool graphics_shows_images(const Graphics *graphics) {
    return graphics->still && (graphics->still->backdrop_id || still_output_shows_tiles(graphics->still));
}

bool graphics_is_due(const Graphics *graphics, const Pipeline *coarse, bool is_enabled) {
    if (!graphics->still)
        return false;
    if (!is_enabled)
        return graphics->is_sharp || graphics_shows_images(graphics);
    return graphics->is_sharp ? coarse->need >= NEED_RESOLVE : coarse->settles;
}

bool graphics_keeps_frame(Graphics *graphics, const Pipeline *coarse, bool is_moving, bool can_render) {
    if (!coarse->has_picture) /* what both were made from is gone */
        pipeline_drop_picture(&graphics->sharp);
    return coarse->has_picture && !(graphics->is_sharp && can_render && (is_moving || coarse->need >= NEED_RESOLVE));
}

static void begin_sharp_picture(Graphics *graphics, double now_s) {
    graphics->is_sharp = true;
    graphics->still->is_ready = false;
    graphics->rest_began_s = now_s;
    pipeline_drop_picture(&graphics->sharp);
}

/* A change that the user did not make, as when a bake ends, goes into the tiles that are there. Any other makes them
 * stale. A cast gets cells alone, so those must be final before tiles cover them, and must follow every change. */
static void follow_view(Graphics *graphics, Pipeline *coarse, GraphicsCue cue) {
    const bool has_changed = cue.is_moving || coarse->need >= NEED_RESOLVE;
    const bool keeps_tiles = !cue.is_moving && !cue.follows_input && !cue.is_recording && coarse->has_picture &&
                             still_output_shows_tiles(graphics->still);
    if (graphics->is_sharp && cue.is_enabled && has_changed && keeps_tiles) {
        coarse->need = NEED_NOTHING;
        begin_sharp_picture(graphics, cue.now_s);
    } else if (has_changed || !cue.is_enabled) {
        pipeline_require(coarse, graphics->is_sharp ? NEED_RESTART : NEED_ENCODE);
        graphics->is_sharp = false;
        graphics->rest_began_s = cue.now_s;
    } else if (!graphics->is_sharp && coarse->settles && graphics->motion->is_fitted) {
        const bool is_done = coarse->need == NEED_NOTHING && pipeline_is_final(coarse);
        if (is_done || (!cue.is_recording && cue.now_s > graphics->rest_began_s + LONGEST_COARSE_REST_S))
            begin_sharp_picture(graphics, cue.now_s);
    } else if (!graphics->is_sharp && !graphics->motion->is_fitted) {
        pipeline_require(coarse, NEED_RESOLVE);
    }
}

static bool has_time_for_images(Graphics *graphics, const Pipeline *coarse, double allowed_s, double now_s) {
    if (!graphics->motion->sends_images || coarse->governor.overhead_s < MOST_OVERHEAD_SHARE * allowed_s)
        graphics->starved_since_s = 0;
    else if (graphics->starved_since_s == 0)
        graphics->starved_since_s = now_s;
    else if (now_s > graphics->starved_since_s + STARVED_S)
        graphics->images_return_s = now_s + RETREAT_S;
    return now_s >= graphics->images_return_s;
}

Pipeline *graphics_plan_frame(Graphics *graphics, Pipeline *coarse, GraphicsCue cue, FrameRequest *request) {
    if (!graphics->still)
        return coarse;
    follow_view(graphics, coarse, cue);
    const bool may_send_images =
        cue.is_enabled && !cue.is_recording &&
        (!cue.is_moving || has_time_for_images(graphics, coarse, request->allowed_s, cue.now_s));
    motion_output_plan(graphics->motion, may_send_images ? cue.frame_bytes : 0, cue.is_moving);
    if (!graphics->is_sharp)
        return coarse;
    const double delay_s = still_output_shows_tiles(graphics->still) ? REPLACEMENT_TILES_S : FIRST_TILES_S;
    const double due_s =
        graphics->still->is_ready ? graphics->resolved_s + RESOLVE_PERIOD_S : graphics->rest_began_s + delay_s;
    request->rays_per_pixel = 0;
    request->defers_resolve = cue.now_s < due_s;
    return &graphics->sharp;
}

void graphics_note_progress(Graphics *graphics, double now_s) {
    if (graphics->is_sharp && graphics->sharp.has_resolved) {
        graphics->still->is_ready = true;
        graphics->resolved_s = now_s;
    }
}
