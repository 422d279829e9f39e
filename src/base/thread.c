#define _GNU_SOURCE /* NOLINT: glibc's switch for sched_getaffinity */
#include "base/thread.h"

#include <math.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/quota.h"

static unsigned usable_cpus(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

unsigned thread_cpu_count(void) {
    return (unsigned)fmin(usable_cpus(), ceil(quota_cpus("")));
}

void thread_lower_priority(void) {
#ifdef __linux__ /* elsewhere it would be the whole process */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);
#endif
}

bool thread_start(pthread_t *thread_out, void *(*run)(void *), void *argument) {
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 2 << 20); /* musl's and macOS's defaults are too small for the tracer */
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const bool started = pthread_create(thread_out, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}
