#include "app/loader.h"

#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/thread.h"

/* A reader notices a cancellation within this time, and stops its helper program. */
static const double GRACE_S = 0.08;

typedef enum LoaderState { LOADER_RUNNING, LOADER_ENDED, LOADER_ABANDONED } LoaderState;

struct Loader {
    pthread_t thread;
    Request request;
    unsigned threads;
    Progress progress;
    _Atomic(LoaderState) state;
    Document *document;
    Error error;
};

static void *run(void *argument) {
    Loader *loader = argument;
    loader->request.import.progress = &loader->progress;
    loader->request.import.pool = pool_create(loader->threads, &loader->error);
    if (loader->request.import.pool)
        loader->document = document_load(loader->request, &loader->error);
    pool_destroy(loader->request.import.pool);
    if (atomic_exchange(&loader->state, LOADER_ENDED) == LOADER_ABANDONED) {
        document_free(loader->document);
        free(loader);
    }
    return NULL;
}

Loader *loader_start(Request request, unsigned threads, Error *error) {
    Loader *loader = calloc(1, sizeof *loader);
    if (loader) {
        loader->request = request;
        loader->threads = threads;
    }
    if (loader && thread_start(&loader->thread, run, loader))
        return loader;
    free(loader);
    error_format(error, "cannot start a thread to load %s", request.name);
    return NULL;
}

bool loader_wait(Loader *loader, double longest_s) {
    for (const double until_s = clock_now_s() + longest_s; loader->state == LOADER_RUNNING && clock_now_s() < until_s;)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return loader->state == LOADER_ENDED;
}

const Progress *loader_progress(const Loader *loader) {
    return &loader->progress;
}

Document *loader_finish(Loader *loader, Error *error) {
    pthread_join(loader->thread, NULL);
    Document *document = loader->document;
    if (!document)
        *error = loader->error;
    free(loader);
    return document;
}

void loader_cancel(Loader *loader) {
    if (!loader)
        return;
    loader->progress.cancelled = true;
    loader_wait(loader, GRACE_S);
    const pthread_t thread = loader->thread;
    Error ignored;
    if (atomic_exchange(&loader->state, LOADER_ABANDONED) == LOADER_ENDED)
        document_free(loader_finish(loader, &ignored));
    else
        pthread_detach(thread);
}
