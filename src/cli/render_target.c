#include "cli/render_target.h"

#include <unistd.h>

#include "base/file.h"
#include "output/gif/cell_painter.h"
#include "output/graphics/protocol.h"
#include "term/inquiry.h"

/* The terminal is asked only if the answer could change what is printed. */
static Probe probe_for(const Options *options, bool is_banner) {
    const Settings *settings = &options->settings;
    const GraphicsMode mode = settings->output.graphics.mode;
    if (options->output || !terminal_is_present())
        return (Probe){.environment = environment_read()};
    const bool may_show_pixels = mode == GRAPHICS_AUTO
                                     ? !style_is_chosen(settings->output.style) && settings->frames <= 1
                                     : mode == GRAPHICS_SIXEL;
    return terminal_inquire(may_show_pixels && !is_banner && !settings->no_queries);
}

static const FileFormat *format_for(Options *options, const Probe *probe, bool is_banner, Error *error) {
    GraphicsSupport *graphics = &options->settings.output.graphics;
    const GraphicsMode asked = graphics->mode;
    if (asked > GRAPHICS_OFF && (is_banner || (options->output && path_has_extension(options->output, ".txt")))) {
        error_format(error, "%s is made of characters, so --graphics does not go with it",
                     is_banner ? "a banner" : "a .txt file");
        return NULL;
    }
    if (is_banner && !options->output)
        return terminal_is_present() ? &BANNER_FORMAT : file_format_for(".ans", error);
    *graphics = probe_graphics(probe, asked);
    const bool is_text = !options->output || path_has_extension(options->output, ".ans");
    if (is_text && graphics->mode > GRAPHICS_OFF && (asked || graphics_is_built_in(graphics->mode, error)))
        return &INLINE_IMAGE_FORMAT;
    options->settings.output.wants_cells |= asked == GRAPHICS_OFF;
    return file_format_for(options->output ? options->output : ".ans", error);
}

/* On a terminal there is a row to spare for the prompt. */
static Size cells_for(const Options *options, const FileFormat *format) {
    const OutputSettings *settings = &options->settings.output;
    if (format->layout == FRAMES_LOOPED && settings->pixels.columns)
        return (Size){clamp_i(settings->pixels.columns / PAINTED_WIDTH, 1, GRID_MAX_SIDE),
                      clamp_i(settings->pixels.rows / PAINTED_HEIGHT, 1, GRID_MAX_SIDE)};
    if (options->output || !isatty(STDOUT_FILENO))
        return cells_chosen(settings, format->cells);
    const Size window = {min_i(screen_size().columns, GRID_MAX_SIDE),
                         clamp_i(screen_size().rows - 1, 1, GRID_MAX_SIDE)};
    if (format->layout != FRAMES_BANNER)
        return cells_chosen(settings, window);
    const Size wanted = cells_chosen(settings, format->cells);
    return (Size){min_i(wanted.columns, window.columns), min_i(wanted.rows, window.rows)};
}

static CellStyle style_for(const Options *options, const FileFormat *format, const Probe *probe) {
    const bool to_terminal = !options->output && isatty(STDOUT_FILENO);
    CellStyle chosen = options->settings.output.style;
    CellStyle automatic = to_terminal ? probe_capabilities(probe).style : (CellStyle){GLYPHS_BLOCKS, COLOR_TRUE};
    if ((!options->output && probe->environment.no_color) || (to_terminal && !terminal_is_present()))
        automatic.color = COLOR_MONO;
    chosen.color = format->color ? format->color : chosen.color;
    return style_chosen(chosen, automatic);
}

const FileFormat *render_target_choose(Options *options, bool is_banner, Error *error) {
    OutputSettings *settings = &options->settings.output;
    const Probe probe = probe_for(options, is_banner);
    settings->wants_cells = style_is_chosen(settings->style) || settings->cells.columns > 0;
    const FileFormat *format = format_for(options, &probe, is_banner, error);
    if (!format)
        return NULL;
    if (is_banner && options->output && format->layout != FRAMES_BANNER) {
        error_format(error, "%s: a banner is saved as a script, whose name ends in .sh", options->output);
        return NULL;
    }
    if (is_banner && format->layout != FRAMES_BANNER) { /* a pipe gets one frame */
        settings->cells = cells_chosen(settings, BANNER_FORMAT.cells);
        options->settings.frames = 1;
    }
    if ((is_banner || format->layout == FRAMES_BANNER) && !settings->background.is_chosen)
        settings->background.kind = BACKGROUND_NONE;
    const float reported_shape = probe_capabilities(&probe).cell_shape;
    settings->cell_shape = settings->has_cell_shape || reported_shape == 0 ? settings->cell_shape : reported_shape;
    settings->cells = cells_for(options, format);
    settings->style = style_for(options, format, &probe);
    settings->title = path_name(options->scene);
    return format;
}
