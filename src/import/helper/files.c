#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "base/system.h"
#include "import/helper/helper.h"
#include "import/locate.h"

typedef struct OpenFile {
    struct aiFile calls;
    FILE *stream;
    size_t size;
} OpenFile;

static void set_limit(int resource, size_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && most <= limit.rlim_max)
        setrlimit(resource, &(struct rlimit){most, limit.rlim_max});
}

/* Many formats are zipped, so the allowance is generous. */
static void allow_for(size_t bytes) {
    static size_t total;
    total += bytes;
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_CPU, 10 + total / (1 << 20));
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which reserve terabytes */
    set_limit(RLIMIT_AS, min_size(((size_t)1 << 30) + 100 * total, system_usable_memory_bytes() / 4 * 3));
#endif
}

static size_t on_read(struct aiFile *file, char *bytes_out, size_t size, size_t count) {
    return fread(bytes_out, size, count, ((OpenFile *)file)->stream);
}

static size_t on_tell(struct aiFile *file) {
    return (size_t)ftell(((OpenFile *)file)->stream);
}

static size_t on_size(struct aiFile *file) {
    return ((OpenFile *)file)->size;
}

static enum aiReturn on_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    const int from = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseek(((OpenFile *)file)->stream, (long)offset, from) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static struct aiFile *on_open(struct aiFileIO *files, const char *name, const char *mode) {
    const ModelPaths *paths = (const ModelPaths *)files->UserData;
    const char *model = paths->name;
    const size_t folder = (size_t)(path_name(model) - model);
    char found[PATH_MAX];
    if (strcmp(name, model) == 0)
        name = paths->file;
    else if (access(name, F_OK) != 0 &&
             locate_file(model, span_of(name + (strncmp(name, model, folder) == 0 ? folder : 0)), found))
        name = found;
    Error ignored;
    size_t size = 0;
    const int fd = *mode == 'r' ? file_open(name, SIZE_MAX, &size, &ignored) : -1;
    FILE *stream = fd >= 0 ? fdopen(fd, "r") : NULL;
    OpenFile *file = stream ? malloc(sizeof *file) : NULL;
    if (!file)
        return NULL;
    static char last[PATH_MAX]; /* each of Assimp's readers opens the file for a look */
    if (strcmp(last, name) != 0)
        allow_for(size);
    snprintf(last, sizeof last, "%s", name);
    *file = (OpenFile){
        {.ReadProc = on_read, .TellProc = on_tell, .FileSizeProc = on_size, .SeekProc = on_seek}, stream, size};
    return &file->calls;
}

static void on_close(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    fclose(((OpenFile *)file)->stream);
    free(file);
}

struct aiFileIO confined_files(const ModelPaths *paths) {
    return (struct aiFileIO){on_open, on_close, (char *)paths};
}
