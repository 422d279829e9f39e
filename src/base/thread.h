/* What differs between systems about threads. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* How many CPUs this process may keep busy, by its affinity and its quota. */
unsigned thread_cpu_count(void);

/* Starts a thread that takes no signal but its own faults, so that handlers interrupt the main thread alone. */
bool thread_start(pthread_t *thread_out, void *(*run)(void *), void *argument);

/* Lowers the priority of the calling thread, and of those that it starts, where threads can have their own. */
void thread_lower_priority(void);

/* Goes in the body of a spin loop. */
static inline void thread_relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
}
