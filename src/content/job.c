#include "content/job.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/thread.h"

/* A reader notices a cancellation within this time, and stops its helper program. */
static const double GRACE_S = 0.08;

static void release(Job *job) {
    job->type->free_result(job_take(job));
    free(job);
}

static void *job_main(void *argument) {
    Job *job = argument;
    if (job->type->has_low_priority)
        thread_lower_priority();
    Pool *pool = pool_create(job->threads, &job->error);
    job->type->run(job, pool); /* a NULL pool runs its loops on this thread */
    pool_destroy(pool);
    if (atomic_exchange(&job->state, JOB_ENDED) == JOB_ABANDONED)
        release(job);
    return NULL;
}

bool job_start(Job *job, const JobType *type, unsigned threads, Error *error) {
    if (!job)
        return FAIL_MEMORY(error);
    job->type = type;
    job->threads = threads;
    if (thread_start(&job->thread, job_main, job))
        return true;
    free(job);
    return FAIL(error, "the system allows no more threads");
}

void job_publish(Job *job, void *result) {
    job->type->free_result(atomic_exchange(&job->result, result));
}

bool job_wait(const Job *job, double longest_s) {
    for (const double until_s = clock_now_s() + longest_s; job->state == JOB_RUNNING && clock_now_s() < until_s;)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return job->state == JOB_ENDED;
}

void *job_take(Job *job) {
    return atomic_exchange(&job->result, NULL);
}

void job_stop(Job *job) {
    if (!job)
        return;
    job->progress.cancelled = true;
    job_wait(job, job->type->borrows ? HUGE_VAL : GRACE_S);
    const pthread_t thread = job->thread;
    if (atomic_exchange(&job->state, JOB_ABANDONED) != JOB_ENDED) {
        pthread_detach(thread);
        return;
    }
    pthread_join(thread, NULL);
    release(job);
}
