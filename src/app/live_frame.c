/* A frame of the live view, in two halves: it is prepared on the beat, and sent as soon as the link has room. */
#include <string.h>

#include "app/live.h"
#include "base/clock.h"
#include "base/file.h"
#include "trace/obstacle.h"

/* Curses sets each colour in a sequence of its own and resets between them, which costs so much more than is priced. */
static const double CURSES_GROWTH = 1.35;

/* The first frame may take this long on the wire: with less it could not even cover the screen. */
static const double FIRST_FRAME_S = 0.25;

/* A path stops this long a walk short of a wall. */
static const float ARMS_LENGTH_S = 0.25F;

static const double METER_PERIOD_S = 0.5;
static const double SHARE_WHILE_BAKING = 0.5;

CellStyle live_style(const Live *live) {
    const CellStyle style = style_chosen(live->chosen_style, probe_capabilities(&live->terminal.probe).style);
    return terminal_nearest_style(&live->terminal, style);
}

Size live_screen_size(const Options *options) {
    const Size window = screen_size();
    const Size wanted = cells_chosen(options, window);
    return (Size){min_i(wanted.columns, min_i(window.columns, GRID_MAX_SIDE)),
                  min_i(wanted.rows, min_i(window.rows, GRID_MAX_SIDE))};
}

static bool resize_renderer(Live *live, Error *error) {
    const Size points = points_of_cells(live_screen_size(&live->context->options));
    Renderer *renderer = &live->renderer;
    if (points.columns == renderer->picture.width && points.rows == renderer->picture.height)
        return true;
    renderer_free(renderer);
    live_require(live, NEED_SAMPLING);
    return renderer_init(renderer, points.columns, points.rows, live->context->pool, error);
}

/* Follows changes of size and style. This is where memory is taken, so that frames need none. */
bool live_prepare_screen(Live *live, Error *error) {
    Renderer *renderer = &live->renderer;
    const CellStyle style = live_style(live);
    const CellStyle old = renderer->fitter.style;
    const bool uses_curses = terminal_draws_with_curses(&live->terminal, style);
    const bool restyled = style.color != old.color || style.glyphs != old.glyphs;
    live->needs_reset |= uses_curses != live->uses_curses;
    if ((!live->needs_reset && !restyled) || presenter_is_busy(&live->terminal.presenter))
        return live->needs_reset || renderer_suit(renderer, live->document, false, error);
    if (!resize_renderer(live, error) || !renderer_suit(renderer, live->document, false, error) ||
        !renderer_set_style(renderer, style, live->context->options.cell_shape, error))
        return false;
    if (live->needs_reset)
        terminal_reset(&live->terminal, screen_size());
    /* Finding 24-bit colour late needs no fresh start: what is on the screen is still valid. */
    if (live->needs_reset || style.glyphs != old.glyphs || old.color != COLOR_256 || style.color != COLOR_TRUE)
        grid_forget(&renderer->encoder.shown);
    live->uses_curses = uses_curses;
    live->needs_reset = live->is_prepared = false;
    live_require(live, NEED_DEVELOPING);
    return true;
}

static bool is_moving(const Live *live) {
    return controller_is_moving(&live->controller) || (!live->paused && (live->touring || live->document->world.moves));
}

static bool settles(const Live *live) {
    return live->document->workbench || sampling_settles(live->sampling, live->overlay);
}

static bool is_final(const Live *live) {
    return live->need <= NEED_SENDING && !is_moving(live) && (renderer_is_settled(&live->renderer) || !settles(live));
}

static void compose_hud(const Live *live, double now_s, HudText *text_out) {
    const bool has_message = now_s < live->message_until_s;
    Error loading;
    const bool is_loading = live_describe_loading(live, now_s, &loading);
    const bool is_asking = live->lab.mode == LAB_ASKING;
    const HudState state = {.mode = live->hud_mode,
                            .scene = path_name(live->document->name),
                            .activity = !is_final(live) ? NULL
                                        : live->paused  ? "paused"
                                                        : "still",
                            .baked_percent = live->light.bake_job ? bake_job_percent(live->light.bake_job) : -1,
                            .paths = live->renderer.traces_paths ? film_samples(&live->renderer.film) : 0,
                            .readings = live->readings,
                            .sampling = live->sampling,
                            .recording = recorder_is_on(&live->recorder),
                            .shows_help = live->shows_help,
                            .in_lab = live->document->workbench,
                            .has_edits = lab_has_edits(live),
                            .message = is_asking     ? "Save the edits first?  s: save   d: discard them   Esc: go back"
                                       : is_loading  ? loading.message
                                       : has_message ? live->message.message
                                                     : live->scene_error.message,
                            .is_error = is_asking || (!is_loading && (!has_message || live->message_is_error))};
    hud_compose(&state, text_out);
    picker_compose(live, &text_out->menu);
    if (state.in_lab)
        lab_compose_panel(live, &text_out->panel);
}

bool live_wants_frame(Live *live, double now_s) {
    if (live->need != NEED_NOTHING || !is_final(live) || (live->context->options.frames && !live_awaits_first(live)))
        return true;
    HudText text;
    compose_hud(live, now_s, &text);
    live->is_resting = true;
    return memcmp(&text, &live->hud_shown, sizeof text) != 0;
}

/* In bytes a second. --bandwidth overrides both of the defaults. */
static double output_cap(const Live *live, double now_s) {
    const double asked = live->context->options.bandwidth;
    const bool answers = link_state(&live->terminal.link, now_s) != LINK_MUTE;
    const double for_link = probe_needs_fixed_rate(&live->terminal.probe, answers) ? MODEST_RATE : HUGE_VAL;
    return asked > 0
               ? asked
               : fmin(for_link, recorder_is_on(&live->recorder) ? recorder_default_rate(&live->recorder) : HUGE_VAL);
}

/* Keeps to the beat, unless it is a whole frame behind. Returns the time that has passed in the scene. */
static double keep_time(Live *live, double now_s) {
    const Options *options = &live->context->options;
    Link *link = &live->terminal.link;
    live->byte_budget = byte_budget_for(link_rate(link, now_s), output_cap(live, now_s), options->fps,
                                        grid_area(&live->renderer.encoder.shown));
    const double period_s = link->frame_period_s = live->byte_budget.period_s;
    /* Catching up would crowd frames into a second, and so break a cap. */
    const double lateness_allowed_s = options->bandwidth > 0 ? 0.004 : period_s;
    const double beat_s = now_s - live->next_frame_s > lateness_allowed_s ? now_s : live->next_frame_s;
    const double passed_s = live->is_resting ? 0 : fmin(beat_s - live->frame_began_s, 1);
    if (live->is_resting) {
        live->controller.time_s = beat_s - period_s;
        live->meter = (Meter){.since_s = now_s};
    }
    live->is_resting = false;
    live->frame_began_s = beat_s;
    live->next_frame_s = beat_s + period_s;
    return passed_s;
}

static void advance_view(Live *live, double passed_s) {
    if (is_moving(live))
        live_require(live, NEED_SAMPLING);
    else if (live->need <= NEED_DEVELOPING && !renderer_is_settled(&live->renderer) && settles(live))
        live_require(live, NEED_REFINING);
    if (!live->paused) {
        live->scene_time_s += passed_s;
        live->tour_time_s += live->touring ? passed_s : 0;
    }
    if (live->touring)
        controller_place(&live->controller, camera_tour(&live->document->scene.camera, live->tour_time_s, true));
    CameraController *controller = &live->controller;
    const Vec3 before = controller->position;
    controller_advance(controller, live->frame_began_s);
    if (controller_is_on_foot(controller))
        controller_shift(controller, step_past_obstacles(&live->document->world, before, controller->position,
                                                         controller->speed * ARMS_LENGTH_S));
}

/* The time for a frame's work: all of its period, or less under --cpu or beside a bake. */
static double time_allowed_s(const Live *live) {
    const double cpu = live->context->options.cpu;
    return live->byte_budget.period_s * (live->light.bake_job ? SHARE_WHILE_BAKING : 1) *
           (cpu > 0 ? fmin(1, cpu / pool_threads(live->context->pool)) : 1);
}

static Budget ray_budget(const Live *live, double now_s) {
    const Renderer *renderer = &live->renderer;
    if (live->context->options.rays > 0)
        return renderer_fixed_budget(renderer, live->context->options.rays);
    Budget budget = governor_budget(&live->governor, image_area(&renderer->picture), time_allowed_s(live), now_s);
    if (live->need == NEED_SAMPLING && settles(live))
        budget.rays =
            min_size(budget.rays, rays_worth_showing(live->byte_budget.bytes, grid_area(&renderer->encoder.shown)));
    else if (live->need == NEED_SAMPLING && live->overlay &&
             live->sampling.threshold == 0) /* or samples would hide the regions */
        budget.rays = min_size(budget.rays, grid_area(&renderer->encoder.shown) * 2 / 3);
    return budget;
}

void live_prepare_frame(Live *live, double now_s) {
    Renderer *renderer = &live->renderer;
    live->frame_began_cpu_s = clock_cpu_s();
    advance_view(live, keep_time(live, now_s));
    live->frame.time_s = live->scene_time_s;
    live->frame.sampled = (SampleReport){0};
    if (live->need == NEED_SAMPLING) {
        const Viewpoint viewpoint = {live->controller.pose, live->scene_time_s, live->tour_time_s};
        /* The lab has no samplers, and `full` would draw all of its rays in one frame. */
        const Sampling sampling = live->document->workbench ? (Sampling){0} : live->sampling;
        live_apply_light(live, now_s);
        live->frame.sampled = renderer_sample(renderer, live->document, viewpoint, sampling, ray_budget(live, now_s));
        if (!is_moving(live) || live->readings.fps == 0 || live->meter.frames == 0)
            live->readings.sampled = live->frame.sampled;
    } else if (live->need == NEED_REFINING) {
        live->frame.sampled.rays = renderer_refine(renderer, ray_budget(live, now_s));
    }
    live->cost = (FrameCost){.rays = live->need == NEED_SAMPLING ? live->frame.sampled.rays : 0,
                             .sampling_s = clock_now_s() - now_s};
    if (live->need >= NEED_DEVELOPING)
        renderer_develop(renderer, live->overlay);
    live->cost.total_s = clock_now_s() - now_s;
    live->need = NEED_SENDING;
    live->is_prepared = true;
}

bool live_can_send(Live *live, double now_s) {
    return !presenter_is_busy(&live->terminal.presenter) &&
           link_room(&live->terminal.link, now_s) >= live->byte_budget.bytes / 2;
}

static size_t byte_budget(const Live *live, double now_s) {
    double bytes = (double)live->byte_budget.bytes;
    if (live->frame.frame == live->context->options.start)
        bytes *= fmax(1, FIRST_FRAME_S / live->byte_budget.period_s);
    bytes = fmin(bytes, (double)link_room(&live->terminal.link, now_s)) - FRAME_OVERHEAD;
    return (size_t)fmax(0, live->uses_curses ? bytes / CURSES_GROWTH : bytes);
}

static void take_readings(Live *live, double now_s) {
    Meter *meter = &live->meter;
    meter->frames++;
    meter->rays += live->frame.sampled.rays;
    meter->bytes += live->frame.bytes;
    const double span_s = now_s - meter->since_s;
    if (span_s < METER_PERIOD_S && live->readings.fps > 0)
        return;
    const double frames = (double)meter->frames;
    const double seconds = span_s < METER_PERIOD_S ? frames * live->byte_budget.period_s : span_s;
    live->readings = (Readings){frames / seconds, (double)meter->rays / frames, (double)meter->bytes / seconds,
                                live->terminal.link.lag_s, live->readings.sampled};
    *meter = (Meter){.since_s = now_s};
}

static void account_for_frame(Live *live) {
    const double cpu = live->context->options.cpu;
    if (live->frame.sampled.rays > 0 && !live_awaits_first(live))
        governor_observe(&live->governor, live->cost, time_allowed_s(live));
    if (cpu > 0) /* where even the coarsest frame is too much, there are fewer of them */
        live->next_frame_s =
            fmax(live->next_frame_s, live->frame_began_s + (clock_cpu_s() - live->frame_began_cpu_s) / cpu);
    live->frame.duration_s = live->cost.total_s;
    if (live_awaits_first(live))
        return;
    Error error;
    if (!stats_write(&live->stats, &live->frame, &error))
        live_lose_output(live, NULL, &error);
    live->frame.frame++;
    take_readings(live, live->next_frame_s);
}

void live_send_frame(Live *live) {
    Renderer *renderer = &live->renderer;
    Encoder *encoder = &renderer->encoder;
    const double start_s = clock_now_s();
    compose_hud(live, start_s, &live->hud_shown);
    encoder_begin(encoder, &renderer->fitter);
    hud_draw(&live->hud_shown, &renderer->fitter.palette, &encoder->wanted);
    const Encoding encoding =
        encoder_encode(encoder, &renderer->fitter, byte_budget(live, start_s), is_final(live), renderer->pool);
    live->frame.bytes = 0;
    if (encoding.changes.length > 0) {
        live->frame.bytes =
            (size_t)((double)encoding.changes.length * (live->uses_curses ? CURSES_GROWTH : 1)) + FRAME_OVERHEAD;
        terminal_present(&live->terminal, (TerminalFrame){live->uses_curses ? &encoder->shown : NULL, encoding.changes,
                                                          live->frame.bytes, encoding.filled_budget});
        live_record_frame(live, encoding.changes);
    }
    if (encoding.is_exact && live->need == NEED_SENDING)
        live->need = NEED_NOTHING;
    live->is_prepared = false;
    live->cost.total_s += clock_now_s() - start_s;
    account_for_frame(live);
}
