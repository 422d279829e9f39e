/* What the user has asked to see: a built-in scene, a scene file, or a model in the studio. */
#pragma once

#include <sys/stat.h>

#include "trace/stage.h"

typedef enum SubjectKind { SUBJECT_BUILTIN, SUBJECT_SCENE_FILE, SUBJECT_MODEL } SubjectKind;

typedef struct Subject {
    const char *name; /* as it was given; stays the caller's */
    SubjectKind kind;
    Scene scene;
    Stage stage;
} Subject;

SubjectKind subject_kind_of(const char *name);

/* Without a kernel it is only read, and not made ready to trace. NULL on failure. */
Subject *subject_load(const char *name, const Kernel *kernel, Pool *pool, Error *error);
void subject_free(Subject *subject);

/* Notices that a file has been saved, in place or by renaming another over it. */
typedef struct Watch {
    struct stat loaded, last_seen;
} Watch;

/* Call before loading, so that a save during the load is not missed. */
Watch watch_start(const char *path);

/* True once for each change, when the file has stayed the same since the call before: an editor may be halfway. */
bool watch_has_changed(Watch *watch, const char *path);
