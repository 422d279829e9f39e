#include "output/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static int open_temporary(OutputFile *file, mode_t mode) {
    snprintf(file->temporary, sizeof file->temporary, "%s.XXXXXX", file->path);
    const int fd = mkstemp(file->temporary);
    if (fd >= 0)
        fchmod(fd, mode);
    return fd;
}

bool output_open(OutputFile *file, const char *path, Error *error) {
    *file = (OutputFile){.fd = STDOUT_FILENO, .path = "standard output"};
    if (!path)
        return true;
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    /* Through a symbolic link, it is the target that is replaced. */
    if ((!exists || !realpath(path, file->path)) && snprintf(file->path, PATH_MAX, "%s", path) >= PATH_MAX)
        return FAIL(error, "%.100s...: %s", path, strerror(ENAMETOOLONG));
    const mode_t mask = umask(0);
    umask(mask);
    if (exists && (!S_ISREG(status.st_mode) || access(path, W_OK) != 0))
        file->fd = open(path, O_WRONLY | O_CLOEXEC);
    else
        file->fd = open_temporary(file, exists ? status.st_mode & 0777 : 0666 & ~mask);
    return file->fd >= 0 || FAIL(error, "%s: %s", path, strerror(errno));
}

bool output_open_new(OutputFile *file, const char *extension, Error *error) {
    for (unsigned number = 1;; number++) {
        snprintf(file->path, sizeof file->path, "raytty-%04u%s", number, extension);
        snprintf(file->temporary, sizeof file->temporary, "%s", file->path);
        file->fd = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file->fd >= 0 || errno != EEXIST)
            return file->fd >= 0 || FAIL(error, "%s: %s", file->path, strerror(errno));
    }
}

bool output_close(OutputFile *file, bool written, Error *error) {
    if (file->fd != STDOUT_FILENO && close(file->fd) != 0 && written)
        written = FAIL(error, "%s", strerror(errno));
    if (written && *file->temporary && rename(file->temporary, file->path) != 0)
        written = FAIL(error, "%s", strerror(errno));
    if (!written && *file->temporary)
        unlink(file->temporary);
    return written || FAIL(error, "%s: %s", file->path, error->message);
}
