#include "bake/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "bake/bake_file.h"
#include "base/file.h"
#include "base/system.h"

enum { KEY_DIGITS = 16, LONGEST_NAME = 32, ABANDONED_AFTER_S = 600 };

typedef struct CacheFile {
    char name[LONGEST_NAME];
    size_t bytes;
    double used_s;
} CacheFile;

/* The XDG Base Directory Specification ignores a path that is not absolute. */
CacheEntry cache_entry(uint64_t key) {
    CacheEntry entry = {.key = key};
    const char *own = getenv("XDG_CACHE_HOME");
    const bool has_own = own && own[0] == '/';
    const char *base = has_own ? own : getenv("HOME");
    if (base && *base && strlen(base) + 2 * (size_t)LONGEST_NAME < PATH_MAX)
        snprintf(entry.path, sizeof entry.path, "%s%s/raytty/%016" PRIx64 ".bake", base, has_own ? "" : "/.cache", key);
    return entry;
}

LightStore *cache_load(const CacheEntry *entry, const TraceScene *world) {
    return bake_file_read(entry->path, world, entry->key);
}

/* By the time of change, as times of access are often not kept. */
void cache_note_use(const CacheEntry *entry) {
    utimensat(AT_FDCWD, entry->path, NULL, 0);
}

/* A bake, or the temporary file of one. Nothing else in the folder is ever touched. */
static bool is_ours(const char *name) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && strncmp(name + KEY_DIGITS, ".bake", 5) == 0 &&
           (strlen(name) == KEY_DIGITS + strlen(".bake") ||
            (strlen(name) == KEY_DIGITS + strlen(".bake-XXXXXX") && name[KEY_DIGITS + 5] == '-'));
}

static int newest_first(const void *a, const void *b) {
    const double first = ((const CacheFile *)a)->used_s;
    const double second = ((const CacheFile *)b)->used_s;
    return (first < second) - (first > second);
}

static void trim(const char *path, size_t most_bytes) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    ARRAY_OF(CacheFile) bakes = {0};
    for (const struct dirent *file; (file = readdir(folder));) {
        struct stat status;
        if (!is_ours(file->d_name) || fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        CacheFile kept = {"", (size_t)status.st_size, (double)system_file_times(&status).modified_ns * 1e-9};
        memcpy(kept.name, file->d_name, strlen(file->d_name) + 1);
        const bool is_temporary = strchr(kept.name, '-');
        if (is_temporary && difftime(time(NULL), status.st_mtime) > ABANDONED_AFTER_S)
            unlinkat(dirfd(folder), kept.name, 0);
        if (!is_temporary && !ARRAY_PUSH(bakes, kept))
            break;
    }
    if (bakes.count > 0)
        qsort(bakes.items, bakes.count, sizeof(CacheFile), newest_first);
    for (size_t i = 0, total = 0; i < bakes.count; i++)
        if ((total += bakes.items[i].bytes) > most_bytes)
            unlinkat(dirfd(folder), bakes.items[i].name, 0);
    free(bakes.items);
    closedir(folder);
}

static bool fail_to_keep(const char *folder, Error *error) {
    return FAIL(error, "the bake is not kept: cannot write %s: %s; XDG_CACHE_HOME chooses another folder", folder,
                strerror(errno));
}

static bool make_folders(char *path, Error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        if (access(path, F_OK) != 0 && mkdir(path, 0700) != 0 && errno != EEXIST)
            return fail_to_keep(path, error);
        *slash = '/';
    }
    return true;
}

/* It is not synced: after a power cut the checksum fails, and the bake is made again. */
bool cache_save(const CacheEntry *entry, const LightStore *store, size_t most_bytes, Error *error) {
    if (!*entry->path)
        return FAIL(error, "the bake is not kept: neither XDG_CACHE_HOME nor HOME names a folder");
    if (light_store_bytes(store) > most_bytes)
        return FAIL(error, "the bake is not kept: it is larger than the cache's %zu MiB", most_bytes >> 20);
    char folder[PATH_MAX];
    char temporary[PATH_MAX + 8];
    snprintf(folder, sizeof folder, "%.*s", (int)(path_name(entry->path) - entry->path), entry->path);
    snprintf(temporary, sizeof temporary, "%s-XXXXXX", entry->path);
    if (!make_folders(folder, error))
        return false;
    trim(folder, most_bytes - light_store_bytes(store));
    const int fd = mkstemp(temporary);
    if (fd < 0)
        return fail_to_keep(folder, error);
    bool ok = bake_file_write(fd, store, entry->key, error);
    if (close(fd) != 0 || (ok && rename(temporary, entry->path) != 0))
        ok = FAIL(error, "%s", strerror(errno));
    if (!ok)
        unlink(temporary);
    return ok || FAIL(error, "the bake is not kept: %s: %s", folder, error->message);
}
