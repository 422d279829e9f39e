#include "support/scratch.h"

#include <limits.h>
#include <locale.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"

static char folder[] = "/tmp/raytty-test-XXXXXX";
static Arena files;

static int run_shell(const char *command) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int scratch_enter(void **state) {
    (void)state;
    static const char *const INHERITED[] = {"COLORTERM",  "NO_COLOR", "LC_ALL",       "LC_CTYPE",
                                            "COLUMNS",    "LINES",    "TMUX",         "SSH_CONNECTION",
                                            "SSH_CLIENT", "SSH_TTY",  "ASCIINEMA_REC"};
    for (size_t i = 0; i < sizeof INHERITED / sizeof *INHERITED; i++)
        unsetenv(INHERITED[i]);
    setenv("LANG", "C.UTF-8", 1);
    setenv("TERM", "xterm-256color", 1);
    setlocale(LC_CTYPE, "C.UTF-8");
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s:%s:/usr/sbin", (int)(path_name(RAYTTY_PROGRAM) - RAYTTY_PROGRAM), RAYTTY_PROGRAM,
             getenv("PATH"));
    setenv("PATH", path, 1);
    return mkdtemp(folder) ? setenv("XDG_CACHE_HOME", folder, 1) || chdir(folder) : -1;
}

int scratch_leave(void **state) {
    (void)state;
    char command[sizeof folder + 16];
    snprintf(command, sizeof command, "rm -rf %s", folder);
    arena_free(&files);
    return chdir("/") || run_shell(command);
}

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    CHECK(file, "cannot write %s", path);
    fputs(text, file);
    fclose(file);
}

FileData read_all(const char *path) {
    FileData data = {0};
    Error error;
    CHECK(file_read(path, SIZE_MAX, &files, &data, &error), "%s", error.message);
    return data;
}

bool have_program(const char *name) {
    return shell("command -v %s", name).status == 0;
}

Outcome shell(const char *format, ...) {
    char command[4096];
    char wrapped[sizeof command + 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(wrapped, sizeof wrapped, "{ %s\n} >shell.out 2>shell.err </dev/null", command);
    const int status = run_shell(wrapped);
    return (Outcome){status, read_all("shell.out").bytes, read_all("shell.err").bytes};
}

double json_number(const char *json, const char *key) {
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\":", key);
    const char *found = strstr(json, quoted);
    CHECK(found, "no %s in %s", quoted, json);
    return strtod(found + strlen(quoted), NULL);
}

size_t count_of_text(const char *text, const char *part) {
    size_t count = 0;
    for (const size_t length = strlen(part); *text; text++)
        count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}
