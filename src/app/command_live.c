/* The live view's loop. */
#include <signal.h>
#include <stdlib.h>

#include "app/kiosk.h"
#include "app/live.h"
#include "app/playlist.h"
#include "base/clock.h"
#include "base/text.h"

static const double LOADER_PERIOD_S = 0.01;
static const double INPUT_PERIOD_S = 0.1;
static const double WATCH_PERIOD_S = 0.15;

/* Returns the signal that ends the program, or 0. */
static int take_signals(Live *live) {
    const Signals signals = signals_take();
    if (signals.ending || terminal_has_hung_up(&live->terminal))
        return signals.ending ? signals.ending : SIGHUP;
    if (signals.suspend && !live->context->options.kiosk) /* a visitor has no shell to come back from */
        terminal_suspend(&live->terminal);
    else if (signals.continued)
        terminal_reclaim(&live->terminal);
    live->needs_reset |= signals.resized || signals.suspend || signals.continued;
    return 0;
}

/* For a while only, so that a long paste holds up neither frames nor signals. */
static void take_input(Live *live, double *last_input_s) {
    for (const double until_s = clock_now_s() + INPUT_PERIOD_S; clock_now_s() < until_s;) {
        const Event event = terminal_next_event(&live->terminal);
        if (event.kind == EVENT_NONE || live->has_failed || live->quitting)
            return;
        *last_input_s = live->terminal.input.time_s;
        live_handle(live, &event, *last_input_s);
    }
    signals_wake();
}

/* Does what can be done now, and says when there is next anything to do, short of news. */
static bool work(Live *live, double *wake_s_out, Error *error) {
    *wake_s_out = HUGE_VAL;
    if (!live_prepare_screen(live, error))
        return false;
    const double now_s = clock_now_s();
    live_tend_light(live, now_s);
    if (live->needs_reset || (!live->is_prepared && !live_wants_frame(live, now_s)))
        return true;
    /* A frame that has waited long for the link is out of date. It is made anew, but only once it can go. */
    if (live->is_prepared && now_s > live->next_frame_s + 2 * live->byte_budget.period_s && live_can_send(live, now_s))
        live->is_prepared = false;
    if (!live->is_prepared && now_s >= live->next_frame_s) {
        live_prepare_frame(live, now_s);
        *wake_s_out = 0; /* acknowledgements have come meanwhile */
        return true;
    }
    if (live->is_prepared && live_can_send(live, now_s))
        live_send_frame(live);
    *wake_s_out = live->is_prepared ? now_s + live->byte_budget.period_s : live->next_frame_s;
    return true;
}

static bool run(Live *live, int *signal_out, Error *error) {
    const Options *options = &live->context->options;
    const double began_s = clock_now_s();
    double next_watch_s = 0;
    double last_input_s = began_s;
    for (;;) {
        *signal_out = take_signals(live);
        take_input(live, &last_input_s);
        const char *end = visit_end(options, clock_now_s() - began_s, clock_now_s() - last_input_s);
        if (end) {
            error_format(&live->last_words, "%s%s%s", live->last_words.message, *live->last_words.message ? "; " : "",
                         end);
            return true;
        }
        if (live->has_failed ||
            (options->frames && live_awaits_first(live) && !live->loading.loader && !live->quitting))
            return FAIL(error, "%s", live->scene_error.message);
        if (*signal_out || live->quitting || (options->frames && live->frame.frame >= options->start + options->frames))
            return true;
        if (clock_now_s() >= next_watch_s) {
            live_check_file(live);
            next_watch_s = clock_now_s() + WATCH_PERIOD_S;
        }
        double wake_s = 0;
        if (!live_take_loaded(live, error) || !work(live, &wake_s, error))
            return false;
        if (live->loading.loader)
            wake_s = fmin(wake_s, clock_now_s() + LOADER_PERIOD_S);
        terminal_wait(&live->terminal, fmin(wake_s, next_watch_s));
    }
}

static bool start(Live *live, Error *error) {
    const Options *options = &live->context->options;
    if (!live_load_first(live, error))
        return false;
    live->sampling = options->sampling;
    live->chosen_style = options->style;
    live->hud_mode = options->hud;
    live->touring = options->tour;
    live->overlay = options->overlay;
    live->frame.frame = options->start;

    live->governor = governor_start();
    live->needs_reset = live->is_resting = true;
    return stats_open(&live->stats, options->stats, error) &&
           (!options->record || live_start_recording(live, options->record, live_screen_size(options), error)) &&
           terminal_open(&live->terminal, !options->no_queries, options->sync, error);
}

static Status print_one_frame(const Context *context, Error *error) {
    Context once = *context;
    once.options.scene = playlist_name(&context->options, playlist_first(&context->options));
    once.options.frames = 1;
    if (once.options.record)
        fputs("raytty: nothing is recorded without a terminal; 'raytty render -o FILE.cast' needs none\n", stderr);
    Status status = command_render(&once, error);
    for (size_t i = 1; status == STATUS_DONE && i < once.options.scenes.count; i++) {
        once.options.scene = once.options.scenes.items[i];
        status = command_render(&once, error);
    }
    return status;
}

Status command_live(const Context *context, Error *error) {
    if (context->options.kiosk && !terminal_is_present())
        return status_from(FAIL(error, "this needs a terminal; try ssh -t"));
    if (context->options.kiosk)
        kiosk_lock_down();
    if (!terminal_is_present())
        return print_one_frame(context, error);
    Live *live = calloc(1, sizeof *live);
    if (!live)
        return status_from(FAIL_MEMORY(error));
    live->context = context;
    int ending_signal = 0;
    const bool started = start(live, error);
    bool ok = started && run(live, &ending_signal, error);
    lab_rescue(live);
    live_stop_recording(live);
    if (started)
        terminal_close(&live->terminal);
    if (*live->last_words.message)
        print_note(live->last_words.message);
    if (ok && *live->lost_output.message)
        ok = FAIL(error, "%s", live->lost_output.message);
    loader_cancel(live->loading.loader);
    live_drop_light(live);
    stats_close(&live->stats);
    renderer_free(&live->renderer);
    document_free(live->document);
    free(live->lab.original.points);
    free(live);
    if (ending_signal && !context->options.kiosk) /* SIGQUIT would call the system's crash reporter */
        signals_die(ending_signal);
    return status_from(ok);
}
