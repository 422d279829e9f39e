#include "output/overwrite.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

const FileKind CAST_FILE = {"a cast", "{\"version\""};
const FileKind STATS_FILE = {"a statistics file", "{\"frame\""};

/* It has no signature, but unlike prose or a scene it is made of whole lines that are all equally wide. */
static bool is_character_picture(const char *text, size_t length, bool is_whole) {
    size_t width = 0;
    size_t first_width = 0;
    for (const char *at = text; at < text + length; at++) {
        if (*at == '\033') {
            at += strcspn(at, "m");
        } else if (*at != '\n') {
            width += !utf8_is_continuation(*at);
        } else {
            first_width = first_width ? first_width : width;
            if (width != first_width)
                return false;
            width = 0;
        }
    }
    const bool has_rows = strchr(text, '\n') != strrchr(text, '\n') || *text == '\033';
    return strlen(text) == length && has_rows && (width == 0 || !is_whole);
}

bool overwrite_check_kind(const char *path, const FileKind *kind, Error *error) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    size_t size = 0;
    const int fd = file_open(path, SIZE_MAX, &size, error);
    if (fd < 0)
        return false;
    char head[1 << 16] = "";
    const ssize_t length = read(fd, head, sizeof head - 1);
    close(fd);
    const bool is_same_kind = kind->signature
                                  ? strncmp(head, kind->signature, strlen(kind->signature)) == 0
                                  : length > 0 && is_character_picture(head, (size_t)length, (size_t)length == size);
    return is_same_kind ||
           FAIL(error, "%s exists and is not %s, so it is left alone; give the output a name of its own", path,
                kind->name);
}

bool overwrite_check_input(const char *path, const char *input, Error *error) {
    struct stat written;
    struct stat taken;
    return !path || !input || stat(path, &written) != 0 || stat(input, &taken) != 0 || !S_ISREG(written.st_mode) ||
           written.st_dev != taken.st_dev || written.st_ino != taken.st_ino ||
           FAIL(error, "%s is an input, so it is left alone; give the output a name of its own", path);
}
