/* `raytty bake`. */
#include "base/clock.h"
#include "cli/commands.h"

Status command_bake(const Options *options, Pool *pool, Error *error) {
    Document *document = console_load(options->scene, options->settings.load, error);
    const double began_s = clock_now_s();
    const bool is_3d = document && (!document->workbench ||
                                    FAIL(error, "%s is a 2D scene, which has nothing to bake", document->name));
    BakeJob *bake = is_3d ? console_bake(document, options->settings.bake, pool_threads(pool), error) : NULL;
    const bool ok = bake && (!*bake->job.error.message || FAIL(error, "%s", bake->job.error.message));
    if (ok) {
        char path[PATH_MAX];
        text_sanitize(bake->entry.path, path, sizeof path);
        printf("%s in %.1f s: %zu samples of light, %.1f MB, in %s\n", bake->was_cached ? "found" : "baked",
               clock_now_s() - began_s, document->store->lights.count, (double)light_store_bytes(document->store) / 1e6,
               path);
    }
    job_stop((Job *)bake);
    document_free(document);
    return status_from(ok);
}
