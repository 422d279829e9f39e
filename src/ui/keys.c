/* Where input goes, and the keys that work in every mode. */
#include "base/file.h"
#include "ui/live.h"

enum { MOST_HELD_EVENTS = 256 };

/* A document that is ready as soon as this is there for the next key, and with no frame in between. */
static const double QUICK_JOB_S = 0.02;

static void step_scene(Live *live, int direction) {
    const Loader *loader = &live->workspace.loader;
    live_leave_for(live, playlist_step(&loader->playlist, loader->wanted, direction));
}

static void open_picker(Live *live, int direction) {
    (void)direction;
    live->shows_help = false;
    if (live->workspace.loader.playlist.has_folder)
        live_leave_for(live, 0);
    else
        live->picker = (Picker){true, (int)live->workspace.loader.wanted};
}

static void open_commands(Live *live, int direction) {
    (void)direction;
    live->shows_help = false;
    live->commands = (CommandList){.is_open = true};
}

static void cancel(Live *live, int direction) {
    (void)direction;
    const Loader *loader = &live->workspace.loader;
    if (loader->job)
        live_cancel_loading(live);
    else if (!live->shows_help && loader->playlist.has_folder && loader->shown > 0)
        live_leave_for(live, 0);
    live->shows_help = false;
}

static void step_exposure(Live *live, int direction) {
    Document *document = live->mode->document;
    document_expose(document, clamp_f(document->stops + 0.5F * (float)direction, -MOST_STOPS, MOST_STOPS));
    say(&live->workspace.messages, "exposure: %+.1f stops", (double)document->stops);
    pipeline_require(&live->workspace.pipeline, NEED_RESTART);
}

static void cycle_glyphs(Live *live, int direction) {
    static const GlyphMode NEXT[GLYPH_MODE_COUNT] = {
        [GLYPHS_BLOCKS] = GLYPHS_HALF,     [GLYPHS_HALF] = GLYPHS_ASCII,     [GLYPHS_ASCII] = GLYPHS_BRAILLE,
        [GLYPHS_BRAILLE] = GLYPHS_SEXTANT, [GLYPHS_SEXTANT] = GLYPHS_OCTANT, [GLYPHS_OCTANT] = GLYPHS_SEAMLESS,
        [GLYPHS_SEAMLESS] = GLYPHS_BLOCKS};
    (void)direction;
    live->display.wants_graphics = false;
    const GlyphMode mode = live->display.chosen_style.glyphs = NEXT[display_style(&live->display).glyphs];
    say(&live->workspace.messages, "glyphs: %s%s", GLYPH_NAMES[mode],
        mode == GLYPHS_SEXTANT || mode == GLYPHS_OCTANT ? " (needs a recent font)" : "");
}

static void cycle_colors(Live *live, int direction) {
    (void)direction;
    const CellStyle style = display_style(&live->display);
    live->display.wants_graphics = false;
    live->display.chosen_style = (CellStyle){style.glyphs, style.color == COLOR_MONO ? COLOR_TRUE : style.color + 1};
    say(&live->workspace.messages, "colours: %s", COLOR_NAMES[display_style(&live->display).color]);
}

static void cycle_hud(Live *live, int direction) {
    (void)direction;
    live->workspace.hud = (live->workspace.hud + 1) % HUD_MODE_COUNT;
}

static void toggle_recording(Live *live, int direction) {
    (void)direction;
    Workspace *workspace = &live->workspace;
    Recording *recording = &live->recording;
    Error error;
    if (!workspace_may_write(workspace))
        return;
    if (recorder_is_on(&recording->recorder))
        recording_stop(recording, &workspace->messages);
    else if (!recording_start(recording, NULL, display_size(&workspace->settings->output),
                              path_name(live->mode->document->name), &workspace->messages, &error))
        say_error(&workspace->messages, "%s", error.message);
    else if (recorder_is_on(&recording->recorder))
        say(&workspace->messages, "recording to %s; r stops", recording->file.path);
}

static void toggle_graphics(Live *live, int direction) {
    (void)direction;
    Display *display = &live->display;
    const GraphicsMode mode = display_graphics(display).mode;
    display->wants_graphics = mode != GRAPHICS_OFF && !display->wants_graphics;
    if (mode == GRAPHICS_OFF)
        say(&live->workspace.messages, "no real pixels here; raytty doctor says why");
    else
        say(&live->workspace.messages, "real pixels: %s",
            GRAPHICS_NAMES[display->wants_graphics ? mode : GRAPHICS_OFF]);
}

static void redraw(Live *live, int direction) {
    (void)direction;
    live->display.needs_reset = true;
}

static void toggle_help(Live *live, int direction) {
    (void)direction;
    live->shows_help = !live->shows_help;
}

static void quit(Live *live, int direction) {
    (void)direction;
    live->picker.is_open = false;
    live_leave_for(live, DESTINATION_SHELL);
}

const LiveBinding LIVE_BINDINGS[] = {
    {{{'n', PRESS_BACKSPACE}, {'\t'}, "n Backspace", "next, previous scene"}, step_scene},
    {{{'/'}, {0}, "/", "choose a scene"}, open_picker},
    {{{PRESS_ESCAPE}, {0}, "Esc", "cancel a load"}, cancel},
    {{{'2', '1'}, {0}, "1 2", "darker, brighter"}, step_exposure},
    {{{'g'}, {0}, "g", "glyphs"}, cycle_glyphs},
    {{{'c'}, {0}, "c", "colours"}, cycle_colors},
    {{{'#'}, {0}, "#", "real pixels, or cells"}, toggle_graphics},
    {{{'h'}, {0}, "h", "HUD: brief, full, off"}, cycle_hud},
    {{{'r'}, {0}, "r", "record a cast, or stop"}, toggle_recording},
    {{{'x', 'y'}, {0}, "x y", "save as .png, as .ans"}, live_save_view},
    {{{CONTROL_KEY('l')}, {0}, "Ctrl-L", "draw afresh"}, redraw},
    {{{':'}, {0}, ":", "search all commands"}, open_commands},
    {{{'?'}, {0}, "?", "these keys"}, toggle_help},
    {{{'q'}, {0}, "q", "quit"}, quit},
    {{{0}, {0}, NULL, NULL}, NULL},
};

/* Whether Esc is for the loop, and not for the mode. */
static bool cancels_first(const Live *live) {
    return live->shows_help || live->workspace.loader.job;
}

static void press_key(Live *live, KeyCode key, double time_s) {
    const bool cancels = key == PRESS_ESCAPE && cancels_first(live);
    if (!cancels && mode_press(live->mode, key, time_s))
        return;
    for (const LiveBinding *binding = LIVE_BINDINGS; binding->keys.label; binding++)
        if (keys_match(&binding->keys, key))
            binding->act(live, keys_match(&binding->keys, key));
}

static void choose_command(Live *live, const Event *event) {
    const KeyLines lines = help_key_lines(live->mode->type, true);
    const KeyCode key = command_list_take_event(&live->commands, &lines, live->workspace.cells, event);
    if (key)
        press_key(live, key, event->time_s);
}

/* This is the mouse's way to every command. */
static bool is_click_on_status_line(const Workspace *workspace, const Event *event) {
    return event->kind == EVENT_MOUSE && event->mouse.action == MOUSE_PRESS && workspace->hud != HUD_OFF &&
           event->mouse.row == workspace->cells.rows - 1;
}

static void dispatch(Live *live, const Event *event) {
    const Loader *loader = &live->workspace.loader;
    const KeyCode key = event->kind == EVENT_KEY ? event->key : PRESS_NONE;
    if (live->prompt.is_open) {
        live_answer_prompt(live, key);
    } else if (key == 'q' && (live->picker.is_open || !loader->document)) {
        quit(live, 1);
    } else if (!loader->document) {
        if (live->held_events.count < MOST_HELD_EVENTS && !ARRAY_PUSH(live->held_events, *event))
            say_error(&live->workspace.messages, "out of memory");
    } else if (live->picker.is_open) {
        if (picker_take_event(&live->picker, &loader->playlist, live->workspace.cells, event) &&
            (loader->job || loader->document->name != loader->playlist.names.items[live->picker.focus]))
            live_leave_for(live, (size_t)live->picker.focus);
    } else if (live->commands.is_open) {
        choose_command(live, event);
    } else if (is_click_on_status_line(&live->workspace, event)) {
        open_commands(live, 1);
    } else if ((key == PRESS_ESCAPE && cancels_first(live)) ||
               (!live->mode->type->take_event(live->mode, event) && key)) {
        press_key(live, key, event->time_s);
    }
}

void live_take_event(Live *live, const Event *event) {
    const double job_began_s = live->workspace.loader.began_s;
    dispatch(live, event);
    Error error;
    if (live->workspace.loader.began_s != job_began_s && live->held_events.count == 0)
        live->workspace.has_failed |= !live_take_loaded(live, QUICK_JOB_S, &error);
}
