/* A terminal, by libvterm, whose screen a test can read. */
#pragma once

#include <vterm.h>

#include "base/text.h"
#include "cell/grid.h"

typedef struct Emulator {
    VTerm *terminal;
    VTermScreen *screen;
    int columns, rows;
    char held[UTF8_MAX_BYTES]; /* libvterm drops a character that is split over two writes */
    size_t held_count;
    char text[1 << 16];
} Emulator;

void emulator_open(Emulator *emulator, int columns, int rows);
void emulator_close(Emulator *emulator);
void emulator_resize(Emulator *emulator, int columns, int rows);
void emulator_feed(Emulator *emulator, Span bytes);
Cell emulator_cell(const Emulator *emulator, int column, int row);

/* Rows of ASCII, with '#' for every other character. It lasts until the next call. */
const char *emulator_text(Emulator *emulator);

/* Fails the test at the first cell that does not look as the grid's does. Unknown cells may look like anything. */
void emulator_assert_shows(const Emulator *emulator, const CellGrid *grid);

/* Steps through the lines of a cast. Gives the next event's time, code and data, or false at the end. `data` needs room
 * for the line. It fails the test on any line that is not a whole event. */
bool cast_next_event(const char **cursor, double *time_s_out, char *code_out, char *data, Span *data_out);
