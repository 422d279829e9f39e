/* The live view's state, shared by its files: command_live.c has the loop, live_frame.c makes and sends frames,
 * live_input.c acts on keys, live_load.c loads, live_light.c bakes, live_files.c saves, picker.c lists the scenes,
 * and lab.h has the rest. All of it belongs to the frame thread. */
#pragma once

#include "app/bake_job.h"
#include "app/byte_budget.h"
#include "app/camera_controller.h"
#include "app/commands.h"
#include "app/governor.h"
#include "app/hud.h"
#include "app/lab.h"
#include "app/loader.h"
#include "app/output.h"
#include "app/recorder.h"
#include "app/renderer.h"
#include "app/stats.h"
#include "app/watch.h"

/* What the picture in hand needs next. Each step includes those before it. */
typedef enum Need { NEED_NOTHING, NEED_SENDING, NEED_DEVELOPING, NEED_REFINING, NEED_SAMPLING } Need;

/* Sums since `since_s`, for the HUD. */
typedef struct Meter {
    double since_s;
    size_t frames, rays, bytes;
} Meter;

typedef struct Loading {
    Loader *loader; /* NULL unless a load is under way */
    const char *name;
    double began_s;
    bool is_reload;
} Loading;

typedef struct Illumination {
    LightMode chosen, mode;
    float stops;
    BakeJob *bake_job; /* NULL unless a bake is under way */
    double fade_ends_s;
    float unbaked_share; /* in the last picture */
} Illumination;

typedef struct Picker {
    bool is_open;
    int focus; /* a turn */
} Picker;

typedef struct Live {
    const Context *context;
    Terminal terminal;
    Renderer renderer;
    Document *document; /* an empty one, until the first has loaded */
    size_t turn;        /* of the one last asked for, among the scenes or files */
    Loading loading;
    Watch watch;
    Illumination light;
    LabState lab;
    Picker picker;
    bool discards_edits; /* the user has said so */
    Error last_words;    /* for after the screen has gone */
    bool has_failed;     /* and cannot go on; `scene_error` says why */

    /* What the user has set. */
    CameraController controller;
    Sampling sampling;
    CellStyle chosen_style;
    HudMode hud_mode;
    UpAxis up;
    Look look;
    bool touring, paused, overlay, shows_help, quitting;
    double scene_time_s, tour_time_s;
    Mouse last_mouse, last_click;
    double last_click_s;

    /* The frame in the making. */
    Need need;
    bool needs_reset; /* of the screen, which may also have a new size */
    bool is_prepared; /* traced and fitted, and waiting for the link */
    bool is_resting;  /* nothing was left to do after the last frame */
    bool uses_curses;
    double next_frame_s, frame_began_s, frame_began_cpu_s;
    ByteBudget byte_budget;
    Governor governor;
    FrameCost cost;
    FrameStats frame;

    Meter meter;
    Readings readings;
    HudText hud_shown;
    Error message;
    double message_until_s;
    bool message_is_error;
    Error scene_error; /* why the file on disk is not the scene on the screen; else empty */

    Stats stats;
    Recorder recorder;
    OutputFile recording;
    double recording_began_s;
    Error lost_output; /* why the recording or the stats stopped, for after the screen has gone */
} Live;

/* live_frame.c */
bool live_prepare_screen(Live *live, Error *error);
bool live_wants_frame(Live *live, double now_s);
void live_prepare_frame(Live *live, double now_s);
bool live_can_send(Live *live, double now_s);
void live_send_frame(Live *live);
CellStyle live_style(const Live *live);
Size live_screen_size(const Options *options);

static inline void live_require(Live *live, Need need) {
    live->need = need > live->need ? need : live->need;
}

/* live_input.c */
void live_handle(Live *live, const Event *event, double now_s);

/* live_load.c. A failure to load ends the view only if there is nothing else to show. */
bool live_load_first(Live *live, Error *error);
bool live_take_loaded(Live *live, Error *error);
void live_check_file(Live *live);
void live_step_scene(Live *live, int direction); /* by that many turns */
void live_cancel_loading(Live *live);
bool live_describe_loading(const Live *live, double now_s, Error *text_out);
void live_rearrange(Live *live, bool turns); /* to the next up axis, or else the next look */

static inline bool live_awaits_first(const Live *live) {
    return live->document->kind == DOCUMENT_EMPTY;
}

/* picker.c. While it is open, it takes all input but q. */
void picker_open(Live *live);
void picker_compose(const Live *live, Menu *menu); /* into a zeroed one */
bool picker_takes(Live *live, const Event *event);

/* live_light.c. Drop the light before the subject changes, and choose it afterward. */
void live_drop_light(Live *live);
void live_choose_light(Live *live);
void live_tend_light(Live *live, double now_s);
void live_apply_light(Live *live, double now_s);
void live_cycle_light(Live *live);
void live_step_exposure(Live *live, int direction);

/* lab_keys.c and lab_mouse.c. True if that was all there is to do about it. */
bool lab_take_key(Live *live, KeyCode key, double now_s);
bool lab_act(Live *live, Action action, int direction);
void lab_take_mouse(Live *live, Mouse mouse);

/* lab_edit.c. The subject of an edit is the selection or, without one, the settings. */
Mapping lab_mapping(const Live *live);
double lab_grain(const Live *live);
void lab_note_selection(Live *live);
void lab_finish_edit(Live *live, bool succeeded, const Error *error);
bool lab_copy_subject(Live *live, Optic *copy_out);
void lab_replace_subject(Live *live, Optic optic);
void lab_nudge_field(Live *live, int direction);
void lab_set_typed(Live *live);
void lab_add_item(Live *live);
void lab_duplicate(Live *live);
void lab_pan(Live *live, Xy step);
void lab_zoom(Live *live, double factor, Xy pivot);

/* lab_panel.c */
bool lab_shows_fields(const Live *live);
Field lab_field_in_focus(const Live *live);
void lab_step_focus(Live *live, int direction);
void lab_compose_panel(const Live *live, Panel *panel); /* into a zeroed one */
bool lab_panel_takes(Live *live, Mouse mouse);

/* lab_files.c. All but lab_save are for any subject. */
void lab_begin(Live *live);
bool lab_has_edits(const Live *live);
bool lab_save(Live *live);
void lab_rescue(Live *live);

/* live_files.c. A message stays for a few seconds; a scene's error stays until the scene loads. */
void live_say(Live *live, bool is_error, const char *format, ...) PRINTF_LIKE(3);

bool live_may_write(Live *live); /* if not, it says so */
void live_save(Live *live, bool as_png);
bool live_start_recording(Live *live, const char *path, Size size, Error *error);
void live_record_frame(Live *live, Span changes);
void live_stop_recording(Live *live);
void live_lose_output(Live *live, const char *path, const Error *cause); /* without `path`, the cause names it */
