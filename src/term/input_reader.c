#include "term/input_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/thread.h"
#include "term/signals.h"

enum { FULL_RETRY_MS = 10 };

static void *input_reader_main(void *argument) {
    InputReader *reader = argument;
    while (!reader->hung_up) {
        const bool full = reader->filled - reader->taken == INPUT_READER_CHUNKS;
        struct pollfd watched[] = {{reader->stop_pipe[0], POLLIN, 0}, {full ? -1 : reader->input_fd, POLLIN, 0}};
        if (poll(watched, 2, full ? FULL_RETRY_MS : -1) <= 0)
            continue;
        if (watched[0].revents)
            break;
        Chunk *chunk = &reader->chunks[reader->filled % INPUT_READER_CHUNKS];
        const ssize_t count = read(reader->input_fd, chunk->bytes, sizeof chunk->bytes);
        reader->hung_up = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
        chunk->time_s = clock_now_s();
        chunk->length = count > 0 ? (size_t)count : 0;
        reader->filled++;
        signals_wake();
    }
    return NULL;
}

bool input_reader_start(InputReader *reader, int input_fd, Error *error) {
    reader->input_fd = input_fd;
    if (pipe(reader->stop_pipe) != 0)
        return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    for (int end = 0; end < 2; end++) /* or a helper program would hold it open */
        fcntl(reader->stop_pipe[end], F_SETFD, FD_CLOEXEC);
    reader->running = thread_start(&reader->thread, input_reader_main, reader);
    if (!reader->running) {
        close(reader->stop_pipe[0]);
        close(reader->stop_pipe[1]);
    }
    return reader->running || FAIL(error, "the system allows no more threads");
}

void input_reader_stop(InputReader *reader) {
    if (!reader->running)
        return;
    close(reader->stop_pipe[1]);
    pthread_join(reader->thread, NULL);
    close(reader->stop_pipe[0]);
    reader->running = false;
}

bool input_reader_take(InputReader *reader, Chunk *chunk_out) {
    if (reader->taken == reader->filled)
        return false;
    *chunk_out = reader->chunks[reader->taken % INPUT_READER_CHUNKS];
    reader->taken++;
    return true;
}
