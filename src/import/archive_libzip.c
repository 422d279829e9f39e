#include "import/archive.h"

#if defined HAVE_ZIP && !defined HAVE_MINIZIP

#include <stdlib.h>
#include <zip.h>

struct Archive {
    zip_t *zip;
    zip_file_t *part;
    zip_uint64_t found;
};

Archive *archive_open(const char *path, Error *error) {
    int code = ZIP_ER_MEMORY;
    Archive *archive = calloc(1, sizeof *archive);
    if (archive)
        archive->zip = zip_open(path, ZIP_RDONLY, &code);
    if (archive && archive->zip)
        return archive;
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    error_format(error, "%s", zip_error_strerror(&cause));
    zip_error_fini(&cause);
    free(archive);
    return NULL;
}

void archive_close(Archive *archive) {
    if (archive->part)
        zip_fclose(archive->part);
    zip_discard(archive->zip);
    free(archive);
}

bool archive_find(Archive *archive, const char *name, uint64_t *size_out) {
    zip_stat_t status;
    if (zip_stat(archive->zip, name, ZIP_FL_NOCASE, &status) != 0)
        return false;
    archive->found = status.index;
    *size_out = status.size;
    return true;
}

bool archive_start(Archive *archive, Error *error) {
    if (archive->part)
        zip_fclose(archive->part);
    archive->part = zip_fopen_index(archive->zip, archive->found, 0);
    return archive->part || FAIL(error, "%s", zip_strerror(archive->zip));
}

int64_t archive_read(Archive *archive, char *bytes_out, unsigned capacity, Error *error) {
    const zip_int64_t count = zip_fread(archive->part, bytes_out, capacity);
    if (count < 0)
        error_format(error, "%s", zip_file_strerror(archive->part));
    return count;
}

#endif
