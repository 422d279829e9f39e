/* A frame of the live view, in two halves: it is rendered on the beat, and sent as soon as the link has room. */
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "ui/live.h"

static const double SHARE_BESIDE_A_JOB = 0.5;
static const double SILENT_S = 0.15; /* a job's progress is not worth showing sooner */

/* The one that makes the frames at present. */
static const Pipeline *shown_pipeline(const Live *live) {
    return live->display.graphics.is_sharp ? &live->display.graphics.sharp : &live->workspace.pipeline;
}

static bool picture_is_final(const Live *live) {
    return !live->activity.is_moving && pipeline_is_final(shown_pipeline(live));
}

/* Tiles can take a while to send, and the view counts as still only once they all have been. */
static bool is_final(const Live *live) {
    const Display *display = &live->display;
    const Graphics *graphics = &display->graphics;
    return picture_is_final(live) && !graphics_is_due(graphics, &live->workspace.pipeline, display->wants_graphics) &&
           !(graphics->is_sharp && still_output_has_tiles_to_send(graphics->still));
}

static void draw_message(const Live *live, const Hud *hud, double now_s) {
    const Loader *loader = &live->workspace.loader;
    const Messages *messages = &live->workspace.messages;
    if (live->prompt.is_open) {
        hud_message(hud, "Save the edits first?  s: save   d: discard them   Esc: go back", true);
    } else if (loader->job && now_s >= loader->began_s + SILENT_S) {
        const char *step = loader->job->progress.step;
        const int percent = loader->job->progress.percent;
        Error text;
        error_format(&text, percent < 0 ? "%s: %s" : "%s: %s %d%%", path_name(loader_wanted_name(loader)),
                     step ? step : "reading", percent);
        error_format(&text, "%s, %.0f s%s", text.message, now_s - loader->began_s,
                     loader->document ? "; Esc cancels" : "");
        hud_message(hud, text.message, false);
    } else if (now_s < messages->until_s) {
        hud_message(hud, messages->latest.message, messages->is_error);
    } else if (*messages->standing.message) {
        hud_message(hud, messages->standing.message, true);
    }
}

static void draw_hud(const Live *live, double now_s) {
    const Workspace *workspace = &live->workspace;
    const Renderer *renderer = shown_pipeline(live)->renderer;
    const Mode *mode = live->mode;
    Hud hud = hud_begin(live->display.hud, live->display.cells->fitter.style.color);
    if (mode->document)
        mode->type->draw(mode, &hud);
    const StatusLine status = {workspace->hud == HUD_BRIEF && mode->document ? path_name(mode->document->name) : "",
                               !is_final(live)                 ? NULL
                               : workspace->timeline.is_paused ? "paused"
                                                               : "still",
                               renderer ? renderer->samples_per_pixel : 0,
                               live->display.terminal.link.lag_s,
                               recorder_is_on(&live->recording.recorder),
                               mode->type->hints};
    if (workspace->hud != HUD_OFF && hud.grid.rows > 1)
        status_line_draw(&status, &live->meter, &hud);
    if (live->shows_help)
        help_draw(mode->type, &hud);
    if (live->picker.is_open)
        picker_draw(&live->picker, &workspace->loader.playlist, &hud);
    if (live->commands.is_open) {
        const KeyLines lines = help_key_lines(mode->type, true);
        command_list_draw(&live->commands, &lines, &hud);
    }
    draw_message(live, &hud, now_s);
}

static bool wants_frame(Live *live, double now_s) {
    const Workspace *workspace = &live->workspace;
    if (live->pacer.is_rendered || shown_pipeline(live)->need != NEED_NOTHING || !is_final(live) ||
        (workspace->settings->frames && !live_awaits_first(live)))
        return true;
    live->is_resting = true;
    draw_hud(live, now_s);
    return memcmp(live->display.hud.cells, live->display.hud_sent.cells,
                  grid_area(&live->display.hud) * sizeof(Cell)) != 0;
}

/* In bytes a second. --bandwidth overrides both of the defaults. */
static double output_cap(const Live *live, double now_s) {
    const Terminal *terminal = &live->display.terminal;
    const Recorder *recorder = &live->recording.recorder;
    const double asked = live->workspace.settings->output.bandwidth;
    const double for_link = probe_fixed_rate(&terminal->probe, link_state(&terminal->link, now_s) != LINK_MUTE);
    return asked > 0 ? asked : fmin(for_link, recorder_is_on(recorder) ? recorder_default_rate(recorder) : HUGE_VAL);
}

/* The time for a frame's work: all of its period, or less under --cpu or beside a job. */
static double time_allowed_s(const Live *live) {
    const double cpu = live->workspace.settings->cpu;
    return live->pacer.period_s * (live->activity.has_busy_job ? SHARE_BESIDE_A_JOB : 1) *
           (cpu > 0 ? fmin(1, cpu / pool_threads(live->workspace.pipeline.pool)) : 1);
}

static double tour_speed(const Live *live) {
    const double turn_s = live->workspace.settings->turn_s;
    return turn_s > 0 && live->mode->document ? document_tour_length_s(live->mode->document) / turn_s : 1;
}

static bool render_frame(Live *live, double now_s, Error *error) {
    Workspace *workspace = &live->workspace;
    Timeline *timeline = &workspace->timeline;
    Pacer *pacer = &live->pacer;
    const double last_beat_s = pacer->beat_s;
    live->frame_began_cpu_s = clock_cpu_s();
    pacer->cap = output_cap(live, now_s);
    pacer->cells = grid_area(&live->display.hud);
    pacer_begin_frame(pacer, &live->display.terminal.link, workspace->settings->output.bandwidth > 0, now_s);
    const FrameTime time = {pacer->beat_s, pacer->period_s, live->is_resting};
    const double passed_s = live->is_resting || timeline->is_paused ? 0 : fmin(pacer->beat_s - last_beat_s, 1);
    timeline->scene_s += passed_s;
    timeline->tour_s += timeline->is_touring ? passed_s * tour_speed(live) : 0;
    if (live->is_resting)
        meter_restart(&live->meter, now_s);
    live->is_resting = false;
    if (!live->mode->document) { /* the last picture stays, under a HUD that is still alive */
        workspace->pipeline.frame.sampled = (SampleReport){0};
        return true;
    }
    if (live->activity.is_moving)
        pipeline_require(&workspace->pipeline, NEED_RESTART);
    const FrameView view = live->mode->type->advance(live->mode, time);
    FrameRequest request = {FRAME_RENDER, &view, workspace->settings->rays_per_pixel, time_allowed_s(live),
                            .encode.bytes = pacer->frame_bytes};
    const GraphicsCue cue = {
        live->display.wants_graphics, live->activity.is_moving, recorder_is_on(&live->recording.recorder),
        live->has_had_input,          pacer->frame_bytes,       now_s};
    Graphics *graphics = &live->display.graphics;
    live->has_had_input = false;
    if (!pipeline_frame(graphics_plan_frame(graphics, &workspace->pipeline, cue, &request), &request, error))
        return false;
    graphics_note_progress(graphics, clock_now_s());
    return true;
}

static void account_for_frame(Live *live, size_t bytes) {
    Workspace *workspace = &live->workspace;
    Pacer *pacer = &live->pacer;
    if (workspace->settings->cpu > 0) /* where even the coarsest frame is too much, there are fewer of them */
        pacer->next_beat_s = fmax(pacer->next_beat_s,
                                  pacer->beat_s + (clock_cpu_s() - live->frame_began_cpu_s) / workspace->settings->cpu);
    if (live_awaits_first(live))
        return;
    const FrameStats *made = &shown_pipeline(live)->frame;
    const FrameStats frame = {live->frame_number++, workspace->timeline.scene_s, made->duration_s, made->sampled,
                              bytes};
    Error error;
    if (!stats_write(&live->stats, &frame, &error))
        say_output_lost(&workspace->messages, &error);
    meter_add(&live->meter, &frame, pacer->period_s, pacer->next_beat_s);
}

static bool send_picture(Live *live, size_t wire_bytes, size_t *sent_out, Error *error) {
    Display *display = &live->display;
    Pipeline *pipeline = display->graphics.is_sharp ? &display->graphics.sharp : &live->workspace.pipeline;
    const FrameRequest request = {FRAME_ENCODE, .allowed_s = time_allowed_s(live),
                                  .encode = {display_output_bytes(display, wire_bytes), picture_is_final(live)}};
    draw_hud(live, clock_now_s());
    if (!pipeline_frame(pipeline, &request, error))
        return false;
    const Encoded *encoded = &pipeline->encoded;
    *sent_out = display_send(display, encoded);
    recording_add(&live->recording, &display->cells->encoder.shown,
                  (Span){encoded->bytes.start + encoded->closing, encoded->cell_bytes}, &live->workspace.messages);
    return true;
}

static bool send_frame(Live *live, double now_s, Error *error) {
    size_t sent = 0;
    if (!send_picture(live, pacer_send_frame(&live->pacer, &live->display.terminal.link, now_s), &sent, error))
        return false;
    account_for_frame(live, sent);
    return true;
}

void live_refresh_text(Live *live) {
    Terminal *terminal = &live->display.terminal;
    if (!presenter_is_busy(&terminal->presenter) &&
        link_room(&terminal->link, clock_now_s()) >= live->pacer.frame_bytes)
        send_picture(live, live->pacer.frame_bytes, &(size_t){0}, &(Error){""});
}

bool live_work(Live *live, double *wake_s_out, Error *error) {
    Workspace *workspace = &live->workspace;
    Display *display = &live->display;
    Mode *mode = live->mode;
    *wake_s_out = HUGE_VAL;
    if (mode->document && display_is_outdated(display, &workspace->settings->output)) {
        if (!display_update(display, &workspace->settings->output, workspace->pipeline.pool, error))
            return false;
        pipeline_connect(&workspace->pipeline, display_output(display));
        workspace->cells = (Size){display->hud.columns, display->hud.rows};
    }
    const double now_s = clock_now_s();
    live->activity = mode->document ? mode->type->update(mode, now_s) : (ModeActivity){0};
    live->pacer.is_rendered &=
        graphics_keeps_frame(&display->graphics, &workspace->pipeline, live->activity.is_moving, mode->document);
    if (display->needs_reset || (!mode->document && !workspace->pipeline.has_picture) || !wants_frame(live, now_s))
        return true;
    const PacerStep step =
        pacer_step(&live->pacer, &display->terminal.link, !presenter_is_busy(&display->terminal.presenter), now_s);
    const bool ok = step == PACER_WAIT || (step == PACER_RENDER ? render_frame : send_frame)(live, now_s, error);
    *wake_s_out =
        step == PACER_RENDER ? 0 : pacer_wake_s(&live->pacer, now_s); /* acknowledgements come during a render */
    return ok;
}
