#include "cli/console.h"

#include <stdio.h>

#include "cli/progress_bar.h"

void print_note(const char *text) {
    char safe[sizeof(Error)];
    text_sanitize(text, safe, sizeof safe);
    fprintf(stderr, "raytty: %s\n", safe);
}

void print_warning(const char *text) {
    Error warning;
    error_format(&warning, "warning: %s", text);
    print_note(warning.message);
}

void console_await(const Job *job, const char *label) {
    ProgressBar bar = progress_bar_start();
    while (!job_wait(job, 0.1))
        progress_bar_show(&bar, label, max_i(job->progress.percent, 0) / 100.0);
    progress_bar_clear(&bar);
}

Document *console_load(const char *name, LoadRequest request, Error *error) {
    request.name = name;
    Document *document = document_load(request, error);
    for (size_t i = 0; document && i < document->scene.warning_count; i++)
        print_warning(document->scene.warnings[i]);
    return document;
}

BakeJob *console_bake(Document *document, BakeSettings settings, unsigned threads, Error *error) {
    if (!bake_holds_all(&document->world))
        print_warning(BAKE_TOO_LARGE);
    BakeJob *bake = bake_job_start(&document->world, settings, threads, false, error);
    if (!bake)
        return NULL;
    console_await(&bake->job, "baking");
    document->store = job_take(&bake->job);
    if (document->store)
        return bake;
    *error = bake->job.error;
    job_stop(&bake->job);
    return NULL;
}

Document *console_load_lit(const char *name, const Settings *settings, Error *error) {
    Document *document = console_load(name, settings->load, error);
    if (!document || document_light_mode(document, settings->light) != LIGHTING_BAKED)
        return document;
    BakeJob *bake = console_bake(document, settings->bake, pool_threads(settings->load.import.pool), error);
    if (!bake) {
        document_free(document);
        return NULL;
    }
    if (*bake->job.error.message)
        print_warning(bake->job.error.message);
    job_stop(&bake->job);
    return document;
}
