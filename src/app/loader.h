/* Loads a subject on a thread and a pool of its own, so that the picture and the keys stay alive meanwhile. */
#pragma once

#include "app/document.h"

typedef struct Loader Loader;

/* The request's own pool and progress are not used. NULL on failure. */
Loader *loader_start(Request request, unsigned threads, Error *error);

/* Whether it has ended, after waiting that long at most. */
bool loader_wait(Loader *loader, double longest_s);

const Progress *loader_progress(const Loader *loader);

/* Releases a loader that has ended. NULL if the load failed. */
Document *loader_finish(Loader *loader, Error *error);

/* Releases it at any time. A step that cannot be stopped runs on, and clears up after itself. Takes NULL. */
void loader_cancel(Loader *loader);
