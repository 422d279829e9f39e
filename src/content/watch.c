#include "content/watch.h"

#include "base/system.h"

static struct stat status_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

static bool same_version(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           system_file_times(a).changed_ns == system_file_times(b).changed_ns;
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

bool watch_differs(const Watch *watch, const char *path) {
    const struct stat now = status_of(path);
    return !same_version(&now, &watch->loaded);
}
