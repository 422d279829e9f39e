#include "import/input_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef HAVE_ZLIB
#include <zlib.h>
#endif

#include "base/file.h"
#include "base/text.h"
#include "import/signature.h"

enum {
    CHUNK_BYTES = 1 << 16,
    MOST_COPIED_GIB = 16,
    FIRST_COPY_FD = 10, /* clear of those that a helper program is given */
    CANCEL_CHECK_MS = 50,
    WRITER_WAIT_MS = 1000, /* for a named pipe that nothing has opened yet */
};

/* The descriptor that the name stands for, or -1. */
static int descriptor_named(const char *name) {
    static const char *const FOLDERS[] = {"/dev/fd/", "/proc/self/fd/"};
    if (strcmp(name, "-") == 0 || strcmp(name, "/dev/stdin") == 0)
        return STDIN_FILENO;
    for (size_t i = 0; i < 2; i++) {
        const char *digits = strncmp(name, FOLDERS[i], strlen(FOLDERS[i])) == 0 ? name + strlen(FOLDERS[i]) : "";
        if (*digits && strlen(digits) < 8 && strspn(digits, "0123456789") == strlen(digits))
            return (int)strtol(digits, NULL, 10);
    }
    return -1;
}

bool input_is_piped(const char *name) {
    struct stat status;
    return descriptor_named(name) >= 0 || (stat(name, &status) == 0 && S_ISFIFO(status.st_mode));
}

void input_format_of_name(const char *name, char format_out[16]) {
    const char *start = path_name(name);
    const char *end = start + strlen(start) - (path_has_extension(name, ".gz") ? 3 : 0);
    const char *dot = end;
    while (dot > start && *--dot != '.')
        continue;
    snprintf(format_out, 16, "%.*s", *dot == '.' ? (int)(end - dot) : 0, dot);
    for (char *letter = format_out; *letter; letter++)
        *letter = (char)ascii_lower(*letter);
}

/* Makes a duplicate of `fd` the file that is read from now on. */
static bool adopt(InputFile *input, int fd, Error *error) {
    input_file_close(input);
    input->copy = fcntl(fd, F_DUPFD, FIRST_COPY_FD);
    snprintf(input->copy_path, sizeof input->copy_path, "/dev/fd/%d", input->copy);
    return input->copy >= 0 || FAIL(error, "%s", strerror(errno));
}

static bool start_copy(InputFile *input, Error *error) {
    const char *chosen = getenv("TMPDIR");
    const char *folder = chosen && *chosen ? chosen : "/tmp";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/raytty-XXXXXX", folder);
    const int fd = mkstemp(path);
    if (fd < 0)
        return FAIL(error, "it needs a temporary file in %s: %s; TMPDIR names another folder", folder, strerror(errno));
    unlink(path);
    const bool ok = adopt(input, fd, error);
    close(fd);
    return ok;
}

static bool append(const InputFile *input, const char *bytes, size_t count, Error *error) {
    if (lseek(input->copy, 0, SEEK_CUR) >> 30 >= MOST_COPIED_GIB)
        return FAIL(error, "it gives more than the limit of %d GiB", MOST_COPIED_GIB);
    return file_write(input->copy, bytes, count, error) ||
           FAIL(error, "writing its temporary copy: %s; TMPDIR names another folder", error->message);
}

static bool copy_pipe(InputFile *input, int fd, Progress *progress, Error *error) {
    char chunk[CHUNK_BYTES];
    bool ok = start_copy(input, error);
    for (int waited_ms = 0; ok;) {
        if (!progress_report(progress, "reading", -1))
            return FAIL_CANCELLED(error);
        const int ready = poll(&(struct pollfd){fd, POLLIN, 0}, 1, CANCEL_CHECK_MS);
        waited_ms += CANCEL_CHECK_MS;
        if (ready <= 0 && (waited_ms < WRITER_WAIT_MS || !(fcntl(fd, F_GETFL) & O_NONBLOCK)))
            continue;
        const ssize_t count = read(fd, chunk, sizeof chunk);
        if (count == 0)
            return ready > 0 || FAIL(error, "is not a regular file, but a pipe that nothing writes to");
        ok = count > 0 ? append(input, chunk, (size_t)count, error)
                       : errno == EINTR || errno == EAGAIN || FAIL(error, "%s", strerror(errno));
    }
    return false;
}

#ifdef HAVE_ZLIB
static bool copy_inflated(InputFile *input, int fd, size_t size, Progress *progress, Error *error) {
    char chunk[CHUNK_BYTES];
    lseek(fd, 0, SEEK_SET);
    gzFile file = gzdopen(dup(fd), "rb");
    bool ok = file ? start_copy(input, error) : FAIL_MEMORY(error);
    for (int count = 0; ok && (count = gzread(file, chunk, sizeof chunk)) > 0;)
        ok = (progress_report(progress, "unzipping", (double)gzoffset(file) / (double)size) || FAIL_CANCELLED(error)) &&
             append(input, chunk, (size_t)count, error);
    int status = Z_OK;
    gzerror(file, &status);
    gzclose(file);
    return ok &&
           (status == Z_OK || FAIL(error, "its gzip data is %s", status == Z_BUF_ERROR ? "cut short" : "damaged"));
}
#else
static bool copy_inflated(InputFile *input, int fd, size_t size, Progress *progress, Error *error) {
    (void)input, (void)fd, (void)size, (void)progress;
    return FAIL(error, "gzip files need zlib; install zlib1g-dev and build raytty again, or pipe it through zcat");
}
#endif

/* The copy of a pipe takes the pipe's place, as the pipe can be read only once. */
static bool make_regular(InputFile *input, Progress *progress, Error *error) {
    const int named = descriptor_named(input->name);
    const int fd = named >= 0 ? dup(named) : open(input->name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    bool ok = (fd >= 0 && fstat(fd, &status) == 0) || FAIL(error, "%s", strerror(errno));
    if (ok && S_ISREG(status.st_mode))
        ok = adopt(input, fd, error);
    else if (ok && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        ok = copy_pipe(input, fd, progress, error) && (named < 0 || dup2(input->copy, named) >= 0);
    else if (ok)
        ok = FAIL(error, "%s", isatty(fd) ? "is a terminal; pipe a model into it" : "is not a regular file or a pipe");
    if (fd >= 0)
        close(fd);
    return ok;
}

/* Unzips the file once at most, which ends a file that holds itself. */
static bool read_head(InputFile *input, bool may_inflate, FileHead *head_out, Progress *progress, Error *error) {
    const int fd = file_open(input_file_path(input), SIZE_MAX, &head_out->file_size, error);
    if (fd < 0)
        return false;
    const ssize_t count = pread(fd, head_out->bytes, sizeof head_out->bytes - 1, 0);
    head_out->length = count > 0 ? (size_t)count : 0;
    head_out->bytes[head_out->length] = 0;
    const bool inflates = may_inflate && signature_is_gzip(head_out);
    const bool ok = !inflates || copy_inflated(input, fd, head_out->file_size, progress, error) ||
                    FAIL(error, "%s: %s", input->name, error->message);
    close(fd);
    return ok && (!inflates || read_head(input, false, head_out, progress, error));
}

bool input_file_open(InputFile *input, const char *name, bool is_known(const char *format), Progress *progress,
                     Error *error) {
    *input = (InputFile){.name = name, .copy = -1};
    input_format_of_name(name, input->format);
    if (input_is_piped(name) && !make_regular(input, progress, error))
        return FAIL(error, "%s: %s", name, error->message);
    struct stat status;
    if (stat(name, &status) == 0 && S_ISDIR(status.st_mode))
        return snprintf(input->format, sizeof input->format, INPUT_FOLDER) > 0;
    FileHead head;
    if (!read_head(input, true, &head, progress, error))
        return false;
    if (head.file_size == 0 && input->copy >= 0)
        return FAIL(error, "%s: is empty", name);
    input->is_binary = strlen(head.bytes) < head.length;
    const bool may_be_table = !*input->format || strcmp(input->format, ".txt") == 0;
    const char *signed_format = is_known(input->format) ? NULL : signature_format(&head, may_be_table);
    if (signed_format)
        snprintf(input->format, sizeof input->format, "%s", signed_format);
    return true;
}

void input_file_close(InputFile *input) {
    if (input->copy >= 0)
        close(input->copy);
    input->copy = -1;
}
