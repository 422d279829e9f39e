/* What the command line says about making frames, live or not. A number that is zero was not given. */
#pragma once

#include "content/bake_job.h"
#include "content/document.h"
#include "output/settings.h"
#include "sample/settings.h"
#include "term/terminal.h"

typedef enum HudMode { HUD_BRIEF, HUD_FULL, HUD_OFF, HUD_MODE_COUNT } HudMode;

/* What the user of the live view may do. A kiosk's visitor may do less. */
typedef struct Policy {
    bool may_write_files, may_suspend;
    double idle_limit_s, time_limit_s;
    size_t max_pixels; /* of a picture in real pixels */
} Policy;

typedef struct Settings {
    LoadRequest load; /* all but the name */
    Viewpoint viewpoint;
    LightMode light;
    BakeSettings bake;
    Sampling sampling;
    bool overlay, tour;
    double rays_per_pixel;
    long frames, start;
    double seconds, turn_s; /* of an animation, and of the tour */
    Size screenshot_size;
    double cpu; /* in cores */
    OutputSettings output;
    HudMode hud;
    SyncMode sync;
    bool no_queries;
    const char *record, *stats;
    Policy policy;
} Settings;
