/* Formats left to Assimp. It crashes, hangs or eats memory on some files, so it runs in a program of its own. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "import/helper_program.h"
#include "import/wire_read.h"

_Static_assert((int)WIRE_FD == (int)HELPER_FD, "the helper finds its pipe where it is put");

/* Returns 0 or an errno. */
static int spawn_helper(const Model *model, int pipe_end, pid_t *child_out) {
    char version[16];
    snprintf(version, sizeof version, "%d", WIRE_VERSION);
    char name[PATH_MAX]; /* Assimp picks its reader by the extension */
    snprintf(name, sizeof name, "%s%s", model->path,
             path_has_extension(model->path, model->format) ? "" : model->format);
    return helper_program_start((char *[]){WIRE_HELPER, version, name, (char *)model->file, NULL}, pipe_end, child_out);
}

static void explain_silence(int status, Error *error) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        error_format(error, "Assimp passed its time limit; the file may be damaged");
    else
        error_format(error, "Assimp crashed, or passed its memory limit; the file may be damaged");
}

static bool read_through_helper(Model *model) {
    int ends[2];
    if (pipe(ends) != 0)
        return FAIL(model->error, "%s", strerror(errno));
    for (int i = 0; i < 2; i++)
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    Stream stream = {.path = model->path, .fd = ends[0], .progress = model->progress, .error = model->error};
    pid_t child = 0;
    const int result = spawn_helper(model, ends[1], &child);
    close(ends[1]);
    bool ok = result == 0        ? wire_read(&stream, model)
              : result == ENOENT ? FAIL(model->error, "this format needs the program " WIRE_HELPER
                                                      "; install libassimp-dev and build raytty again")
                                 : FAIL(model->error, WIRE_HELPER ": %s", strerror(result));
    if (result == 0) {
        const int status = helper_program_finish(child, !stream.ended);
        if (!ok && stream.ended)
            explain_silence(status, model->error);
    }
    stream_close(&stream);
    return ok;
}

bool assimp_read(Model *model) {
    if (model->starts_no_helper)
        return FAIL(model->error, "%s: this format needs Assimp, and --kiosk starts no other program", model->path);
    Stream file;
    const bool is_readable = model_open_stream(model, &file);
    stream_close(&file);
    return is_readable &&
           (read_through_helper(model) || FAIL(model->error, "%s: %s", model->path, model->error->message));
}
