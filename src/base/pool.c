/* Each thread has a slice of the loop, so that from loop to loop it meets the same data in its own cache. When its
 * slice is done it steals from the far end of the others'. A loop waits for tasks, never for threads: one that is slow
 * to wake, on a busy machine, just finds its slice gone. */
#include "base/pool.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/thread.h"

/* A frame is dozens of short loops. Spinning bridges the gaps between them, which are shorter than a wake-up. */
static const double SPIN_S = 150e-6;

typedef struct Worker {
    alignas(CACHE_LINE) _Atomic uint64_t slice; /* unclaimed indices: the end in the high half, the first in the low */
    Pool *pool;
    pthread_t thread;
} Worker;

struct Pool {
    Arena arena;
    Worker *workers; /* the first stands for the caller */
    unsigned threads, started;
    double shared_s;
    PoolTask *task; /* read only after claiming an index, which keeps the loop from ending */
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    alignas(CACHE_LINE) atomic_size_t loops_begun;
    atomic_size_t tasks_done; /* over all loops */
    atomic_uint sleepers;
    atomic_bool stopping;
};

static bool claim(Worker *owner, bool from_end, size_t *index_out) {
    uint64_t slice = atomic_load(&owner->slice);
    for (;;) {
        const uint32_t first = (uint32_t)slice;
        const uint32_t end = (uint32_t)(slice >> 32);
        if (first == end)
            return false;
        if (atomic_compare_exchange_weak(&owner->slice, &slice, from_end ? slice - (UINT64_C(1) << 32) : slice + 1)) {
            *index_out = from_end ? end - 1 : first;
            return true;
        }
    }
}

static void add_and_wake(Pool *pool, atomic_size_t *counter, size_t amount) {
    atomic_fetch_add(counter, amount);
    if (atomic_load(&pool->sleepers) > 0) {
        pthread_mutex_lock(&pool->lock);
        pthread_cond_broadcast(&pool->changed);
        pthread_mutex_unlock(&pool->lock);
    }
}

/* Counters may wrap round. */
static bool has_reached(atomic_size_t *counter, size_t goal) {
    return atomic_load(counter) - goal < SIZE_MAX / 2;
}

static void wait_for(Pool *pool, atomic_size_t *counter, size_t goal) {
    const double spin_until_s = clock_now_s() + SPIN_S;
    while (clock_now_s() < spin_until_s) {
        if (has_reached(counter, goal))
            return;
        thread_relax();
    }
    pthread_mutex_lock(&pool->lock);
    atomic_fetch_add(&pool->sleepers, 1);
    while (!has_reached(counter, goal))
        pthread_cond_wait(&pool->changed, &pool->lock);
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->lock);
}

static void work(Pool *pool, unsigned self) {
    size_t done = 0;
    for (unsigned offset = 0; offset < pool->threads; offset++) {
        Worker *owner = &pool->workers[(self + offset) % pool->threads];
        for (size_t index; claim(owner, offset > 0, &index); done++)
            pool->task(pool->context, index);
    }
    if (done > 0)
        add_and_wake(pool, &pool->tasks_done, done);
}

static void *worker_main(void *argument) {
    const Worker *worker = argument;
    Pool *pool = worker->pool;
    for (size_t seen = 0;;) {
        wait_for(pool, &pool->loops_begun, seen + 1);
        seen = atomic_load(&pool->loops_begun);
        if (atomic_load(&pool->stopping))
            return NULL;
        work(pool, (unsigned)(worker - pool->workers));
    }
}

static void run_loop(Pool *pool, size_t count, PoolTask *task, void *context) {
    if (!pool || pool->threads == 1 || count <= 1) {
        for (size_t index = 0; index < count; index++)
            task(context, index);
        return;
    }
    const size_t goal = atomic_load(&pool->tasks_done) + count;
    pool->task = task;
    pool->context = context;
    for (uint64_t i = 0; i < pool->threads; i++)
        atomic_store(&pool->workers[i].slice, (count * (i + 1) / pool->threads) << 32 | count * i / pool->threads);
    add_and_wake(pool, &pool->loops_begun, 1);
    work(pool, 0);
    wait_for(pool, &pool->tasks_done, goal);
}

void pool_run(Pool *pool, size_t count, PoolTask *task, void *context) {
    const bool is_shared = pool && count > 1;
    const double start_s = is_shared ? clock_now_s() : 0;
    run_loop(pool, count, task, context);
    if (is_shared)
        pool->shared_s += clock_now_s() - start_s;
}

double pool_shared_s(const Pool *pool) {
    return pool ? pool->shared_s : 0;
}

Pool *pool_create(unsigned threads, Error *error) {
    Arena arena = {0};
    Pool *pool = ARENA_ARRAY(&arena, Pool, 1);
    Worker *workers = ARENA_ARRAY(&arena, Worker, threads);
    if (!pool || !workers) {
        arena_free(&arena);
        error_out_of_memory(error);
        return NULL;
    }
    pool->arena = arena;
    pool->workers = workers;
    pool->threads = threads;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    for (pool->started = 1; pool->started < threads; pool->started++) {
        Worker *worker = &workers[pool->started];
        worker->pool = pool;
        if (!thread_start(&worker->thread, worker_main, worker)) {
            error_format(error, "the system allows only %u of %u threads; try --threads", pool->started, threads);
            pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool)
        return;
    atomic_store(&pool->stopping, true);
    add_and_wake(pool, &pool->loops_begun, 1);
    for (unsigned i = 1; i < pool->started; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    arena_free(&pool->arena);
}

unsigned pool_threads(const Pool *pool) {
    return pool ? pool->threads : 1;
}
