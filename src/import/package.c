#include "import/package.h"

#ifdef HAVE_ZIP

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#include "import/locate.h"

struct Package {
    zip_t *archive;
    zip_file_t *part;
    uint64_t size, taken; /* of that part */
    uint64_t total;
    Progress *progress;
    Error *error;
    char buffer[1 << 16];
};

Package *package_open(const char *path, Progress *progress, Error *error) {
    size_t size = 0;
    const int fd = file_open(path, SIZE_MAX, &size, error);
    int code = ZIP_ER_MEMORY;
    zip_t *archive = fd >= 0 ? zip_fdopen(fd, 0, &code) : NULL;
    Package *package = archive ? calloc(1, sizeof *package) : NULL;
    if (package) {
        package->archive = archive;
        package->progress = progress;
        package->error = error;
    } else if (archive) {
        zip_discard(archive);
        error_format(error, "out of memory");
    } else if (fd >= 0) {
        zip_error_t cause;
        zip_error_init_with_code(&cause, code);
        error_format(error, "%s: is cut short, or is not a 3MF file: %s", path, zip_error_strerror(&cause));
        zip_error_fini(&cause);
        close(fd);
    }
    return package;
}

void package_close(Package *package) {
    if (!package)
        return;
    if (package->part)
        zip_fclose(package->part);
    zip_discard(package->archive);
    free(package);
}

bool package_select(Package *package, const char *uri) {
    if (package->part)
        zip_fclose(package->part);
    package->part = NULL;
    char decoded[PATH_MAX];
    uri += *uri == '/';
    snprintf(decoded, sizeof decoded, "%s", uri);
    uri_decode(decoded);
    zip_stat_t status;
    if (zip_stat(package->archive, uri, ZIP_FL_NOCASE, &status) != 0 &&
        zip_stat(package->archive, decoded, ZIP_FL_NOCASE, &status) != 0)
        return FAIL(package->error, "the part '%.80s' is missing", uri);
    if (status.size > PACKAGE_MAX_BYTES - package->total)
        return FAIL(package->error, "it unzips to more than the limit of %d GiB", (int)(PACKAGE_MAX_BYTES >> 30));
    package->total += status.size;
    package->size = status.size;
    package->taken = 0;
    package->part = zip_fopen_index(package->archive, status.index, 0);
    return package->part || FAIL(package->error, "%.80s: %s", uri, zip_strerror(package->archive));
}

bool package_read(Package *package, Span *bytes_out) {
    if (!progress_report(package->progress, "reading", (double)package->taken / (double)(package->size + 1)))
        return FAIL_CANCELLED(package->error);
    const zip_int64_t count = zip_fread(package->part, package->buffer, sizeof package->buffer);
    if (count < 0)
        return FAIL(package->error, "the archive is damaged: %s", zip_file_strerror(package->part));
    package->taken += (uint64_t)count;
    *bytes_out = (Span){package->buffer, (size_t)count};
    return package->taken <= package->size ||
           FAIL(package->error, "the archive is damaged: a part is larger than it says");
}

bool package_read_all(Package *package, const char *uri, size_t limit, Arena *arena, FileData *data_out) {
    if (!package_select(package, uri))
        return false;
    if (package->size > limit)
        return FAIL(package->error, "%.80s is larger than the limit of %zu bytes", uri, limit);
    char *bytes = ARENA_ARRAY(arena, char, package->size + 1);
    if (!bytes)
        return FAIL_MEMORY(package->error);
    for (Span piece = {NULL, 1}; piece.length > 0;) {
        if (!package_read(package, &piece))
            return false;
        memcpy(bytes + package->taken - piece.length, piece.start, piece.length);
    }
    *data_out = (FileData){bytes, package->taken};
    return true;
}

#endif
