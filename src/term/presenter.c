#include "term/presenter.h"

#include <sys/uio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/thread.h"
#include "term/signals.h"

enum { MAX_SPANS = 5 };

/* In one call where it can, since each write becomes a packet of its own. A terminal that has gone shows at a read. */
static void write_spans(const Span *spans, size_t count) {
    struct iovec parts[MAX_SPANS];
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct iovec){(void *)spans[i].start, spans[i].length};
    const ssize_t result = writev(STDOUT_FILENO, parts, (int)count);
    size_t written = result > 0 ? (size_t)result : 0;
    for (size_t i = 0; i < count; i++) {
        Error ignored;
        if (written < spans[i].length)
            file_write(STDOUT_FILENO, spans[i].start + written, spans[i].length - written, &ignored);
        written -= min_size(written, spans[i].length);
    }
}

static void write_output(Screen *screen, const Transmission *transmission) {
    const Span spans[MAX_SPANS] = {transmission->closing, transmission->head, transmission->body, transmission->tail,
                                   transmission->opening};
    if (transmission->reset.columns > 0) {
        write_spans(spans, 1);
        screen_reset(screen, transmission->reset);
    } else if (transmission->grid) {
        write_spans(spans, 2);
        screen_draw(screen, transmission->grid);
        write_spans(&transmission->tail, 1);
    } else {
        write_spans(spans, MAX_SPANS);
    }
}

static void *presenter_main(void *argument) {
    Presenter *presenter = argument;
    pthread_mutex_lock(&presenter->lock);
    while (!presenter->stopping) {
        if (!presenter->busy) {
            pthread_cond_wait(&presenter->changed, &presenter->lock);
            continue;
        }
        pthread_mutex_unlock(&presenter->lock);
        write_output(presenter->screen, &presenter->transmission);
        pthread_mutex_lock(&presenter->lock);
        presenter->busy = false;
        pthread_cond_broadcast(&presenter->changed);
        signals_wake();
    }
    pthread_mutex_unlock(&presenter->lock);
    return NULL;
}

bool presenter_start(Presenter *presenter, Screen *screen, Error *error) {
    *presenter = (Presenter){.screen = screen};
    pthread_mutex_init(&presenter->lock, NULL);
    pthread_cond_init(&presenter->changed, NULL);
    return thread_start(&presenter->thread, presenter_main, presenter) ||
           FAIL(error, "the system allows no more threads");
}

void presenter_stop(Presenter *presenter) {
    pthread_mutex_lock(&presenter->lock);
    presenter->stopping = true;
    pthread_cond_broadcast(&presenter->changed);
    pthread_mutex_unlock(&presenter->lock);
    pthread_join(presenter->thread, NULL);
    pthread_cond_destroy(&presenter->changed);
    pthread_mutex_destroy(&presenter->lock);
}

bool presenter_is_busy(Presenter *presenter) {
    pthread_mutex_lock(&presenter->lock);
    const bool busy = presenter->busy;
    pthread_mutex_unlock(&presenter->lock);
    return busy;
}

void presenter_wait(Presenter *presenter) {
    pthread_mutex_lock(&presenter->lock);
    while (presenter->busy)
        pthread_cond_wait(&presenter->changed, &presenter->lock);
    pthread_mutex_unlock(&presenter->lock);
}

void presenter_send(Presenter *presenter, Transmission transmission) {
    pthread_mutex_lock(&presenter->lock);
    presenter->transmission = transmission;
    presenter->busy = true;
    pthread_cond_broadcast(&presenter->changed);
    pthread_mutex_unlock(&presenter->lock);
}
