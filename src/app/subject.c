#include "app/subject.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/builtin.h"
#include "app/studio.h"
#include "base/file.h"
#include "base/text.h"
#include "import/import.h"
#include "scene/parse.h"

static const BuiltinScene *find_builtin(const char *name) {
    for (const BuiltinScene *builtin = BUILTIN_SCENES; builtin->name; builtin++)
        if (span_is(span_of(name), builtin->name))
            return builtin;
    return NULL;
}

SubjectKind subject_kind_of(const char *name) {
    if (find_builtin(name))
        return SUBJECT_BUILTIN;
    const bool is_scene =
        path_has_extension(name, ".scene") || path_has_extension(name, ".txt") || !strchr(path_name(name), '.');
    return is_scene ? SUBJECT_SCENE_FILE : SUBJECT_MODEL;
}

static bool fail_unknown(const char *name, Error *error) {
    Suggestion suggestion = {.typed = span_of(name)};
    for (const BuiltinScene *builtin = BUILTIN_SCENES; builtin->name; builtin++)
        suggestion_offer(&suggestion, span_of(builtin->name));
    return FAIL(error, "%s: no such file or built-in scene; did you mean '%.*s'?", name, SPAN_ARGS(suggestion.nearest));
}

static bool read_scene_file(const char *path, Scene *scene, Error *error) {
    if (!strpbrk(path, "./") && access(path, F_OK) != 0)
        return fail_unknown(path, error);
    Arena scratch = {0};
    FileData text;
    const bool ok =
        file_read_text(path, SCENE_MAX_BYTES, &scratch, &text, error) && scene_parse(path, text.bytes, scene, error);
    arena_free(&scratch);
    return ok;
}

static bool read_subject(Subject *subject, Pool *pool, Error *error) {
    const char *name = subject->name;
    if (subject->kind == SUBJECT_MODEL)
        return studio_load(name, pool, &subject->scene, error);
    const BuiltinScene *builtin = find_builtin(name);
    return (builtin ? scene_parse(name, builtin->text, &subject->scene, error)
                    : read_scene_file(name, &subject->scene, error)) &&
           import_scene_files(&subject->scene, pool, error);
}

Subject *subject_load(const char *name, const Kernel *kernel, Pool *pool, Error *error) {
    Subject *subject = calloc(1, sizeof *subject);
    if (!subject) {
        error_format(error, "out of memory");
        return NULL;
    }
    subject->name = name;
    subject->kind = subject_kind_of(name);
    if (read_subject(subject, pool, error) &&
        (!kernel || stage_init(&subject->stage, &subject->scene, kernel, pool, error)))
        return subject;
    subject_free(subject);
    return NULL;
}

void subject_free(Subject *subject) {
    if (!subject)
        return;
    stage_free(&subject->stage);
    scene_free(&subject->scene);
    free(subject);
}

static struct stat status_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

static bool same_version(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_ctim.tv_sec == b->st_ctim.tv_sec &&
           a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

Watch watch_start(const char *path) {
    const struct stat status = status_of(path);
    return (Watch){status, status};
}

bool watch_has_changed(Watch *watch, const char *path) {
    const struct stat now = status_of(path);
    const bool changed = same_version(&now, &watch->last_seen) && !same_version(&now, &watch->loaded);
    watch->last_seen = now;
    if (changed)
        watch->loaded = now;
    return changed;
}
