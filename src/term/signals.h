/* Signals, turned into something that the frame loop can wait for, and the terminal's rescue when there is no loop
 * left to do it: after a crash, or when leaving hangs. One terminal a process. */
#pragma once

#include <termios.h>

#include "base/error.h"

typedef struct Signals {
    int ending; /* the signal that asks the program to end, or 0 */
    bool resized, suspend, continued;
} Signals;

/* A file that may not grow is then an error like a full disk. */
void signals_ignore_file_limit(void);

/* For a command with no screen that has a file to clear away: signals_take then tells of an ending. */
void signals_catch_endings(void);

/* Call before ncurses starts, which then installs no handlers of its own. */
bool signals_install(Error *error);

/* Sleeps until a signal has come or signals_wake has been called, or until that time by clock_now_s. */
void signals_wait(double until_s);

/* For any thread. */
void signals_wake(void);

/* What has come since the last call. `ending` stays set. */
Signals signals_take(void);

/* Whether a signal has asked the program to end. It leaves the others to be taken. */
bool signals_are_ending(void);

/* From now on, a fatal signal first sends `bytes` and sets `modes` on standard output. NULL for `bytes` ends that. */
void signals_set_rescue(const char *bytes, const struct termios *modes);

/* Rescues the terminal and ends the process, unless this is called again with 0 within that many seconds. */
void signals_set_time_limit(unsigned seconds);

/* Stops as Ctrl-Z would have, and returns when the process goes on. */
void signals_stop_process(void);

/* Dies of the signal, so that the shell can tell. */
_Noreturn void signals_die(int signal_number);
