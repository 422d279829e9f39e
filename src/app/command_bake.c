/* `raytty bake`, and the baked light of the other commands that have no screen. */
#include "app/oven.h"

#include "base/clock.h"

static LightStore *bake_subject(const Context *context, const Subject *subject, OvenReport *report_out, Error *error) {
    if (subject->workbench) {
        error_format(error, "%s is a 2D scene, which has nothing to bake", subject->name);
        return NULL;
    }
    if (!bake_holds_all(&subject->stage))
        print_warning(BAKE_TOO_LARGE);
    return oven_bake_aloud(&subject->stage, context, report_out, error);
}

bool light_aloud(const Context *context, Subject *subject, Error *error) {
    if (light_mode_for(subject, context->options.light) != LIGHTING_BAKED)
        return true;
    OvenReport report;
    subject->store = bake_subject(context, subject, &report, error);
    if (subject->store && *report.trouble.message)
        print_warning(report.trouble.message);
    return subject->store;
}

Status command_bake(const Context *context, Error *error) {
    Subject *subject = load_aloud(context, error);
    const double began_s = clock_now_s();
    OvenReport report;
    const LightStore *store = subject ? subject->store = bake_subject(context, subject, &report, error) : NULL;
    const bool ok = store && (!*report.trouble.message || FAIL(error, "%s", report.trouble.message));
    if (ok) {
        char path[PATH_MAX];
        text_sanitize(report.entry.path, path, sizeof path);
        printf("%s in %.1f s: %zu sites, %.1f MB, in %s\n", report.was_cached ? "found" : "baked",
               clock_now_s() - began_s, store->lights.count, (double)light_store_bytes(store) / 1e6, path);
    }
    subject_free(subject);
    return status_from(ok);
}
