/* Starts the programs that hold libraries which may crash, hang or eat memory on a bad file. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

enum { HELPER_FD = 3 };

/* Runs the program `arguments[0]`, from beside this one or else from the PATH, with `fd` as its HELPER_FD and with no
 * other input or output. Returns 0 or an errno. */
int helper_program_start(char *const *arguments, int fd, pid_t *child_out);

/* Waits for its end, which `kills` hastens. Returns its status, as waitpid gives it. */
int helper_program_finish(pid_t child, bool kills);
