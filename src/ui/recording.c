#include "ui/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

static void give_up(Recording *recording, Error *cause, Messages *messages) {
    recorder_finish(&recording->recorder, 0, NULL);
    close(recording->file.fd);
    error_format(cause, "%s: %s", recording->file.path, cause->message);
    say_output_lost(messages, cause);
}

bool recording_start(Recording *recording, const char *path, Size size, const char *title, Messages *messages,
                     Error *error) {
    OutputFile *file = &recording->file;
    if (path) {
        snprintf(file->path, sizeof file->path, "%s", path);
        file->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        if (file->fd < 0)
            return FAIL(error, "%s: %s", path, strerror(errno));
    } else if (!output_open_new(file, ".cast", error)) {
        return false;
    }
    recording->began_s = clock_now_s();
    Error cause;
    if (!recorder_start(&recording->recorder, file->fd, size, title, &cause))
        give_up(recording, &cause, messages);
    return true;
}

void recording_add(Recording *recording, const CellGrid *screen, Span changes, Messages *messages) {
    Error cause;
    if (recorder_is_on(&recording->recorder) && changes.length > 0 &&
        !recorder_add(&recording->recorder, clock_now_s() - recording->began_s, screen, changes, &cause))
        give_up(recording, &cause, messages);
}

void recording_stop(Recording *recording, Messages *messages) {
    if (!recorder_is_on(&recording->recorder))
        return;
    Error cause;
    if (recorder_finish(&recording->recorder, clock_now_s() - recording->began_s, &cause)) {
        say(messages, "saved %s", recording->file.path);
        close(recording->file.fd);
    } else {
        give_up(recording, &cause, messages);
    }
}
