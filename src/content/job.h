/* Work on a thread and a pool of its own, so that frames and keys go on meanwhile: it reports progress, can be
 * cancelled, and gives results. Each kind of job is a struct from calloc whose first member is a Job. */
#pragma once

#include <pthread.h>

#include "base/error.h"
#include "base/pool.h"
#include "base/progress.h"

typedef struct Job Job;

typedef struct JobType {
    /* Hands out its results with job_publish, and sets the job's error if it has trouble. */
    void (*run)(Job *job, Pool *pool);
    void (*free_result)(void *result); /* takes NULL */
    bool borrows;                      /* it reads memory of its owner's, so job_stop has to wait for it */
    bool has_low_priority;
} JobType;

typedef enum JobState { JOB_RUNNING, JOB_ENDED, JOB_ABANDONED } JobState;

struct Job {
    const JobType *type;
    unsigned threads;
    pthread_t thread;
    Progress progress;
    _Atomic(JobState) state;
    _Atomic(void *) result;
    Error error; /* the owner may read it once the job has ended; empty if all went well */
};

/* On failure it frees the job. A NULL job counts as memory having run out. */
bool job_start(Job *job, const JobType *type, unsigned threads, Error *error);

/* For the job's thread. A job may publish rough results before its final one; each replaces any that was not taken. */
void job_publish(Job *job, void *result);

/* Whether it has ended, after waiting that long at most. */
bool job_wait(const Job *job, double longest_s);

/* The newest result, for the caller to keep; NULL if there has been none since the last call. */
void *job_take(Job *job);

/* Cancels it if it still runs, and releases it. One that borrows nothing may run on and release itself. Takes NULL. */
void job_stop(Job *job);
