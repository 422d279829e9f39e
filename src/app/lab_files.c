/* Saves the lab's scene, and rescues its edits when the program has to end. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/live.h"
#include "base/file.h"
#include "scene/setup_text.h"

enum { MOST_NUMBERS = 10000 };

/* A kiosk keeps none, and so has none to ask about or to rescue. */
bool lab_has_edits(const Live *live) {
    return !live->context->options.kiosk && live->document && live->document->workbench &&
           !editor_is_saved(&live->document->workbench->editor);
}

/* It is synced before it takes the old file's place, so that a power cut leaves one or the other. */
static bool write_scene(const Setup *setup, const char *path, Error *error) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (stream)
        setup_write(setup, stream);
    OutputFile file;
    bool ok = ((stream && fclose(stream) == 0) || FAIL_MEMORY(error)) && output_open(&file, path, error);
    if (ok)
        ok = output_close(&file,
                          file_write(file.fd, text, length, error) &&
                              (fsync(file.fd) == 0 || FAIL(error, "%s", strerror(errno))),
                          error);
    free(text);
    return ok;
}

/* As STEM-LABEL-1.scene, or the next number that is free. The name is claimed first, so nothing is overwritten. */
static bool write_new_scene(const Setup *setup, const char *stem, const char *label, char *path_out, Error *error) {
    const int length = (int)(strlen(stem) - (path_has_extension(stem, ".scene") ? strlen(".scene") : 0));
    int fd = -1;
    for (int number = 1; fd < 0; number++) {
        if (snprintf(path_out, PATH_MAX, "%.*s-%s-%d.scene", length, stem, label, number) >= PATH_MAX)
            return FAIL(error, "%s", strerror(ENAMETOOLONG));
        fd = open(path_out, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd < 0 && (errno != EEXIST || number == MOST_NUMBERS))
            return FAIL(error, "%s: %s", path_out, strerror(errno));
    }
    close(fd);
    const bool ok = write_scene(setup, path_out, error);
    if (!ok)
        unlink(path_out);
    return ok;
}

/* Where the scene's own folder cannot be written. */
static bool write_anywhere(const Live *live, const char *label, char *path_out, Error *error) {
    const Setup *setup = &live->document->workbench->setup;
    const char *const folders[] = {".", getenv("HOME"), "/tmp"};
    bool ok = write_new_scene(setup, live->document->name, label, path_out, error);
    for (size_t i = 0; !ok && i < COUNT_OF(folders); i++) {
        char stem[PATH_MAX];
        Error ignored;
        snprintf(stem, sizeof stem, "%s/%s", folders[i] ? folders[i] : ".", path_name(live->document->name));
        ok = write_new_scene(setup, stem, label, path_out, &ignored);
    }
    return ok;
}

/* A file that another program has changed meanwhile is left to that program. After a failure, the next try makes a
 * copy wherever it can, so that there is always a way out with the edits. */
bool lab_save(Live *live) {
    if (!live_may_write(live))
        return false;
    Document *document = live->document;
    LabState *lab = &live->lab;
    const bool is_own_file = !*lab->path && document->kind == DOCUMENT_SCENE_FILE;
    const bool was_changed = is_own_file && (lab->file_has_changed || watch_differs(&lab->watch, document->name));
    const bool is_new = lab->save_has_failed || was_changed || (!is_own_file && !*lab->path);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", *lab->path ? lab->path : document->name);
    Error error;
    const bool ok =
        is_new ? write_anywhere(live, "edited", path, &error) : write_scene(&document->workbench->setup, path, &error);
    lab->save_has_failed = !ok;
    if (!ok) {
        live_say(live, true, "not saved: %s; s again saves a copy", error.message);
        return false;
    }
    if (is_new)
        memcpy(lab->path, path, sizeof path);
    else if (is_own_file)
        live->watch = lab->watch = watch_start(path);
    editor_mark_saved(&document->workbench->editor);
    live->scene_error = (Error){""};
    live_say(live, false, "saved %s%s", path, was_changed ? ", as another program has changed the scene's file" : "");
    if (is_new)
        error_format(&live->last_words, "saved %s", path);
    return true;
}

void lab_rescue(Live *live) {
    char path[PATH_MAX];
    Error error;
    if (!lab_has_edits(live) || live->discards_edits)
        return;
    if (write_anywhere(live, "recovered", path, &error))
        error_format(&live->last_words, "the edits are in %s", path);
    else
        error_format(&live->last_words, "the edits could not be kept: %s", error.message);
}

void lab_begin(Live *live) {
    free(live->lab.original.points);
    live->lab = (LabState){.watch = live->watch};
    live->discards_edits = false;
    const char *name = live->document->name;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s-recovered-1.scene",
             (int)(strlen(name) - (path_has_extension(name, ".scene") ? strlen(".scene") : 0)), name);
    if (live->document->workbench && !live->loading.is_reload && !live->context->options.kiosk &&
        access(path, F_OK) == 0)
        live_say(live, true, "edits that were never saved are in %s", path);
}
