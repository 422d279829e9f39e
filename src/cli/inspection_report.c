#include "cli/inspection_report.h"

#include "base/decimal.h"
#include "cli/console.h"
#include "content/inspect/pick.h"

static const float SNAP_RADIUS = 0.02F; /* of the picture's height */

static void report_place(Report *report, const char *key, Vec3d point, const FileFrame *frame) {
    report_point(report, key, (double[]){point.x, point.y, point.z}, frame_size(frame) / 10);
}

/* That of the picture which `render` would write as an image or, with --size, as text. */
static float aspect_of(const OutputSettings *output) {
    if (output->cells.columns)
        return (float)output->cells.columns / ((float)output->cells.rows * output->cell_shape);
    return output->pixels.columns ? (float)output->pixels.columns / (float)output->pixels.rows : 640.0F / 384;
}

static void report_picks(Report *report, Document *document, const Options *options) {
    static const char *const KEYS[2][2] = {{"pick_a", "pick_a_part"}, {"pick_b", "pick_b_part"}};
    const InspectedModel *model = &document->inspection.model;
    const Camera *camera = &document->scene.camera;
    const float aspect = aspect_of(&options->settings.output);
    document_aim_camera(document, &options->settings.viewpoint, aspect);
    const Projection projection = projection_create(camera->start, camera->lens.is_parallel, aspect);
    Pick picks[2] = {0};
    for (int i = 0; i < 2 && i < options->picks.count; i++) {
        picks[i] = pick_at(model, &projection, options->picks.places[i], options->snaps ? SNAP_RADIUS : 0);
        if (picks[i].is_found)
            report_place(report, KEYS[i][0], picks[i].point, &model->frame);
        else
            report_measure(report, KEYS[i][0], (double)NAN, 0);
        if (picks[i].is_found && picks[i].part != NO_PART)
            report_text(report, KEYS[i][1], model->parts.list.items[picks[i].part].name);
    }
    if (!picks[0].is_found || !picks[1].is_found)
        return;
    const Vec3d step = vec3d_sub(picks[1].point, picks[0].point);
    report_place(report, "pick_delta", step, &model->frame);
    report_measure(report, "pick_distance", vec3d_length(step), 1e-6 * frame_size(&model->frame));
}

void inspection_report(Report *report, Document *document, const Options *options) {
    const InspectedModel *model = &document->inspection.model;
    const DistanceSummary *summary = &model->comparison.summary;
    const double resolution = 1e-6 * frame_size(&model->frame);
    if (model->comparison.name) {
        report_text(report, "against", model->comparison.name);
        report_measure(report, "distance_mean", summary->mean, resolution);
        report_measure(report, "distance_rms", summary->rms, resolution);
        report_measure(report, "distance_max", summary->max, resolution);
        report_place(report, "distance_max_at", summary->farthest, &model->frame);
    }
    const double area = document->inspection.cut.contours.area;
    if (document->inspection.cut.section.is_on)
        report_measure(report, "section_area", area, 1e-5 * area);
    if (options->picks.count > 0 && model->world)
        report_picks(report, document, options);
}

void inspection_print_legend(const Document *document) {
    const Legend *legend = &document->inspection.painter.legend;
    const Coloring coloring = legend->coloring;
    Error text;
    error_format(&text, "the colours show %s, from %s%s (%s) to %s%s (yellow)", legend->name.text,
                 decimal_of(legend->ends[0], legend->resolution).text, legend->is_clipped[0] ? " or less" : "",
                 coloring == COLORING_DISTANCE ? "blue" : "violet",
                 decimal_of(legend->ends[1], legend->resolution).text, legend->is_clipped[1] ? " or more" : "");
    if (coloring == COLORING_HEIGHT || coloring == COLORING_FIELD || coloring == COLORING_DISTANCE)
        print_note(text.message);
}
