#include "import/helper_program.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/system.h"

extern char **environ; // NOLINT(readability-redundant-declaration): glibc declares it only with _GNU_SOURCE

int helper_program_start(char *const *arguments, int fd, pid_t *child_out) {
    char own[PATH_MAX] = "";
    char beside[PATH_MAX + NAME_MAX];
    system_program_path(own, sizeof own);
    snprintf(beside, sizeof beside, "%.*s%s", (int)(path_name(own) - own), own, arguments[0]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fd, HELPER_FD);
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
    const int result =
        posix_spawnp(child_out, access(beside, X_OK) == 0 ? beside : arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

int helper_program_finish(pid_t child, bool kills) {
    int status = 0;
    if (kills)
        kill(child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}
