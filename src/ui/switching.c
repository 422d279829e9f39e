/* Which document the live view shows, and the change from one to another, in which no edit may be lost. */
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "ui/live.h"

static const double FIRST_WAIT_S = 0.3; /* a load as quick as this, or its error, comes before the screen is taken */
static const double WARNING_EXTRA_S = 3;

static bool has_edits(const Live *live) {
    const Mode *mode = live->mode;
    return mode && mode->document && mode->type->editing && mode->type->editing->has_edits(mode);
}

void live_rescue_edits(Live *live, char path_out[PATH_MAX]) {
    *path_out = 0;
    if (!has_edits(live) || live->prompt.discards_edits)
        return;
    Error outcome;
    if (live->mode->type->editing->rescue(live->mode, path_out, &outcome)) {
        error_format(&outcome, "the edits are in %s", path_out);
    } else {
        error_format(&outcome, "the edits could not be kept: %s", outcome.message);
        *path_out = 0;
    }
    say_error(&live->workspace.messages, "%s", outcome.message);
    say_at_exit(&live->workspace.messages, outcome.message);
}

static void announce(const Loader *loader, const Document *document, Messages *messages) {
    const Scene *scene = &document->scene;
    const size_t count = loader->playlist.names.count;
    if (scene->warning_count > 1)
        say(messages, "%s (and %zu more: see raytty info)", scene->warnings[0], scene->warning_count - 1);
    else if (scene->warning_count == 1)
        say(messages, "%s", scene->warnings[0]);
    else if (loader->reason == LOAD_RELOAD)
        say(messages, "reloaded %s", path_name(document->name));
    else if (loader->playlist.has_folder && loader->shown > 0)
        say(messages, "%zu of %zu: %s; Esc goes back", loader->shown, count - 1, path_name(document->name));
    else if (!loader->playlist.has_builtins && !loader->playlist.has_folder && count > 1 &&
             document->kind != DOCUMENT_EMPTY)
        say(messages, "%zu of %zu: %s", loader->shown + 1, count, path_name(document->name));
    messages->until_s += scene->warning_count ? WARNING_EXTRA_S : 0;
}

static void show(Live *live, Document *document) {
    Workspace *workspace = &live->workspace;
    Loader *loader = &workspace->loader;
    Document *old = loader->document;
    if (loader->reason != LOAD_REARRANGE)
        announce(loader, document, &workspace->messages);
    char path[PATH_MAX];
    live_rescue_edits(live, path); /* any that were made while this was loading */
    if (live->mode && live->mode->document) {
        live->mode->type->leave(live->mode);
        live->mode->document = NULL;
    }
    if (loader->reason == LOAD_OPEN)
        workspace->timeline.scene_s = workspace->timeline.tour_s =
            live_awaits_first(live) ? (double)workspace->settings->start / workspace->settings->output.fps : 0;
    if (loader->reason == LOAD_RELOAD && old)
        document_expose(document, old->stops);
    if (live_awaits_first(live)) { /* empty frames have neither measured the cost of rays nor covered the screen */
        workspace->pipeline.governor = governor_start();
        live->pacer.has_sent = false;
    }
    pipeline_drop_picture(&workspace->pipeline);
    workspace->messages.standing = (Error){""};
    live->prompt = (LeavePrompt){0};
    Mode *mode = live->modes[mode_index_for(document)];
    const LoadReason reason = live->mode && live->mode->type == mode->type ? loader->reason : LOAD_OPEN;
    live->mode = mode;
    loader->document = mode->document = document;
    mode->type->enter(mode, reason, reason == LOAD_RELOAD ? old : NULL);
    document_free(old);
    loader->reason = LOAD_RELOAD; /* a job that goes on gives better versions of the same document */
}

/* Any of them may send the document away again, and the rest are then held once more. */
static void take_held_events(Live *live) {
    const size_t count = live->held_events.count;
    live->held_events.count = 0;
    for (size_t i = 0; i < count; i++) {
        const Event event = live->held_events.items[i];
        live_take_event(live, &event);
    }
}

bool live_take_loaded(Live *live, double longest_s, Error *error) {
    Loader *loader = &live->workspace.loader;
    Messages *messages = &live->workspace.messages;
    Document *document = NULL;
    if (loader_poll(loader, longest_s, &document, error)) {
        if (document) {
            show(live, document);
            take_held_events(live);
        }
        return true;
    }
    /* The folder would crowd the place and the cause off a narrow screen. */
    const char *name = loader_wanted_name(loader);
    const size_t folder = (size_t)(path_name(name) - name);
    error_format(&messages->standing, "%s", error->message + (strncmp(error->message, name, folder) == 0 ? folder : 0));
    messages->until_s = 0;
    live->prompt.discards_edits = false;
    return loader->document &&
           (!live_awaits_first(live) || (!loader->playlist.has_builtins && loader->playlist.names.count > 1));
}

bool live_load_first(Live *live, Error *error) {
    Loader *loader = &live->workspace.loader;
    Document *empty = document_load(loader->defaults, error);
    if (empty)
        show(live, empty);
    return empty && loader_open(loader, loader->playlist.first, error) && live_take_loaded(live, FIRST_WAIT_S, error);
}

void live_check_file(Live *live) {
    Loader *loader = &live->workspace.loader;
    Error *standing = &live->workspace.messages.standing;
    if (!loader_file_has_changed(loader))
        return;
    if (has_edits(live))
        error_format(standing, "%s has changed on disk; the edits here will be saved as a copy",
                     path_name(loader_wanted_name(loader)));
    else
        loader_reload(loader, standing);
}

void live_cancel_loading(Live *live) {
    Loader *loader = &live->workspace.loader;
    loader_cancel(loader);
    live->prompt.discards_edits = false;
    live->is_quitting |=
        live_awaits_first(live) && (loader->playlist.has_builtins || loader->playlist.names.count == 1);
    say(&live->workspace.messages, "cancelled");
}

void live_leave_for(Live *live, size_t destination) {
    live->prompt.destination = destination;
    live->prompt.is_open = has_edits(live) && !live->prompt.discards_edits;
    if (live->prompt.is_open)
        return;
    if (destination == DESTINATION_SHELL)
        live->is_quitting = true;
    else
        loader_open(&live->workspace.loader, destination, &live->workspace.messages.standing);
}

/* A second q must not throw the edits away: people press it twice when nothing seems to happen. */
void live_answer_prompt(Live *live, KeyCode key) {
    LeavePrompt *prompt = &live->prompt;
    const unsigned letter = key < PRESS_UP ? ascii_lower((char)key) : 0;
    const bool saves = letter == 'y' || letter == 's';
    prompt->discards_edits = letter == 'd' || (prompt->destination == DESTINATION_SHELL && letter == 'n');
    prompt->is_open = !saves && key != PRESS_ESCAPE && key != 'c';
    if (prompt->discards_edits || (saves && live->mode->type->editing->save(live->mode)))
        live_leave_for(live, prompt->destination);
}
