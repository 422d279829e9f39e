/* A cast of the live view. It is written in place, so that it is there however the program ends, and a failure to write
 * it becomes a message. A zeroed one is not recording. */
#pragma once

#include "output/atomic_file.h"
#include "output/recorder.h"
#include "ui/messages.h"

typedef struct Recording {
    Recorder recorder;
    OutputFile file;
    double began_s;
} Recording;

/* Without a path, it takes a new name in the working directory. False if the file cannot be opened. */
bool recording_start(Recording *recording, const char *path, Size size, const char *title, Messages *messages,
                     Error *error);

void recording_add(Recording *recording, const CellGrid *screen, Span changes, Messages *messages);
void recording_stop(Recording *recording, Messages *messages);
