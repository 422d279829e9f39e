#include "ui/lab/lab.h"

#include <stdio.h>
#include <stdlib.h>

static bool suits(const Document *document) {
    return document->workbench;
}

static FrameView scripted_view(Document *document, const Settings *settings, double time_s, bool repeats) {
    (void)repeats;
    return (FrameView){&OPTICS_RENDERER, settings->sampling, settings->overlay,
                       .optics = {document->workbench, settings->tour ? time_s : 0, document->stops}};
}

static void enter(Mode *mode, LoadReason reason, const Document *previous) {
    OpticsLab *lab = (OpticsLab *)mode;
    *lab = (OpticsLab){*mode, .workbench = mode->document->workbench};
    if (previous)
        workbench_keep_view(lab->workbench, previous->workbench);
    if (reason == LOAD_OPEN)
        lab_tell_of_rescued_edits(lab);
}

static void leave(Mode *mode) {
    free(((OpticsLab *)mode)->original.points);
}

static ModeActivity update(Mode *mode, double now_s) {
    (void)now_s;
    if (lab_plots_need_rays((OpticsLab *)mode))
        pipeline_require(&mode->workspace->pipeline, NEED_ENCODE);
    return (ModeActivity){.is_moving = mode->workspace->timeline.is_touring && !mode->workspace->timeline.is_paused};
}

static FrameView advance(Mode *mode, FrameTime time) {
    workbench_pose(mode->document->workbench, mode->workspace->timeline.tour_s);
    lab_plots_collect((OpticsLab *)mode, time.period_s);
    return (FrameView){&OPTICS_RENDERER,
                       .optics = {mode->document->workbench, mode->workspace->timeline.tour_s, mode->document->stops}};
}

static void draw(const Mode *mode, Hud *hud) {
    snprintf(hud->state, sizeof hud->state, "%s", LAB_FILES.has_edits(mode) ? "edited  " : "");
    if (mode->workspace->hud != HUD_OFF)
        lab_draw_labels((const OpticsLab *)mode, hud);
    lab_draw_plots((const OpticsLab *)mode, hud);
    lab_draw_panel((const OpticsLab *)mode, hud);
}

const ModeType LAB_MODE = {
    .size = sizeof(OpticsLab),
    .suits = suits,
    .scripted_view = scripted_view,
    .enter = enter,
    .leave = leave,
    .take_event = lab_take_event,
    .bindings = LAB_BINDINGS,
    .update = update,
    .advance = advance,
    .draw = draw,
    .hints = {"drag things, or Tab and arrows  / scenes  ? keys  q quit", "drag or Tab  ? keys  q quit"},
    .mouse_help = "drag: move or pan; right drag: rotate; middle drag: resize",
    .editing = &LAB_FILES,
};
