/* What the check has found, and a tour of it. */
#include "base/decimal.h"
#include "base/random.h"
#include "ui/viewer/viewer.h"

static const double LEAST_CONTEXT = 0.15; /* of the model's size: so much is shown round the smallest fault */

static const char *const PLACE_NAMES[FAULT_KIND_COUNT] = {"hole", "non-manifold seam", "flipped patch", "sliver"};

static FileBox box_round(const InspectedModel *model, const Fault *fault) {
    const FlatMesh *flat = &model->analysis->flat;
    const double margin =
        fmax(LEAST_CONTEXT * frame_size(&model->frame), 0.5 * (double)vec3_length(bounds_size(fault->bounds))) / 2;
    const Vec3d corner = {margin, margin, margin};
    return (FileBox){vec3d_sub(flat_mesh_to_file(flat, fault->bounds.min), corner),
                     vec3d_add(flat_mesh_to_file(flat, fault->bounds.max), corner)};
}

/* From the side that the fault faces, which is outward if that is unclear; or from any side where it is in sight. */
static Pose pose_at(const Viewer *viewer, const Fault *fault) {
    const InspectedModel *model = &viewer->mode.document->inspection.model;
    const FileFrame *frame = &model->frame;
    const FlatMesh *flat = &model->analysis->flat;
    const FileBox box = box_round(model, fault);
    const Vec3 outward = vec3_normalize(vec3d_rounded(vec3d_sub(file_box_center(box), file_box_center(frame->bulk))));
    const double weight = (fault->kind == FAULT_FLIPPED ? -1 : 1) / fmax(vec3d_length(fault->facing), 1e-300);
    const Vec3 facing = vec3d_rounded(vec3d_along((Vec3d){0}, fault->facing, weight));
    const Vec3 sides[] = {vec3_along(facing, outward, 0.5F), outward, vec3_scale(facing, -1)};
    const Vec3 target = frame_to_world(frame, flat_mesh_to_file(flat, flat->mesh.positions.items[fault->vertex]));
    Pose first = {0};
    for (uint32_t i = 0; i < 32; i++) {
        const Vec3 side =
            i < COUNT_OF(sides) ? affine_vector(&frame->turn, sides[i]) : sample_uniform_sphere(r2_sequence(i, 0));
        const Vec3 aslant = vec3_normalize(vec3_add(vec3_normalize(side), vec3(0.13F, 0.17F, 0.23F)));
        const bool is_parallel = viewer->controller.is_parallel;
        const Pose pose = pose_framing(frame, box, aslant, viewer->mode.document->scene.camera.start.fov, is_parallel,
                                       view_aspect(viewer));
        const Projection projection = projection_create(pose, is_parallel, view_aspect(viewer));
        if (pick_is_in_sight(model, &projection, target))
            return pose;
        first = i == 0 ? pose : first;
    }
    return first;
}

static void set_look(Viewer *viewer, Look look) {
    Arrangement arrangement = viewer->mode.workspace->loader.arrangement;
    arrangement.look = look;
    viewer->tools.fault_number = 0;
    mode_rearrange(&viewer->mode, arrangement);
}

/* The first press paints them all, and leaves the camera where it is. */
void faults_step(Mode *mode, KeyPress press) {
    Viewer *viewer = (Viewer *)mode;
    const Document *document = mode->document;
    if (!tools_have_model(viewer))
        return;
    if (document->studio.look != LOOK_FAULTS) {
        viewer->tools.look_before_faults = document->studio.look;
        set_look(viewer, LOOK_FAULTS);
        return;
    }
    const Faults *faults = &document->inspection.model.analysis->check.faults;
    size_t *number = &viewer->tools.fault_number;
    if (faults->count == 0) {
        say(&mode->workspace->messages, "there are no faults");
        return;
    }
    *number = press.direction > 0 ? *number % faults->count + 1 : *number > 1 ? *number - 1 : faults->count;
    viewer->controller.steering = STEERING_ORBIT;
    controller_place(&viewer->controller, pose_at(viewer, &faults->items[*number - 1]));
    mode->workspace->timeline.is_touring = false;
    pipeline_require(&mode->workspace->pipeline, NEED_RESTART);
}

void faults_close(Viewer *viewer) {
    set_look(viewer, viewer->tools.look_before_faults);
}

static void show_counts(const MeshCheck *check, Panel *panel) {
    static const char *const NAMES[FAULT_KIND_COUNT] = {"hole", "non-manifold", "flipped", "degenerate"};
    panel_bottom_row(panel);
    for (FaultKind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        const size_t count = kind == FAULT_BOUNDARY ? check->holes : check->counts[kind];
        if (count == 0)
            continue;
        panel_swatch(panel, FAULT_COLORS[kind]);
        panel_text(panel, "%zu %s%s", count, NAMES[kind], kind == FAULT_BOUNDARY && count > 1 ? "s" : "");
    }
    if (check->faults.count > 0)
        panel_button(panel, '!', "next");
    else
        panel_text(panel, "no faults");
    panel_button(panel, PRESS_ESCAPE, "done");
}

void faults_show(const Viewer *viewer, Panel *panel) {
    const Inspection *inspection = &viewer->mode.document->inspection;
    if (inspection->painter.legend.coloring != COLORING_FAULTS)
        return;
    const Analysis *analysis = inspection->model.analysis;
    const MeshCheck *check = &analysis->check;
    const size_t number = viewer->tools.fault_number;
    show_counts(check, panel);
    panel_top_row(panel);
    panel_title(panel, "%s", check->is_watertight ? "watertight" : check->triangles ? "not watertight" : "no faces");
    panel_text(panel, " %zu %s  area %s", check->components, singular_or_plural(check->components, "piece", "pieces"),
               decimal_of(check->area, 0).text);
    if (check->is_watertight)
        panel_text(panel, " volume %s", decimal_of(check->volume, 0).text);
    if (number == 0 || number > check->faults.count)
        return;
    const Fault *fault = &check->faults.items[number - 1];
    panel_top_row(panel);
    panel_title(panel, "%zu of %zu:", number, check->faults.count);
    panel_text(panel, "%s of %zu %s%s at", PLACE_NAMES[fault->kind], fault->mark_count,
               fault->kind <= FAULT_NONMANIFOLD ? "edge" : "face", singular_or_plural(fault->mark_count, "", "s"));
    tools_show_point(panel, &inspection->model.frame, flat_mesh_to_file(&analysis->flat, bounds_center(fault->bounds)));
}
