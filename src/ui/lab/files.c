/* Saves the lab's scene and its plots, and rescues its edits when the program has to end. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/system.h"
#include "optics/detector_csv.h"
#include "output/atomic_file.h"
#include "scene/setup_text.h"
#include "ui/lab/lab.h"

enum { MOST_NUMBERS = 10000, FOLDER_COUNT = 4 };

/* A user who may not write keeps none, and so has none to ask about or to rescue. */
static bool has_edits(const Mode *mode) {
    return mode->workspace->settings->policy.may_write_files && !editor_is_saved(&mode->document->workbench->editor);
}

/* A file to be written beside the scene, as NAME-LABEL-NUMBER.EXTENSION. */
typedef struct SideFile {
    const char *label, *extension;
} SideFile;

static const SideFile EDITED = {"edited", "scene"};
static const SideFile RECOVERED = {"recovered", "scene"};
static const SideFile PLOTS = {"detector", "csv"};

/* The caller frees it. NULL on failure. */
static char *scene_text(const Setup *setup, Error *error) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (stream)
        setup_write(setup, stream);
    if ((stream && fclose(stream) == 0) || FAIL_MEMORY(error))
        return text;
    free(text);
    return NULL;
}

/* It is synced before it takes the old file's place, so that a power cut leaves one or the other. */
static bool write_whole(const char *text, const char *path, Error *error) {
    OutputFile file;
    return output_open(&file, path, error) &&
           output_close(&file,
                        file_write(file.fd, text, strlen(text), error) &&
                            (fsync(file.fd) == 0 || FAIL(error, "%s", strerror(errno))),
                        error);
}

/* In one of the folders to try: the scene's own, the working one, the home and /tmp. */
static bool side_path(const char *name, int folder, SideFile kind, int number, char path_out[PATH_MAX]) {
    const char *home = getenv("HOME");
    const char *const folders[FOLDER_COUNT] = {"", ".", home ? home : ".", "/tmp"};
    const char *stem = folder == 0 ? name : path_name(name);
    const int length = (int)(strlen(stem) - (path_has_extension(stem, ".scene") ? strlen(".scene") : 0));
    return snprintf(path_out, PATH_MAX, "%s%s%.*s-%s-%d.%s", folders[folder], folder == 0 ? "" : "/", length, stem,
                    kind.label, number, kind.extension) < PATH_MAX;
}

/* Makes an empty file under the first number that is free, so that nothing is overwritten. */
static bool claim_side_path(const char *name, int folder, SideFile kind, char path_out[PATH_MAX], Error *error) {
    int fd = -1;
    for (int number = 1; fd < 0; number++) {
        if (!side_path(name, folder, kind, number, path_out))
            return FAIL(error, "%s", strerror(ENAMETOOLONG));
        fd = open(path_out, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd < 0 && (errno != EEXIST || number == MOST_NUMBERS))
            return FAIL(error, "%s: %s", path_out, strerror(errno));
    }
    close(fd);
    return true;
}

static bool write_side_file(const char *name, SideFile kind, const char *text, char path_out[PATH_MAX], Error *error) {
    Error ignored;
    for (int folder = 0; folder < FOLDER_COUNT; folder++) {
        Error *cause = folder == 0 ? error : &ignored;
        if (!claim_side_path(name, folder, kind, path_out, cause))
            continue;
        if (write_whole(text, path_out, cause))
            return true;
        unlink(path_out);
    }
    return false;
}

/* With no `kind`, to the path that is given. */
static bool write_scene(const Document *document, const SideFile *kind, char path[PATH_MAX], Error *error) {
    char *text = scene_text(&document->workbench->setup, error);
    const bool ok =
        text && (kind ? write_side_file(document->name, *kind, text, path, error) : write_whole(text, path, error));
    free(text);
    return ok;
}

void lab_save_plots(Mode *mode, KeyPress press) {
    (void)press;
    const Workbench *workbench = mode->document->workbench;
    if (!workspace_may_write(mode->workspace))
        return;
    Error error;
    char path[PATH_MAX];
    char *text = detectors_csv(&workbench->setup, &workbench->optics, &error);
    if (text && write_side_file(mode->document->name, PLOTS, text, path, &error))
        say(&mode->workspace->messages, "saved %s", path);
    else
        say_error(&mode->workspace->messages, "not saved: %s", error.message);
    free(text);
}

/* A file that another program has changed meanwhile is left to that program. After a failure, the next try makes a
 * copy wherever it can, so that there is always a way out with the edits. */
static bool save(Mode *mode) {
    OpticsLab *lab = (OpticsLab *)mode;
    Document *document = mode->document;
    Messages *messages = &mode->workspace->messages;
    if (!workspace_may_write(mode->workspace))
        return false;
    const bool is_own_file = !*lab->path && document->kind == DOCUMENT_SCENE_FILE;
    const bool was_changed = is_own_file && (document->is_stale || watch_differs(&document->watch, document->name));
    const bool is_new = lab->save_has_failed || was_changed || (!is_own_file && !*lab->path);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", *lab->path ? lab->path : document->name);
    Error error;
    lab->save_has_failed = !write_scene(document, is_new ? &EDITED : NULL, path, &error);
    if (lab->save_has_failed) {
        say_error(messages, "not saved: %s; s again saves a copy", error.message);
        return false;
    }
    editor_mark_saved(&lab->workbench->editor);
    messages->standing = (Error){""};
    say(messages, "saved %s%s", path, was_changed ? ", as another program has changed the scene's file" : "");
    if (is_new) {
        memcpy(lab->path, path, sizeof path);
        say_at_exit(messages, messages->latest.message);
    } else if (is_own_file) {
        document->watch = watch_start(path);
    }
    return true;
}

static bool rescue(const Mode *mode, char path_out[PATH_MAX], Error *error) {
    return write_scene(mode->document, &RECOVERED, path_out, error);
}

const ModeEditing LAB_FILES = {has_edits, save, rescue};

/* After a dropped connection nobody saw where they went. It names the newest, among the user's own files. */
void lab_tell_of_rescued_edits(OpticsLab *lab) {
    enum { NUMBERS_SEARCHED = 100 };
    Workspace *workspace = lab->mode.workspace;
    uint64_t newest_ns = 0;
    for (int i = 0; workspace->settings->policy.may_write_files && i < FOLDER_COUNT * NUMBERS_SEARCHED; i++) {
        char path[PATH_MAX];
        struct stat status;
        if (side_path(lab->mode.document->name, i / NUMBERS_SEARCHED, RECOVERED, 1 + i % NUMBERS_SEARCHED, path) &&
            stat(path, &status) == 0 && status.st_uid == geteuid() &&
            system_file_times(&status).modified_ns > newest_ns) {
            newest_ns = system_file_times(&status).modified_ns;
            say_error(&workspace->messages, "edits that were never saved are in %s", path);
        }
    }
}
