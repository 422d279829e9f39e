/* The live view's loop: signals, input, files, and then a frame if one is due. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "ui/live.h"

static const double LOADER_PERIOD_S = 0.01;
static const double INPUT_PERIOD_S = 0.1;
static const double WATCH_PERIOD_S = 0.15;

/* A terminal that has stalled can hold this up for any time, and a stopped job is easily killed or forgotten. So
 * unsaved edits wait on disk meanwhile. */
static void change_hands(Live *live, bool suspends) {
    const Messages messages = live->workspace.messages;
    char path[PATH_MAX];
    live_rescue_edits(live, path);
    (suspends ? terminal_suspend : terminal_reclaim)(&live->display.terminal);
    if (*path)
        unlink(path);
    live->workspace.messages = messages;
}

/* Returns the signal that ends the program, or 0. */
static int take_signals(Live *live) {
    const Signals signals = signals_take();
    if (signals.ending || terminal_has_hung_up(&live->display.terminal))
        return signals.ending ? signals.ending : SIGHUP;
    const bool suspends = signals.suspend && live->workspace.settings->policy.may_suspend;
    if (suspends || signals.continued)
        change_hands(live, suspends);
    live->display.needs_reset |= signals.resized || signals.suspend || signals.continued;
    return 0;
}

/* For a while only, so that a flood of input holds up neither frames nor signals. */
static void take_input(Live *live, double *last_input_s) {
    for (const double until_s = clock_now_s() + INPUT_PERIOD_S; clock_now_s() < until_s;) {
        const Event event = terminal_next_event(&live->display.terminal);
        if (event.kind == EVENT_NONE || live->workspace.has_failed || live->is_quitting)
            return;
        *last_input_s = event.time_s;
        live->has_had_input = true;
        live_take_event(live, &event);
    }
    signals_wake();
}

/* Why the visit is over, or NULL while it is not. */
static const char *limit_reached(const Policy *policy, double stay_s, double idle_s) {
    if (policy->time_limit_s > 0 && stay_s > policy->time_limit_s)
        return "the time is up";
    return policy->idle_limit_s > 0 && idle_s > policy->idle_limit_s ? "closed, as no key was pressed for a while"
                                                                     : NULL;
}

static bool run(Live *live, int *signal_out, Error *error) {
    Workspace *workspace = &live->workspace;
    const Settings *settings = workspace->settings;
    const double began_s = clock_now_s();
    double next_watch_s = 0;
    double last_input_s = began_s;
    for (;;) {
        *signal_out = take_signals(live);
        take_input(live, &last_input_s);
        const char *limit = limit_reached(&settings->policy, clock_now_s() - began_s, clock_now_s() - last_input_s);
        if (limit)
            say_at_exit(&workspace->messages, limit);
        if (workspace->has_failed ||
            (settings->frames && live_awaits_first(live) && !workspace->loader.job && !live->is_quitting))
            return FAIL(error, "%s", workspace->messages.standing.message);
        if (limit || *signal_out || live->is_quitting ||
            (settings->frames && live->frame_number >= settings->start + settings->frames))
            return true;
        if (clock_now_s() >= next_watch_s) {
            live_check_file(live);
            next_watch_s = clock_now_s() + WATCH_PERIOD_S;
        }
        double wake_s = 0;
        if (!live_take_loaded(live, 0, error) || !live_work(live, &wake_s, error))
            return false;
        if (workspace->loader.job || live->activity.awaits_job)
            wake_s = fmin(wake_s, clock_now_s() + LOADER_PERIOD_S);
        terminal_wait(&live->display.terminal, fmin(wake_s, next_watch_s));
    }
}

static bool create_modes(Live *live, Error *error) {
    size_t count = 0;
    while (MODES[count])
        count++;
    live->modes = ARENA_ARRAY(&live->arena, Mode *, count);
    for (size_t i = 0; !live->arena.failed && i < count; i++)
        if ((live->modes[i] = arena_alloc(&live->arena, 1, MODES[i]->size)))
            *live->modes[i] = (Mode){MODES[i], &live->workspace, NULL};
    return !live->arena.failed || FAIL_MEMORY(error);
}

static void release_modes(Live *live) {
    for (size_t i = 0; live->modes && MODES[i]; i++)
        if (live->modes[i] && MODES[i]->release)
            MODES[i]->release(live->modes[i]);
}

static bool start(Live *live, Error *error) {
    Workspace *workspace = &live->workspace;
    const Settings *settings = workspace->settings;
    display_choose(&live->display, &settings->output,
                   settings->policy.max_pixels ? settings->policy.max_pixels : MOST_SCREEN_PIXELS);
    live->pacer.fps = settings->output.fps;
    live->frame_number = settings->start;
    live->is_resting = true;
    return create_modes(live, error) && live_load_first(live, error) &&
           stats_open(&live->stats, settings->stats, error) &&
           (!settings->record ||
            recording_start(&live->recording, settings->record, display_size(&settings->output),
                            path_name(loader_wanted_name(&workspace->loader)), &workspace->messages, error)) &&
           terminal_open(&live->display.terminal, !settings->no_queries, settings->sync, error);
}

bool live_run(const Settings *settings, Playlist playlist, Pool *pool, LiveEnd *end_out, Error *error) {
    Live live = {
        .workspace = {settings,
                      {playlist, settings->load, pool_threads(pool), .arrangement = settings->load.arrangement},
                      pipeline_create(pool, false),
                      .timeline.is_touring = settings->tour,
                      .hud = settings->hud}};
    Messages *messages = &live.workspace.messages;
    const bool started = start(&live, error);
    const bool ok = started && run(&live, &end_out->signal, error);
    char path[PATH_MAX];
    live_rescue_edits(&live, path);
    recording_stop(&live.recording, messages);
    if (started)
        terminal_close(&live.display.terminal);
    if (live.mode && live.mode->document)
        live.mode->type->leave(live.mode);
    end_out->note = messages->at_exit;
    end_out->command_line = messages->command_line;
    stats_close(&live.stats);
    loader_free(&live.workspace.loader);
    release_modes(&live);
    pipeline_free(&live.workspace.pipeline);
    display_free(&live.display);
    arena_free(&live.arena);
    free(live.held_events.items);
    return ok && (!*messages->failure.message || FAIL(error, "%s", messages->failure.message));
}
