#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static bool check_open_file(int fd, size_t limit, size_t *size_out, Error *error) {
    struct stat status;
    if (fstat(fd, &status) != 0)
        return FAIL(error, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return FAIL(error, "%s", S_ISDIR(status.st_mode) ? "is a directory" : "is not a regular file");
    *size_out = (size_t)status.st_size;
    return *size_out <= limit || FAIL(error, "is larger than the limit of %zu MiB", limit >> 20);
}

int file_open(const char *path, size_t limit, size_t *size_out, Error *error) {
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC); /* opening a FIFO would otherwise hang */
    if (fd >= 0 && check_open_file(fd, limit, size_out, error))
        return fd;
    error_format(error, "%s: %s", path, fd < 0 ? strerror(errno) : error->message);
    if (fd >= 0)
        close(fd);
    return -1;
}

static bool read_open_file(int fd, size_t size, Arena *arena, FileData *data_out, Error *error) {
    char *bytes = ARENA_ARRAY(arena, char, size + 1);
    if (!bytes)
        return FAIL_MEMORY(error);
    size_t filled = 0;
    while (filled < size) {
        const ssize_t count = read(fd, bytes + filled, size - filled);
        if (count < 0)
            return FAIL(error, "%s", strerror(errno));
        if (count == 0)
            break;
        filled += (size_t)count;
    }
    *data_out = (FileData){bytes, filled};
    return true;
}

bool file_read(const char *path, size_t limit, Arena *arena, FileData *data_out, Error *error) {
    size_t size = 0;
    const int fd = file_open(path, limit, &size, error);
    if (fd < 0)
        return false;
    const bool ok = read_open_file(fd, size, arena, data_out, error);
    close(fd);
    return ok || FAIL(error, "%s: %s", path, error->message);
}

bool file_read_text(const char *path, size_t limit, Arena *arena, FileData *data_out, Error *error) {
    if (!file_read(path, limit, arena, data_out, error))
        return false;
    if (memchr(data_out->bytes, 0, data_out->size))
        return FAIL(error, "%s: holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text", path);
    if (strncmp(data_out->bytes, "\xEF\xBB\xBF", 3) == 0)
        *data_out = (FileData){data_out->bytes + 3, data_out->size - 3};
    return true;
}

bool file_write(int fd, const char *bytes, size_t size, Error *error) {
    while (size > 0) {
        const ssize_t count = write(fd, bytes, size);
        if (count < 0 && errno == EAGAIN) /* another program has made a terminal or a pipe non-blocking */
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        else if (count < 0 && errno != EINTR)
            return FAIL(error, "%s", strerror(errno));
        if (count > 0) {
            bytes += count;
            size -= (size_t)count;
        }
    }
    return true;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path_name(path), '.');
    return dot && span_is(span_of(dot), extension);
}

char *path_resolve(Arena *arena, const char *from, const char *reference, size_t reference_length) {
    const size_t folder_length = reference[0] == '/' ? 0 : (size_t)(path_name(from) - from);
    char *path = ARENA_ARRAY(arena, char, folder_length + reference_length + 1);
    if (!path)
        return NULL;
    memcpy(path, from, folder_length);
    for (size_t i = 0; i < reference_length; i++)
        path[folder_length + i] = (char)(reference[i] == '\\' ? '/' : reference[i]);
    return path;
}
