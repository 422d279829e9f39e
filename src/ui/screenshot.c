/* The keys that save the view: as a PNG of any size, or as text. */
#include "base/clock.h"
#include "output/formats.h"
#include "ui/live.h"

static const double PROGRESS_PERIOD_S = 0.2;

typedef struct Screenshot {
    Live *live;
    double shown_s;
} Screenshot;

/* The view stands still meanwhile, since the picture is made from the very scene that the frames are. */
static bool show_progress(void *context, double share) {
    Screenshot *screenshot = context;
    Live *live = screenshot->live;
    for (Event event = {.kind = EVENT_REPLY}; event.kind != EVENT_NONE;) {
        event = terminal_next_event(&live->display.terminal);
        if (event.kind == EVENT_KEY && (event.key == PRESS_ESCAPE || event.key == 'q'))
            return false;
    }
    if (clock_now_s() > screenshot->shown_s + PROGRESS_PERIOD_S) {
        screenshot->shown_s = clock_now_s();
        say(&live->workspace.messages, "saving: %.0f%%; Esc cancels", 100 * share);
        live_refresh_text(live);
    }
    return !signals_are_ending();
}

static bool render_png(Live *live, int fd, Error *error) {
    const Workspace *workspace = &live->workspace;
    OutputSettings settings = workspace->settings->output;
    settings.pixels = workspace->settings->screenshot_size;
    Arena arena = {0};
    Output *output = png_output_create(&settings, workspace->pipeline.pool, &arena);
    if (!output)
        return FAIL_MEMORY(error);
    output->fd = fd;
    Pipeline pipeline = pipeline_create(workspace->pipeline.pool, true);
    pipeline_connect(&pipeline, output);
    const FrameView view =
        live->mode->type->advance(live->mode, (FrameTime){live->pacer.beat_s, live->pacer.period_s, false});
    const FrameRequest request = {
        .view = &view, .settle = show_progress, .context = &(Screenshot){live, clock_now_s()}};
    const bool ok = pipeline_frame(&pipeline, &request, error);
    pipeline_free(&pipeline);
    arena_free(&arena);
    return ok;
}

static bool write_view(Live *live, bool as_png, int fd, Error *error) {
    const Graphics *graphics = &live->display.graphics;
    const Pipeline *coarse = &live->workspace.pipeline;
    if (as_png && live->workspace.settings->screenshot_size.columns > 0)
        return render_png(live, fd, error);
    const Renderer *renderer = (graphics->is_sharp && graphics->still->is_ready ? &graphics->sharp : coarse)->renderer;
    if (as_png)
        return write_png(fd, &renderer->frame.color, picture_has_alpha(&renderer->format), error);
    cell_output_take(&live->display.cells->output, &coarse->renderer->frame); /* moving images need no cells */
    return cell_output_write_lines(live->display.cells, fd, &(size_t){0}, error);
}

void live_save_view(Live *live, int direction) {
    const bool as_png = direction > 0;
    Workspace *workspace = &live->workspace;
    if (!workspace_may_write(workspace))
        return;
    OutputFile file;
    Error error = {"there is no picture yet"};
    if (workspace->pipeline.has_picture && output_open_new(&file, as_png ? ".png" : ".ans", &error) &&
        output_close(&file, write_view(live, as_png, file.fd, &error), &error))
        say(&workspace->messages, "saved %s", file.path);
    else
        say_error(&workspace->messages, "not saved: %s", error.message);
}
