#include "ui/status_line.h"

#include <string.h>

#include "base/text.h"
#include "cell/text_width.h"

enum { NAME_COLUMNS = 24 };

static const double METER_PERIOD_S = 0.5;

void meter_restart(Meter *meter, double now_s) {
    meter->since_s = now_s;
    meter->frames = meter->ray_sum = meter->byte_sum = 0;
}

void meter_add(Meter *meter, const FrameStats *frame, double period_s, double now_s) {
    meter->frames++;
    meter->ray_sum += frame->sampled.rays;
    meter->byte_sum += frame->bytes;
    const double span_s = now_s - meter->since_s;
    if (span_s < METER_PERIOD_S && meter->fps > 0)
        return;
    const double frames = (double)meter->frames;
    const double seconds = span_s < METER_PERIOD_S ? frames * period_s : span_s;
    *meter =
        (Meter){now_s, .fps = frames / seconds, (double)meter->ray_sum / frames, (double)meter->byte_sum / seconds};
}

static void describe(const StatusLine *status, const Meter *meter, const Hud *hud, Error *text) {
    const Span name = text_start_within(status->name, NAME_COLUMNS);
    error_format(text, "%s%.*s%s%s", status->is_recording ? "REC " : "", (int)name.length, name.start,
                 name.length ? "  " : "", hud->state);
    if (status->samples_per_pixel > 0)
        error_format(text, "%s%d %s  ", text->message, status->samples_per_pixel,
                     singular_or_plural((size_t)status->samples_per_pixel, "path", "paths"));
    if (status->activity) {
        error_format(text, "%s%s  0 fps  0 rays%s", text->message, status->activity, hud->detail);
        return;
    }
    const double kbit_s = meter->bytes_per_s * 8e-3;
    const bool is_mbit = kbit_s >= 999.5;
    error_format(text, "%s%.0f fps  %.*fk rays%s  %.*f %cbit/s", text->message, meter->fps, meter->rays < 9999.5,
                 meter->rays / 1000, hud->detail, is_mbit, is_mbit ? kbit_s / 1000 : kbit_s, is_mbit ? 'M' : 'k');
    if (status->lag_s > 0)
        error_format(text, "%s  lag %.0f ms", text->message, status->lag_s * 1e3);
}

void status_line_draw(const StatusLine *status, const Meter *meter, const Hud *hud) {
    const char *const hints[] = {status->hints[0], status->hints[1], "? keys  q quit", "? keys"};
    const CellGrid *grid = &hud->grid;
    const int row = grid->rows - 1;
    Error text;
    describe(status, meter, hud, &text);
    hud_fill(hud, 0, row, grid->columns, 1, hud->text);
    const int end = grid_print(grid, 1, row, hud->text, text.message);
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        const int start = grid->columns - 1 - (int)strlen(hints[i]);
        if (start >= end + 2) {
            grid_print(grid, start, row, hud->accent, hints[i]);
            return;
        }
    }
}
