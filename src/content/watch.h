/* Notices that a file has been saved, in place or by renaming another over it. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

typedef struct Watch {
    struct stat loaded, last_seen;
} Watch;

/* Call before loading, so that a save during the load is not missed. */
Watch watch_start(const char *path);

/* Whether it is no longer the file that was loaded. */
bool watch_differs(const Watch *watch, const char *path);

/* True once for each change, when the file has stayed the same since the call before: an editor may be halfway. */
bool watch_has_changed(Watch *watch, const char *path);
