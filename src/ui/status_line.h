/* The bottom row of the live view, and the running means that it shows. */
#pragma once

#include "render/stats.h"
#include "ui/hud.h"

typedef struct Meter {
    double since_s;
    size_t frames, ray_sum, byte_sum; /* since then */
    double fps, rays, bytes_per_s;    /* means over the last half second */
} Meter;

void meter_restart(Meter *meter, double now_s);
void meter_add(Meter *meter, const FrameStats *frame, double period_s, double now_s);

typedef struct StatusLine {
    const char *name;     /* of the document; may be empty */
    const char *activity; /* in place of the readings, such as "still"; or NULL */
    int samples_per_pixel;
    double lag_s; /* 0 if it is not known */
    bool is_recording;
    const char *const *hints; /* two */
} StatusLine;

void status_line_draw(const StatusLine *status, const Meter *meter, const Hud *hud);
