/* A frame of the live view, in two halves: it is rendered on the beat, and sent as soon as the link has room. */
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "ui/live.h"

static const double SHARE_BESIDE_A_JOB = 0.5;
static const double SILENT_S = 0.15; /* a job's progress is not worth showing sooner */

static bool is_final(const Live *live) {
    return !live->activity.is_moving && pipeline_is_final(&live->workspace.pipeline);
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
    const Renderer *renderer = workspace->pipeline.renderer;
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
    draw_message(live, &hud, now_s);
}

static bool wants_frame(Live *live, double now_s) {
    const Workspace *workspace = &live->workspace;
    if (live->pacer.is_rendered || workspace->pipeline.need != NEED_NOTHING || !is_final(live) ||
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
    const double for_link = probe_needs_fixed_rate(&terminal->probe, link_state(&terminal->link, now_s) != LINK_MUTE)
                                ? MODEST_RATE
                                : HUGE_VAL;
    return asked > 0 ? asked : fmin(for_link, recorder_is_on(recorder) ? recorder_default_rate(recorder) : HUGE_VAL);
}

/* The time for a frame's work: all of its period, or less under --cpu or beside a job. */
static double time_allowed_s(const Live *live) {
    const double cpu = live->workspace.settings->cpu;
    return live->pacer.period_s * (live->activity.has_busy_job ? SHARE_BESIDE_A_JOB : 1) *
           (cpu > 0 ? fmin(1, cpu / pool_threads(live->workspace.pipeline.pool)) : 1);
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
    timeline->tour_s += timeline->is_touring ? passed_s : 0;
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
    const FrameRequest request = {FRAME_RENDER, &view, workspace->settings->rays_per_pixel, time_allowed_s(live),
                                  .encode.bytes = pacer->frame_bytes};
    return pipeline_frame(&workspace->pipeline, &request, error);
}

static void account_for_frame(Live *live, size_t bytes) {
    Workspace *workspace = &live->workspace;
    Pacer *pacer = &live->pacer;
    if (workspace->settings->cpu > 0) /* where even the coarsest frame is too much, there are fewer of them */
        pacer->next_beat_s = fmax(pacer->next_beat_s,
                                  pacer->beat_s + (clock_cpu_s() - live->frame_began_cpu_s) / workspace->settings->cpu);
    if (live_awaits_first(live))
        return;
    const FrameStats *made = &workspace->pipeline.frame;
    const FrameStats frame = {live->frame_number++, workspace->timeline.scene_s, made->duration_s, made->sampled,
                              bytes};
    Error error;
    if (!stats_write(&live->stats, &frame, &error))
        say_output_lost(&workspace->messages, &error);
    meter_add(&live->meter, &frame, pacer->period_s, pacer->next_beat_s);
}

static bool send_frame(Live *live, double now_s, Error *error) {
    Pipeline *pipeline = &live->workspace.pipeline;
    Display *display = &live->display;
    draw_hud(live, now_s);
    const size_t bytes = display_output_bytes(display, pacer_send_frame(&live->pacer, &display->terminal.link, now_s));
    const FrameRequest request = {FRAME_ENCODE, .allowed_s = time_allowed_s(live), .encode = {bytes, is_final(live)}};
    if (!pipeline_frame(pipeline, &request, error))
        return false;
    const size_t sent = display_send(display, &pipeline->encoded);
    recording_add(&live->recording, &display->cells->encoder.shown, pipeline->encoded.bytes, &live->workspace.messages);
    account_for_frame(live, sent);
    return true;
}

bool live_work(Live *live, double *wake_s_out, Error *error) {
    Workspace *workspace = &live->workspace;
    Display *display = &live->display;
    Mode *mode = live->mode;
    *wake_s_out = HUGE_VAL;
    if (mode->document && display_is_outdated(display)) {
        if (!display_update(display, &workspace->settings->output, workspace->pipeline.pool, error))
            return false;
        pipeline_connect(&workspace->pipeline, &display->cells->output);
        workspace->cells = (Size){display->hud.columns, display->hud.rows};
    }
    const double now_s = clock_now_s();
    live->activity = mode->document ? mode->type->update(mode, now_s) : (ModeActivity){0};
    live->pacer.is_rendered &= workspace->pipeline.has_picture;
    if (display->needs_reset || (!mode->document && !workspace->pipeline.has_picture) || !wants_frame(live, now_s))
        return true;
    const PacerStep step =
        pacer_step(&live->pacer, &display->terminal.link, !presenter_is_busy(&display->terminal.presenter), now_s);
    const bool ok = step == PACER_WAIT || (step == PACER_RENDER ? render_frame : send_frame)(live, now_s, error);
    *wake_s_out =
        step == PACER_RENDER ? 0 : pacer_wake_s(&live->pacer, now_s); /* acknowledgements come during a render */
    return ok;
}
