/* `raytty bake`, and the baked light of the other commands that have no screen. */
#include "app/bake_job.h"

#include "base/clock.h"

static LightStore *bake_subject(const Context *context, const Document *document, OvenReport *report_out,
                                Error *error) {
    if (document->workbench) {
        error_format(error, "%s is a 2D scene, which has nothing to bake", document->name);
        return NULL;
    }
    if (!bake_holds_all(&document->world))
        print_warning(BAKE_TOO_LARGE);
    return bake_job_bake_aloud(&document->world, context, report_out, error);
}

bool light_aloud(const Context *context, Document *document, Error *error) {
    if (light_mode_for(document, context->options.light) != LIGHTING_BAKED)
        return true;
    OvenReport report;
    document->store = bake_subject(context, document, &report, error);
    if (document->store && *report.trouble.message)
        print_warning(report.trouble.message);
    return document->store;
}

Status command_bake(const Context *context, Error *error) {
    Document *document = load_aloud(context, error);
    const double began_s = clock_now_s();
    OvenReport report;
    const LightStore *store = document ? document->store = bake_subject(context, document, &report, error) : NULL;
    const bool ok = store && (!*report.trouble.message || FAIL(error, "%s", report.trouble.message));
    if (ok) {
        char path[PATH_MAX];
        text_sanitize(report.entry.path, path, sizeof path);
        printf("%s in %.1f s: %zu sites, %.1f MB, in %s\n", report.was_cached ? "found" : "baked",
               clock_now_s() - began_s, store->lights.count, (double)light_store_bytes(store) / 1e6, path);
    }
    document_free(document);
    return status_from(ok);
}
