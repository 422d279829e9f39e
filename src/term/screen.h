/* The terminal as ncurses knows it: its modes, its terminfo entry, and drawing in the few colours that suit curses.
 * All of curses stays in screen.c, as its macros collide with ordinary names. Only one thread at a time may call. */
#pragma once

#include "base/error.h"
#include "cell/grid.h"
#include "term/input.h"

typedef struct Screen Screen;

typedef struct Terminfo {
    char name[64]; /* the entry in use, which is not TERM's if there is none for that */
    bool is_fallback;
    int colors;
    int palette_size; /* how many of the first entries screen_draw can use: 0, 8 or 16 */
    bool is_ansi;     /* takes ECMA-48 control sequences */
    KeySequence keys[8];
} Terminfo;

/* Of standard output, or else 80x24. */
Size screen_size(void);

/* A cell's width and height in pixels, by the size of the window, or else zero. */
Size screen_cell_size(void);

/* Takes over standard output, which is a terminal. */
Screen *screen_open(Terminfo *terminfo_out, Error *error);

/* Turns off what makes the terminal send reports. */
void screen_quiet(Screen *screen);

/* Gives the terminal back as it was, and takes it again. */
void screen_leave(Screen *screen);
void screen_resume(Screen *screen);

/* From now on, kitty's images are removed whenever the screen is cleared or given back, even after a crash. */
void screen_expect_kitty_images(Screen *screen);

void screen_close(Screen *screen);

/* Takes a new size, clears the screen and forgets what was on it. */
void screen_reset(Screen *screen, Size size);

/* Inks must be INK_DEFAULT or among the first 16 entries. */
void screen_draw(Screen *screen, const CellGrid *grid);
