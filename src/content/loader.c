#include "content/loader.h"

#include <stdlib.h>

#include "base/clock.h"
#include "content/builtin.h"
#include "content/growing_mesh.h"

static const double FOLDER_PERIOD_S = 0.25;
static const double FOLDER_LOAD = 0.1; /* the most of the time that listing a folder may take */

typedef struct LoadJob {
    Job job;
    LoadRequest request;
    Document *document;       /* to rearrange, in place of loading one */
    Fusion *fusion;           /* the job's own, while it runs */
    _Atomic(Fusion *) handed; /* back to the loader, at its end */
} LoadJob;

/* A large capture is shown first as a subset. */
static void load_document(Job *job, LoadRequest request) {
    Document *document = document_load(request, &job->error);
    if (!document)
        return;
    const bool is_subset = document->studio.model.hints.is_subset;
    job->error = (Error){""}; /* a reader may have left the cause of a warning there */
    job_publish(job, document);
    if (is_subset) {
        request.import.read.is_preview = false;
        load_document(job, request);
    }
}

static void follow_folder(LoadJob *load) {
    growing_mesh_update(&load->job, load->request, &load->fusion);
    load->handed = load->fusion;
    if (load->job.progress.cancelled)
        fusion_free(atomic_exchange(&load->handed, NULL));
}

static void run(Job *job, Pool *pool) {
    LoadJob *load = (LoadJob *)job;
    load->request.import.progress = &job->progress;
    load->request.import.pool = pool;
    progress_report(&job->progress, load->document ? "setting up" : "reading", -1);
    if (!load->document && (load->fusion || (!builtin_find(load->request.name) && fuse_is_capture(load->request.name))))
        follow_folder(load);
    else if (!load->document)
        load_document(job, load->request);
    else if (document_rearrange(load->document, load->request.arrangement, load->request.import, &job->error))
        job_publish(job, load->document);
    else
        document_free(load->document);
}

static void free_document(void *document) {
    document_free(document);
}

static void stop(Loader *loader) {
    LoadJob *load = (LoadJob *)loader->job;
    if (!load)
        return;
    load->job.progress.cancelled = true;
    Fusion *handed = atomic_exchange(&load->handed, NULL);
    loader->fusion = handed ? handed : loader->fusion;
    job_stop(loader->job);
    loader->job = NULL;
}

static void drop_fusion(Loader *loader) {
    stop(loader);
    fusion_free(loader->fusion);
    loader->fusion = NULL;
}

static bool start(Loader *loader, LoadReason reason, Error *error) {
    static const JobType TYPE = {.run = run, .free_result = free_document};
    stop(loader);
    LoadJob *load = calloc(1, sizeof *load);
    if (load) {
        load->request = loader->defaults;
        load->request.name = loader_wanted_name(loader);
        load->request.is_live = true;
        if (!playlist_was_given(&loader->playlist, loader->wanted))
            load_request_drop_inspection(&load->request);
        load->request.arrangement = loader->arrangement;
        load->request.import.read.is_preview = reason == LOAD_OPEN;
        load->request.frame =
            reason == LOAD_RELOAD ? studio_frame_to_keep(&loader->document->studio) : (StudioFrame){0};
        load->fusion = reason == LOAD_REARRANGE ? NULL : loader->fusion;
        load->document = reason == LOAD_REARRANGE ? loader->document : NULL;
    }
    loader->job = job_start((Job *)load, &TYPE, loader->threads, error) ? (Job *)load : NULL;
    loader->fusion = loader->job && reason != LOAD_REARRANGE ? NULL : loader->fusion;
    loader->reason = reason;
    loader->began_s = clock_now_s();
    return loader->job;
}

const Bookmark *loader_bookmark(const Loader *loader, const char *name) {
    for (size_t i = 0; i < loader->bookmarks.count; i++)
        if (loader->bookmarks.items[i].name == name)
            return &loader->bookmarks.items[i];
    return NULL;
}

/* Without the memory for it, the model merely opens afresh. */
void loader_keep_bookmark(Loader *loader, Bookmark bookmark) {
    const Bookmark *old = loader_bookmark(loader, bookmark.name);
    if (old)
        loader->bookmarks.items[old - loader->bookmarks.items] = bookmark;
    else
        (void)ARRAY_PUSH(loader->bookmarks, bookmark);
}

UpAxis loader_up_for(const Loader *loader, const char *name) {
    const Bookmark *bookmark = loader_bookmark(loader, name);
    return bookmark ? bookmark->up : loader->defaults.arrangement.up;
}

bool loader_open(Loader *loader, size_t index, Error *error) {
    drop_fusion(loader);
    loader->wants_more = true;
    loader->wanted = index;
    loader->watch = watch_start(loader_wanted_name(loader));
    loader->last_left = loader->document ? loader->document->name : NULL;
    loader->arrangement.up = loader_up_for(loader, loader_wanted_name(loader));
    loader->arrangement.inspection =
        playlist_was_given(&loader->playlist, index) ? loader->defaults.arrangement.inspection : (InspectionChoices){0};
    loader->arrangement.playback =
        playlist_was_given(&loader->playlist, index) ? loader->defaults.arrangement.playback : (Playback){0};
    return start(loader, LOAD_OPEN, error);
}

static bool shows_wanted(const Loader *loader) {
    return loader->document->name == loader_wanted_name(loader);
}

bool loader_reload(Loader *loader, Error *error) {
    return start(loader, shows_wanted(loader) ? LOAD_RELOAD : LOAD_OPEN, error);
}

void loader_cancel(Loader *loader) {
    stop(loader);
    if (!loader->document || !shows_wanted(loader))
        drop_fusion(loader);
    loader->wants_more = false;
    if (loader->document && loader->document->kind != DOCUMENT_EMPTY) {
        loader->wanted = loader->shown;
        loader->arrangement.up = loader->document->studio.up;
        loader->arrangement.playback = loader->document->studio.playback;
        loader->arrangement.inspection = inspection_choices(&loader->document->inspection);
    }
}

bool loader_rearrange(Loader *loader, Arrangement arrangement, Error *error) {
    loader_cancel(loader);
    loader->wants_more = true;
    loader->arrangement = arrangement;
    if (start(loader, LOAD_REARRANGE, error))
        loader->document = NULL;
    return loader->job;
}

static bool is_unfinished(const Document *document) {
    return document->studio.model.hints.is_subset ||
           (document->kind == DOCUMENT_MODEL && fuse_is_capture(document->name));
}

bool loader_file_has_changed(Loader *loader) {
    const char *name = loader_wanted_name(loader);
    if (loader->job || builtin_find(name) || input_is_piped(name) ||
        (loader->playlist.has_folder && loader->wanted == 0))
        return false;
    if (loader->wants_more && (loader->fusion || (shows_wanted(loader) && is_unfinished(loader->document))))
        return clock_now_s() >= loader->next_look_s;
    if (!shows_wanted(loader))
        return watch_has_changed(&loader->watch, name);
    bool has_changed = watch_has_changed(&loader->document->watch, name);
    const Scene *scene = &loader->document->scene;
    for (size_t i = 0; i < scene->includes.count; i++)
        has_changed |= watch_has_changed(&loader->document->include_watches[i], scene->includes.items[i]);
    loader->document->is_stale |= has_changed;
    return has_changed;
}

bool loader_poll(Loader *loader, double longest_s, Document **document_out, Error *error) {
    const bool has_ended = loader->job && job_wait(loader->job, longest_s);
    *document_out = loader->job ? job_take(loader->job) : NULL;
    if (*document_out)
        loader->shown = loader->wanted;
    if (!has_ended)
        return true;
    const bool has_failed = *loader->job->error.message && !(*document_out && loader->reason == LOAD_REARRANGE);
    if (*document_out && has_failed) /* the next call tells of that */
        return true;
    if (!*document_out)
        *error = loader->job->error;
    const double took_s = *document_out ? 0 : clock_now_s() - loader->began_s;
    stop(loader);
    loader->next_look_s = clock_now_s() + fmax(FOLDER_PERIOD_S, fmin(took_s / FOLDER_LOAD, 5));
    loader->wants_more &= !has_failed || loader->fusion;
    return !has_failed;
}

void loader_free(Loader *loader) {
    drop_fusion(loader);
    document_free(loader->document);
    free(loader->playlist.names.items);
    free(loader->bookmarks.items);
}
