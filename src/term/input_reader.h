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

enum { INPUT_READER_CHUNKS = 256 };

typedef struct InputReader {
    int input_fd;
    int stop_pipe[2];
    pthread_t thread;
    bool running;
    atomic_bool hung_up;
    atomic_size_t filled, taken;
    Chunk chunks[INPUT_READER_CHUNKS]; /* a ring; while it is full, input waits in the kernel */
} InputReader;

/* It calls signals_wake whenever there is news. */
bool input_reader_start(InputReader *reader, int input_fd, Error *error);
void input_reader_stop(InputReader *reader);

/* False if there is none. */
bool input_reader_take(InputReader *reader, Chunk *chunk_out);
