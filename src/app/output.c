#include "app/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#ifdef HAVE_STB
#include <stb_image_write.h>
#endif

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

#ifdef HAVE_STB

typedef struct PngSink {
    int fd;
    bool ok;
    Error *error;
} PngSink;

static void write_png_bytes(void *context, void *bytes, int size) {
    PngSink *sink = context;
    sink->ok = file_write(sink->fd, bytes, (size_t)size, sink->error);
}

bool write_png(int fd, const Image *picture, Error *error) {
    Srgb8 *pixels = calloc(image_area(picture), sizeof *pixels);
    /* stb calls back once, with the whole file, unless memory runs out. */
    PngSink sink = {fd, FAIL_MEMORY(error), error};
    if (!pixels)
        return false;
    Srgb8 *pixel = pixels;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            *pixel++ = srgb8_from_rgb(image_row(picture, y)[x]);
    stbi_write_png_to_func(write_png_bytes, &sink, picture->width, picture->height, 3, pixels, 0);
    free(pixels);
    return sink.ok;
}

#else

bool write_png(int fd, const Image *picture, Error *error) {
    (void)fd;
    (void)picture;
    return FAIL(error, "this raytty was built without stb and writes no PNG; install libstb-dev and rebuild");
}

#endif

/* The scale's sign gives the byte order, and rows run from the bottom up. */
bool write_pfm(int fd, const Image *picture, Error *error) {
    char header[64];
    const int length = snprintf(header, sizeof header, "PF\n%d %d\n%s1.0\n", picture->width, picture->height,
                                __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-" : "");
    const size_t width = (size_t)picture->width;
    float(*row)[3] = calloc(width, sizeof *row);
    bool ok = row ? file_write(fd, header, (size_t)length, error) : FAIL_MEMORY(error);
    for (int y = picture->height - 1; ok && y >= 0; y--) {
        for (size_t x = 0; x < width; x++)
            memcpy(row[x], &image_row(picture, y)[x], sizeof row[x]);
        ok = file_write(fd, (const char *)row, width * sizeof *row, error);
    }
    free(row);
    return ok;
}
