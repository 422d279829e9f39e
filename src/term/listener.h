/* A thread that reads the terminal, so that each reply is stamped with the time that it came and not with the time that
 * the frame thread got round to it. That would make the link look as slow as the tracer. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"

typedef struct Chunk {
    double time_s;
    size_t length;
    unsigned char bytes[240];
} Chunk;

enum { LISTENER_CHUNKS = 256 };

typedef struct Listener {
    int input_fd;
    int stop_pipe[2];
    pthread_t thread;
    bool running;
    atomic_bool hung_up;
    atomic_size_t filled, taken;
    Chunk chunks[LISTENER_CHUNKS]; /* a ring; while it is full, input waits in the kernel */
} Listener;

/* It calls signals_wake whenever there is news. */
bool listener_start(Listener *listener, int input_fd, Error *error);
void listener_stop(Listener *listener);

/* False if there is none. */
bool listener_take(Listener *listener, Chunk *chunk_out);
