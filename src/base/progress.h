/* How far a long job has got, and the wish that it stop. One thread does the job, and any other may look or cancel.
 * Every function takes NULL, for a job that nobody watches. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef struct Progress {
    _Atomic(const char *) step; /* a string constant, such as "reading"; NULL before the first */
    atomic_int percent;         /* of that step; negative if it cannot tell */
    atomic_bool cancelled;
} Progress;

static inline bool progress_is_cancelled(const Progress *progress) {
    return progress && atomic_load_explicit(&progress->cancelled, memory_order_relaxed);
}

/* Returns whether to go on. */
static inline bool progress_report(Progress *progress, const char *step, double share) {
    if (!progress)
        return true;
    atomic_store(&progress->percent, share < 0 ? -1 : (int)(share * 100));
    atomic_store(&progress->step, step);
    return !atomic_load(&progress->cancelled);
}

#define FAIL_CANCELLED(error) FAIL(error, "cancelled")
