/* The interface between the live view's loop and what is being done in it, such as looking round a 3D scene or editing
 * an optical bench. One mode of each type lives as long as the loop, and the first in MODES that suits the document is
 * in charge. Each has a Mode as its first member. All of it belongs to the frame thread. */
#pragma once

#include "content/loader.h"
#include "render/pipeline.h"
#include "ui/hud.h"
#include "ui/messages.h"
#include "ui/settings.h"

typedef struct Timeline {
    bool is_touring, is_paused;
    double scene_s, tour_s;
} Timeline;

/* What the loop shares with every mode. */
typedef struct Workspace {
    const Settings *settings;
    Loader loader;
    Pipeline pipeline; /* a mode says what has changed with pipeline_require */
    Timeline timeline;
    Messages messages;
    Size cells; /* of the screen */
    HudMode hud;
    bool has_failed; /* and cannot go on; the standing message says why */
} Workspace;

typedef struct ModeType ModeType;

typedef struct Mode {
    const ModeType *type;
    Workspace *workspace;
    Document *document; /* from `enter` until `leave` */
} Mode;

/* A line of the help panel. Where there are two keys, the first is for more and the second for less. */
typedef struct Keys {
    KeyCode codes[2], aliases[2];
    const char *label, *help;
} Keys;

typedef struct KeyPress {
    int direction; /* 1 or -1 */
    int argument;  /* the binding's */
    double time_s;
} KeyPress;

typedef void ModeAction(Mode *mode, KeyPress press);

typedef struct ModeBinding {
    Keys keys;
    ModeAction *act;
    int argument;
} ModeBinding;

typedef struct ModeActivity {
    bool is_moving;    /* every frame will differ from the last */
    bool has_busy_job; /* that frames should leave time for */
    bool awaits_job;   /* whose result should be shown as soon as it comes */
} ModeActivity;

typedef struct FrameTime {
    double now_s, period_s;
    bool follows_rest; /* there were no frames just before this one */
} FrameTime;

/* For a mode in which the document can be changed. */
typedef struct ModeEditing {
    bool (*has_edits)(const Mode *mode);
    bool (*save)(Mode *mode); /* it tells the user how that went */
    bool (*rescue)(const Mode *mode, char path_out[PATH_MAX],
                   Error *error); /* to a new file, wherever one can be made */
} ModeEditing;

struct ModeType {
    size_t size; /* of the implementation's struct, which starts zeroed */
    bool (*suits)(const Document *document);
    /* The view with no user, for `render` and `bench`. A tour that ends starts over if it `repeats`. */
    FrameView (*scripted_view)(Document *document, const Settings *settings, double time_s, bool repeats);
    /* `previous` is the version of this document that was shown until now, if there was one and it is another. */
    void (*enter)(Mode *mode, LoadReason reason, const Document *previous);
    void (*leave)(Mode *mode);
    void (*release)(Mode *mode);                        /* when the loop ends; may be NULL */
    bool (*take_event)(Mode *mode, const Event *event); /* before any binding; true if that is the end of it */
    const ModeBinding *bindings;                        /* up to one with no label; they hide the loop's own */
    const ModeBinding *more_bindings; /* those that only the list of commands has room for; may be NULL */
    ModeActivity (*update)(Mode *mode, double now_s); /* takes in the results of its jobs */
    FrameView (*advance)(Mode *mode, FrameTime time); /* the timeline has moved on already */
    void (*draw)(const Mode *mode, Hud *hud);
    const char *hints[2]; /* for the status line: a long one and a short one */
    const char *mouse_help;
    const char *more_help;      /* the chief of the more_bindings, in one line */
    const ModeEditing *editing; /* may be NULL */
};

extern const ModeType VIEWER_MODE, LAB_MODE, BROWSER_MODE;

/* Up to NULL. The last suits any document. */
extern const ModeType *const MODES[];

size_t mode_index_for(const Document *document);

/* Letters match in either case. Returns the direction, or 0 if it is none of those keys. */
int keys_match(const Keys *keys, KeyCode key);

/* False if the mode has no binding for that key. */
bool mode_press(Mode *mode, KeyCode key, double time_s);

/* Leaves the document, and hands it to a job. The mode is entered again when it is back. */
void mode_rearrange(Mode *mode, Arrangement arrangement);

/* If the user may not, it tells them so. */
bool workspace_may_write(Workspace *workspace);

/* Actions that several modes bind. */
ModeAction mode_toggle_tour, mode_rewind_tour;
