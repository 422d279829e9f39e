/* The live view. loop.c waits and dispatches, keys.c acts on input, switching.c goes from one document to the next, and
 * frame.c makes and sends frames. Modes see only the Workspace. All of it belongs to the frame thread. */
#pragma once

#include "ui/command_list.h"
#include "ui/display.h"
#include "ui/mode.h"
#include "ui/pacer.h"
#include "ui/picker.h"
#include "ui/recording.h"
#include "ui/status_line.h"

/* In place of a document's place in the playlist. */
#define DESTINATION_SHELL SIZE_MAX

/* The question that comes before unsaved edits are left behind. */
typedef struct LeavePrompt {
    bool is_open;
    size_t destination;
    bool discards_edits; /* the user has said so */
} LeavePrompt;

typedef struct Live {
    Workspace workspace;
    Arena arena;
    Mode **modes;                /* one for each of MODES */
    Mode *mode;                  /* the one in charge; it has no document while that is being rearranged */
    ARRAY_OF(Event) held_events; /* that came meanwhile */
    ModeActivity activity;
    Display display;
    Pacer pacer;
    bool is_resting;    /* nothing was left to do after the last frame */
    bool has_had_input; /* since the last frame was rendered */
    double frame_began_cpu_s;
    long frame_number;
    Meter meter;
    Stats stats;
    Recording recording;
    Picker picker;
    CommandList commands;
    LeavePrompt prompt;
    bool shows_help, is_quitting;
} Live;

/* How the live view ended. */
typedef struct LiveEnd {
    int signal;         /* that ended it, or 0 */
    Error note;         /* for the user, whether it failed or not; may be empty */
    Error command_line; /* that the user asked to see; may be empty */
} LiveEnd;

/* loop.c. It takes over the playlist. */
bool live_run(const Settings *settings, Playlist playlist, Pool *pool, LiveEnd *end_out, Error *error);

/* frame.c. Does what can be done now, and says when there is next anything to do, short of news. */
bool live_work(Live *live, double *wake_s_out, Error *error);

/* Sends the HUD, if the link has room, from work that holds up the loop. */
void live_refresh_text(Live *live);

/* screenshot.c. As a PNG if the direction is positive, and else as text. */
void live_save_view(Live *live, int direction);

/* keys.c. The bindings that every mode has, up to one with no label. */
typedef struct LiveBinding {
    Keys keys;
    void (*act)(Live *live, int direction);
} LiveBinding;

extern const LiveBinding LIVE_BINDINGS[];

void live_take_event(Live *live, const Event *event);

/* help.c */
KeyLines help_key_lines(const ModeType *mode, bool with_more);
void help_draw(const ModeType *mode, const Hud *hud);

/* switching.c. A failure to load ends the view only if there is nothing else to show. */
bool live_load_first(Live *live, Error *error);
bool live_take_loaded(Live *live, double longest_s, Error *error);
void live_check_file(Live *live);
void live_cancel_loading(Live *live);
void live_leave_for(Live *live, size_t destination); /* it asks first if there are unsaved edits */
void live_answer_prompt(Live *live, KeyCode key);

/* Writes any unsaved edits to a new file, whose path is otherwise left empty. */
void live_rescue_edits(Live *live, char path_out[PATH_MAX]);

static inline bool live_awaits_first(const Live *live) {
    const Document *document = live->workspace.loader.document;
    return document && document->kind == DOCUMENT_EMPTY;
}
