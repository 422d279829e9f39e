/* The live view's state, shared by its files: command_live.c has the loop, live_frame.c makes and sends frames,
 * live_input.c acts on keys, and live_files.c loads and saves. All of it belongs to the frame thread. */
#pragma once

#include "app/allowance.h"
#include "app/commands.h"
#include "app/governor.h"
#include "app/hud.h"
#include "app/output.h"
#include "app/pilot.h"
#include "app/recorder.h"
#include "app/renderer.h"
#include "app/stats.h"

/* What the picture in hand needs next. Each step includes those before it. */
typedef enum Need { NEED_NOTHING, NEED_SENDING, NEED_DEVELOPING, NEED_REFINING, NEED_SAMPLING } Need;

/* Sums since `since_s`, for the HUD. */
typedef struct Meter {
    double since_s;
    size_t frames, rays, bytes;
} Meter;

typedef struct Live {
    const Context *context;
    Terminal terminal;
    Renderer renderer;
    Subject *subject;
    Watch watch;

    /* What the user has set. */
    Pilot pilot;
    Sampling sampling;
    CellStyle chosen_style;
    HudMode hud_mode;
    bool touring, paused, overlay, shows_help, quitting;
    double scene_time_s, tour_time_s;
    Mouse last_mouse;

    /* The frame in the making. */
    Need need;
    bool needs_reset; /* of the screen, which may also have a new size */
    bool is_prepared; /* traced and fitted, and waiting for the link */
    bool is_resting;  /* nothing was left to do after the last frame */
    bool uses_curses;
    double next_frame_s, frame_began_s, frame_began_cpu_s;
    Allowance allowance;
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

/* live_files.c. A message stays for a few seconds; a scene's error stays until the scene loads. */
void live_say(Live *live, bool is_error, const char *format, ...) PRINTF_LIKE(3);
void live_check_file(Live *live);
void live_next_scene(Live *live);
void live_save(Live *live, bool as_png);
bool live_start_recording(Live *live, const char *path, Size size, Error *error);
void live_record_frame(Live *live, Span changes);
void live_stop_recording(Live *live);
void live_lose_output(Live *live, const char *path, const Error *cause); /* without `path`, the cause names it */
