/* A program on a pseudo-terminal, with an emulator as its terminal. Time limits are only there to end a hung test. */
#pragma once

#include <sys/types.h>
#include <termios.h>

#include "support/emulator.h"

typedef struct Pty {
    Emulator emulator;
    int master, slave;
    pid_t child;
    struct termios shell_modes;
    bool mute; /* answers no query */
    bool ended;
    int status;   /* as a shell would give it */
    char *output; /* all that the program has written, and a NUL */
    size_t output_length, output_capacity;
    size_t frames, frames_counted_to;
} Pty;

/* Returns in both processes: in the child, with `child` 0 and the terminal as its own. */
Pty *pty_fork(int columns, int rows);

/* A shell command. Start it with `exec` if signals are to reach the program itself. */
Pty *pty_start(int columns, int rows, const char *command);

void pty_close(Pty *pty);
void pty_type(const Pty *pty, const char *bytes);
void pty_resize(Pty *pty, int columns, int rows);

/* Passes output to the emulator, and its answers back, for that long. Returns the number of bytes. */
size_t pty_pump(Pty *pty, double seconds);

void pty_await_text(Pty *pty, const char *text);
void pty_await_frames(Pty *pty, size_t more);

/* Until the HUD says that the picture is final, and nothing more comes. */
void pty_await_still(Pty *pty);

/* Returns the status. */
int pty_await_end(Pty *pty);

/* The modes are the shell's again. */
void pty_assert_restored(const Pty *pty);

/* No input is left for the shell to read. */
void pty_assert_nothing_unread(const Pty *pty);

/* Of all the rows but the HUD's. */
uint32_t pty_picture_hash(const Pty *pty);

/* Types the keys, waits for the message and then for a still picture, and returns its hash. */
uint32_t pty_picture_after(Pty *pty, const char *keys, const char *message);
