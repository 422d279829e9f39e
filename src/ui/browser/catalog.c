#include "ui/browser/catalog.h"

#include <stdlib.h>

enum { MOST_THUMBNAILS = 400 }; /* 50 MB of them */

static const double LISTING_PERIOD_S = 0.5;
static const double LISTING_REST = 10; /* times as long as a listing took, so that a huge folder costs little */

static CatalogFile *file_named(Catalog *catalog, const char *path) {
    const uint32_t place = lookup_find(&catalog->known_paths, span_of(path));
    if (place != LOOKUP_NONE)
        return catalog->known.items[place];
    CatalogFile *file = ARENA_ARRAY(&catalog->arena, CatalogFile, 1);
    const char *own = arena_string(&catalog->arena, path, strlen(path));
    if (!file || !own || !catalog_files_add(&catalog->known, file))
        return NULL;
    *file = (CatalogFile){.path = own, .label = own + strlen(catalog->folder)};
    file->label += *file->label == '/';
    return lookup_add(&catalog->known_paths, span_of(own), (uint32_t)catalog->known.count - 1) ? file : NULL;
}

/* A file that has changed keeps its old thumbnail until the new one is ready. */
static bool take_listing(Catalog *catalog, const FolderListing *listing) {
    const size_t old_count = catalog->present.count;
    bool has_changed = !catalog->is_listed || old_count != listing->entries.count;
    catalog->present.count = 0;
    for (size_t i = 0; i < listing->entries.count; i++) {
        const FolderEntry *entry = &listing->entries.items[i];
        CatalogFile *file = file_named(catalog, entry->path);
        if (!file)
            return true;
        const bool is_new = !file_versions_equal(file->version, entry->version);
        has_changed = has_changed || is_new || catalog->present.items[i] != file;
        file->is_made &= !is_new;
        file->version = entry->version;
        if (!catalog_files_add(&catalog->present, file))
            return true;
    }
    catalog->is_listed = true;
    catalog->is_cut_short = listing->is_cut_short;
    return has_changed;
}

bool catalog_follow_folder(Catalog *catalog, double now_s) {
    if (!catalog->listing && now_s >= catalog->next_listing_s) {
        catalog->listing = folder_list_start(catalog->folder, &catalog->trouble);
        catalog->listing_began_s = now_s;
        catalog->next_listing_s = now_s + LISTING_PERIOD_S;
    }
    if (!catalog->listing || !job_wait(catalog->listing, 0))
        return false;
    FolderListing *listing = job_take(catalog->listing);
    const bool has_changed = listing && take_listing(catalog, listing);
    catalog->trouble = catalog->listing->error;
    catalog->next_listing_s =
        now_s + fmin(fmax(LISTING_PERIOD_S, LISTING_REST * (now_s - catalog->listing_began_s)), 10);
    folder_listing_free(listing);
    job_stop(catalog->listing);
    catalog->listing = NULL;
    return has_changed;
}

static void set_thumbnail(Catalog *catalog, CatalogFile *file, Thumbnail *thumbnail) {
    catalog->thumbnail_count = catalog->thumbnail_count + (thumbnail != NULL) - (file->thumbnail != NULL);
    free(file->thumbnail);
    free(file->failure);
    file->thumbnail = thumbnail;
    file->failure = NULL;
}

static void drop_stalest_thumbnail(Catalog *catalog, double now_s) {
    CatalogFile *stalest = NULL;
    for (size_t i = 0; i < catalog->known.count; i++) {
        CatalogFile *file = catalog->known.items[i];
        if (file->thumbnail && file->wanted_s < (stalest ? stalest->wanted_s : now_s))
            stalest = file;
    }
    if (stalest) {
        set_thumbnail(catalog, stalest, NULL);
        stalest->is_made = false;
    }
}

/* The label names the file already. */
static const char *reason_in(const char *message, const char *path) {
    const char *rest = message + (strncmp(message, path, strlen(path)) == 0 ? strlen(path) : 0);
    return rest + (strncmp(rest, ": ", 2) == 0 ? 2 : 0);
}

static bool take_result(Catalog *catalog, ThumbnailWorker *worker) {
    CatalogFile *file = worker->file;
    Thumbnail *thumbnail = job_take(worker->job);
    const bool has_result = thumbnail || !worker->job->progress.cancelled;
    if (has_result) {
        const char *reason = reason_in(worker->job->error.message, file->path);
        Error failure;
        error_format(&failure, "%s%s", *reason == ':' ? "line " : "", reason + (*reason == ':'));
        set_thumbnail(catalog, file, thumbnail);
        file->failure = thumbnail ? NULL : strdup(failure.message);
        file->is_made = file_versions_equal(file->version, worker->version);
    }
    job_stop(worker->job);
    *worker = (ThumbnailWorker){0};
    return has_result;
}

static bool is_in_hand(const Catalog *catalog, const CatalogFile *file) {
    for (size_t i = 0; i < CATALOG_MOST_WORKERS; i++)
        if (catalog->workers[i].file == file)
            return true;
    return false;
}

/* The smallest first, so that one huge file does not keep the screen empty. */
static CatalogFile *next_to_make(const Catalog *catalog, CatalogFile *const *files, size_t count) {
    CatalogFile *next = NULL;
    for (size_t i = 0; i < count; i++)
        if (!files[i]->is_made && !is_in_hand(catalog, files[i]) &&
            (!next || files[i]->version.size < next->version.size))
            next = files[i];
    return next;
}

static void start_on(ThumbnailWorker *worker, CatalogFile *file, const Loader *loader) {
    const LoadRequest request = {.name = file->path,
                                 .kernel = loader->defaults.kernel,
                                 .import = loader->defaults.import,
                                 .arrangement = {.up = file->up, .look = loader->defaults.arrangement.look}};
    Error error;
    Job *job = thumbnail_start(&request, &error);
    *worker = (ThumbnailWorker){job, job ? file : NULL, file->version};
}

bool catalog_make_thumbnails(Catalog *catalog, CatalogFile *const *wanted, size_t seen_count, size_t count,
                             const Loader *loader, double now_s) {
    for (size_t i = 0; i < count; i++) {
        const UpAxis up = loader_up_for(loader, wanted[i]->path);
        wanted[i]->is_made &= wanted[i]->up == up;
        wanted[i]->up = up;
        wanted[i]->wanted_s = now_s;
    }
    bool has_changed = false;
    for (size_t i = 0; i < min_size(loader->threads, CATALOG_MOST_WORKERS); i++) {
        ThumbnailWorker *worker = &catalog->workers[i];
        if (worker->job && worker->file->wanted_s < now_s)
            worker->job->progress.cancelled = true;
        if (worker->job && job_wait(worker->job, 0))
            has_changed |= take_result(catalog, worker);
        CatalogFile *seen = worker->job ? NULL : next_to_make(catalog, wanted, seen_count);
        CatalogFile *next = seen || worker->job ? seen : next_to_make(catalog, wanted, count);
        if (next)
            start_on(worker, next, loader);
    }
    if (catalog->thumbnail_count > MOST_THUMBNAILS)
        drop_stalest_thumbnail(catalog, now_s);
    return has_changed;
}

bool catalog_is_busy(const Catalog *catalog) {
    bool is_busy = catalog->listing;
    for (size_t i = 0; i < CATALOG_MOST_WORKERS; i++)
        is_busy |= catalog->workers[i].job != NULL;
    return is_busy;
}

void catalog_pause(Catalog *catalog) {
    for (size_t i = 0; i < CATALOG_MOST_WORKERS; i++)
        if (catalog->workers[i].job)
            catalog->workers[i].job->progress.cancelled = true;
}

void catalog_free(Catalog *catalog) {
    catalog_pause(catalog);
    job_stop(catalog->listing);
    for (size_t i = 0; i < CATALOG_MOST_WORKERS; i++)
        job_stop(catalog->workers[i].job);
    for (size_t i = 0; i < catalog->known.count; i++)
        set_thumbnail(catalog, catalog->known.items[i], NULL);
    lookup_free(&catalog->known_paths);
    free(catalog->known.items);
    free(catalog->present.items);
    arena_free(&catalog->arena);
}
