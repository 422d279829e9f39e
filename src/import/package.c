#include "import/package.h"

#ifdef HAVE_ZIP

#include "import/archive.h"
#include "import/locate.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct Package {
    Archive *archive;
    uint64_t size, taken; /* of the part in hand */
    uint64_t total;
    Progress *progress;
    Error *error;
    char buffer[1 << 16];
};

Package *package_open(const char *path, const char *name, Progress *progress, Error *error) {
    size_t size = 0;
    const int fd = file_open(path, SIZE_MAX, &size, error);
    if (fd < 0)
        return NULL;
    close(fd);
    Archive *archive = archive_open(path, error);
    Package *package = archive ? calloc(1, sizeof *package) : NULL;
    if (package) {
        package->archive = archive;
        package->progress = progress;
        package->error = error;
    } else if (archive) {
        archive_close(archive);
        error_out_of_memory(error);
    } else {
        error_format(error, "%s: is cut short, or is not a 3MF file: %s", name, error->message);
    }
    return package;
}

void package_close(Package *package) {
    if (package)
        archive_close(package->archive);
    free(package);
}

bool package_select(Package *package, const char *uri) {
    char decoded[PATH_MAX];
    uri += *uri == '/';
    snprintf(decoded, sizeof decoded, "%s", uri);
    uri_decode(decoded);
    if (!archive_find(package->archive, uri, &package->size) &&
        !archive_find(package->archive, decoded, &package->size))
        return FAIL(package->error, "the part '%.*s' is missing", SPAN_ARGS(span_of(uri)));
    if (package->size > PACKAGE_MAX_BYTES - package->total)
        return FAIL(package->error, "it unzips to more than the limit of %d GiB", (int)(PACKAGE_MAX_BYTES >> 30));
    package->total += package->size;
    package->taken = 0;
    return archive_start(package->archive, package->error) ||
           FAIL(package->error, "%.*s: %s", SPAN_ARGS(span_of(uri)), package->error->message);
}

bool package_read(Package *package, Span *bytes_out) {
    if (!progress_report(package->progress, "reading", (double)package->taken / (double)(package->size + 1)))
        return FAIL_CANCELLED(package->error);
    const int64_t count = archive_read(package->archive, package->buffer, sizeof package->buffer, package->error);
    if (count < 0)
        return FAIL(package->error, "the archive is damaged: %s", package->error->message);
    package->taken += (uint64_t)count;
    *bytes_out = (Span){package->buffer, (size_t)count};
    return package->taken <= package->size ||
           FAIL(package->error, "the archive is damaged: a part is larger than it says");
}

bool package_read_all(Package *package, const char *uri, size_t limit, Arena *arena, FileData *data_out) {
    if (!package_select(package, uri))
        return false;
    if (package->size > limit)
        return FAIL(package->error, "%.*s is larger than the limit of %zu bytes", SPAN_ARGS(span_of(uri)), limit);
    char *bytes = ARENA_ARRAY(arena, char, package->size + 1);
    if (!bytes)
        return FAIL_MEMORY(package->error);
    for (Span submesh = {NULL, 1}; submesh.length > 0;) {
        if (!package_read(package, &submesh))
            return false;
        memcpy(bytes + package->taken - submesh.length, submesh.start, submesh.length);
    }
    *data_out = (FileData){bytes, package->taken};
    return true;
}

#endif
