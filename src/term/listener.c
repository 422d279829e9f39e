#include "term/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/thread.h"
#include "term/signals.h"

enum { FULL_RETRY_MS = 10 };

static void *listener_main(void *argument) {
    Listener *listener = argument;
    while (!listener->hung_up) {
        const bool full = listener->filled - listener->taken == LISTENER_CHUNKS;
        struct pollfd watched[] = {{listener->stop_pipe[0], POLLIN, 0}, {full ? -1 : listener->input_fd, POLLIN, 0}};
        if (poll(watched, 2, full ? FULL_RETRY_MS : -1) <= 0)
            continue;
        if (watched[0].revents)
            break;
        Chunk *chunk = &listener->chunks[listener->filled % LISTENER_CHUNKS];
        const ssize_t count = read(listener->input_fd, chunk->bytes, sizeof chunk->bytes);
        listener->hung_up = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
        chunk->time_s = clock_now_s();
        chunk->length = count > 0 ? (size_t)count : 0;
        listener->filled++;
        signals_wake();
    }
    return NULL;
}

bool listener_start(Listener *listener, int input_fd, Error *error) {
    listener->input_fd = input_fd;
    if (pipe(listener->stop_pipe) != 0)
        return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    for (int end = 0; end < 2; end++) /* or a helper program would hold it open */
        fcntl(listener->stop_pipe[end], F_SETFD, FD_CLOEXEC);
    listener->running = thread_start(&listener->thread, listener_main, listener);
    if (!listener->running) {
        close(listener->stop_pipe[0]);
        close(listener->stop_pipe[1]);
    }
    return listener->running || FAIL(error, "the system allows no more threads");
}

void listener_stop(Listener *listener) {
    if (!listener->running)
        return;
    close(listener->stop_pipe[1]);
    pthread_join(listener->thread, NULL);
    close(listener->stop_pipe[0]);
    listener->running = false;
}

bool listener_take(Listener *listener, Chunk *chunk_out) {
    if (listener->taken == listener->filled)
        return false;
    *chunk_out = listener->chunks[listener->taken % LISTENER_CHUNKS];
    listener->taken++;
    return true;
}
