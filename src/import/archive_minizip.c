#include "import/archive.h"

#ifdef HAVE_MINIZIP

#include <unzip.h>

enum { IN_ANY_CASE = 2 };

/* An Archive is minizip's own handle. */
Archive *archive_open(const char *path, Error *error) {
    Archive *archive = unzOpen64(path);
    if (!archive)
        error_format(error, "not a zip archive");
    return archive;
}

void archive_close(Archive *archive) {
    unzClose(archive);
}

bool archive_find(Archive *archive, const char *name, uint64_t *size_out) {
    unz_file_info64 info;
    unzCloseCurrentFile(archive);
    if (unzLocateFile(archive, name, IN_ANY_CASE) != UNZ_OK ||
        unzGetCurrentFileInfo64(archive, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
        return false;
    *size_out = info.uncompressed_size;
    return true;
}

bool archive_start(Archive *archive, Error *error) {
    return unzOpenCurrentFile(archive) == UNZ_OK || FAIL(error, "it is damaged, or packed in an unknown way");
}

/* Closing a part is what checks its sum. */
int64_t archive_read(Archive *archive, char *bytes_out, unsigned capacity, Error *error) {
    const int count = unzReadCurrentFile(archive, bytes_out, capacity);
    if (count > 0 || (count == 0 && unzCloseCurrentFile(archive) == UNZ_OK))
        return count;
    error_format(error, "a part does not unpack to its checksum");
    return -1;
}

#endif
