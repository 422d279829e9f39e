/* `raytty check`. */
#include "cli/commands.h"
#include "cli/report.h"

enum { MOST_PLACES = 10 }; /* of faults of each kind */

static void report_faults(Report *report, const FlatMesh *flat, const MeshCheck *check, FaultKind kind) {
    static const char *const KEYS[FAULT_KIND_COUNT] = {"holes_at", "nonmanifold_at", "flipped_at", "degenerate_at"};
    double places[MOST_PLACES][3];
    size_t count = 0;
    for (size_t i = 0; i < check->faults.count && count < MOST_PLACES; i++)
        if (check->faults.items[i].kind == kind) {
            const Vec3d place = flat_mesh_to_file(flat, bounds_center(check->faults.items[i].bounds));
            memcpy(places[count++], (double[]){place.x, place.y, place.z}, sizeof places[0]);
        }
    if (count > 0 || report->json)
        report_points(report, KEYS[kind], places[0], count, (double)vec3_max_abs(bounds_size(flat->mesh.bounds)));
}

static void print_check(const char *name, const FlatMesh *flat, const MeshCheck *check, bool json) {
    Report report = {.json = json};
    report_text(&report, "scene", name);
    report_flag(&report, "watertight", check->is_watertight);
    report_number(&report, "triangles", (double)check->triangles, 0);
    report_number(&report, "vertices", (double)check->vertices, 0);
    report_number(&report, "components", (double)check->components, 0);
    report_number(&report, "holes", (double)check->holes, 0);
    report_number(&report, "boundary_edges", (double)check->counts[FAULT_BOUNDARY], 0);
    report_number(&report, "nonmanifold_edges", (double)check->counts[FAULT_NONMANIFOLD], 0);
    report_number(&report, "flipped_faces", (double)check->counts[FAULT_FLIPPED], 0);
    report_number(&report, "degenerate_faces", (double)check->counts[FAULT_DEGENERATE], 0);
    report_measure(&report, "area", check->area, 1e-7 * check->area);
    report_measure(&report, "volume", check->is_watertight ? check->volume : (double)NAN, 1e-7 * check->volume);
    for (FaultKind kind = 0; kind < FAULT_KIND_COUNT; kind++)
        report_faults(&report, flat, check, kind);
    report_end(&report);
}

static void warn_of_rest(const char *name, const FlatMesh *flat) {
    Error warning;
    if (flat->mesh.triangles.count == 0)
        error_format(&warning, "%s: has no faces to check", name);
    else
        error_format(
            &warning, "%s: %zu %s left out", name, flat->shapes_left_out,
            singular_or_plural(flat->shapes_left_out, "shape that is not a mesh is", "shapes that are not meshes are"));
    if (flat->mesh.triangles.count == 0 || flat->shapes_left_out > 0)
        print_warning(warning.message);
}

static Status check_one(const Options *options, const char *name, Pool *pool, Error *error) {
    const LoadRequest *asked = &options->settings.load;
    const LoadRequest request = {.import = asked->import,
                                 .inspection = {.only = asked->inspection.only, .hide = asked->inspection.hide}};
    Document *document = console_load(name, request, error);
    if (!document)
        return STATUS_FAILED;
    FlatMesh flat = {0};
    MeshCheck check = {0};
    const bool ok =
        ((!document->workbench || FAIL(error, "is a 2D scene, and has no mesh")) &&
         flat_mesh_build(&document->scene, &document->inspection.model.contents, FLAT_FACES, &flat, error)) ||
        FAIL(error, "%s: %s", name, error->message);
    if (ok)
        flat_mesh_drop_hidden(&flat, &document->inspection.model.parts);
    document_free(document); /* the check needs as much memory again */
    const bool is_checked = ok && mesh_check_run(&flat.mesh, pool, NULL, &check, error);
    if (is_checked) {
        warn_of_rest(name, &flat);
        print_check(name, &flat, &check, options->json);
    }
    const Status status = !is_checked ? STATUS_FAILED : check.is_watertight ? STATUS_DONE : STATUS_NOT_WATERTIGHT;
    mesh_check_free(&check);
    flat_mesh_free(&flat);
    return status;
}

Status command_check(const Options *options, Pool *pool, Error *error) {
    return report_each(options, check_one, pool, error);
}
