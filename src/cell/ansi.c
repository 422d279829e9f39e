#include "cell/ansi.h"

#include "cell/character.h"

enum { MOST_BYTES_A_CELL = sizeof "\033[9999;9999H\033[27;38;2;255;255;255;48;2;255;255;255m" + CHARACTER_MAX_BYTES };

/* A column of -1 is not known: terminals differ over where the cursor is after the last column. */
typedef struct Cursor {
    int column, row;
} Cursor;

/* The pen as it looks, and whether reverse video is what makes it look so. */
typedef struct SgrState {
    Pen pen;
    bool reversed;
} SgrState;

size_t ansi_capacity(const CellGrid *grid) {
    return (grid_area(grid) + (size_t)grid->rows * MAX_ROW_SHIFTS / 2 + 1) * MOST_BYTES_A_CELL;
}

static char *put_text(char *out, const char *text) {
    while (*text)
        *out++ = *text++;
    return out;
}

/* Writes a number below 10000 in decimal. */
static char *put_number(char *out, unsigned number) {
    if (number >= 1000)
        *out++ = (char)('0' + number / 1000);
    *out = (char)('0' + number / 100 % 10);
    out += number >= 100;
    *out = (char)('0' + number / 10 % 10);
    out += number >= 10;
    *out++ = (char)('0' + number % 10);
    return out;
}

/* `base` is 30 for the foreground and 40 for the background. Semicolons, since mosh and others take no colons. */
static char *put_ink(char *out, Ink ink, unsigned base) {
    if (ink == INK_DEFAULT)
        return put_number(out, base + 9);
    const unsigned entry = ink & 0xFF;
    if (ink_is_indexed(ink) && entry < 16)
        return put_number(out, base + (entry < 8 ? entry : 60 + entry - 8));
    out = put_text(put_number(out, base + 8), ink_is_indexed(ink) ? ";5;" : ";2;");
    if (!ink_is_indexed(ink))
        out = put_text(put_number(put_text(put_number(out, ink >> 16), ";"), ink >> 8 & 0xFF), ";");
    return put_number(out, entry);
}

static char *put_character(char *out, uint32_t character) {
    if (character < 1U << CHARACTER_BITS)
        return out + utf8_write(character, out);
    uint32_t codes[CHARACTER_MAX_CODES];
    const size_t count = character == CHARACTER_SECOND_HALF ? 0 : character_unpack(character, codes);
    for (size_t i = 0; i < count; i++)
        out += utf8_write(codes[i], out);
    return out;
}

/* Under reverse video the pen's foreground is set as the terminal's background, and the other way round. */
static char *put_cell(char *out, SgrState *sgr, Cell cell, bool may_swap) {
    Pen *pen = &sgr->pen;
    char *const start = out;
    out = put_text(out, "\033[");
    const bool swaps = may_swap && ansi_swaps_pen(*pen, cell);
    if (swaps || (sgr->reversed && cell.bg == INK_DEFAULT)) { /* the default colours are not each other's */
        *sgr = (SgrState){{pen->bg, pen->fg}, !sgr->reversed};
        out = put_text(out, sgr->reversed ? "7;" : "27;");
    }
    if (cell.fg != pen->fg && cell.code != ' ')
        out = put_text(put_ink(out, pen->fg = cell.fg, sgr->reversed ? 40 : 30), ";");
    if (cell.bg != pen->bg)
        out = put_text(put_ink(out, pen->bg = cell.bg, sgr->reversed ? 30 : 40), ";");
    if (out == start + 2)
        out = start;
    else
        out[-1] = 'm';
    return put_character(out, cell.code);
}

/* A count of 1 is the default, and can be left out. */
static char *put_counted(char *out, int count, const char *final) {
    out = put_text(out, "\033[");
    return put_text(count > 1 ? put_number(out, (unsigned)count) : out, final);
}

static char *put_forward(char *out, int columns) {
    return columns > 0 ? put_counted(out, columns, "C") : out;
}

/* With `is_relative`, it never names a row of the screen, and `from` must have a row. */
static char *put_move(char *out, Cursor from, Cursor to, bool is_relative) {
    if (to.row == from.row && from.column >= 0)
        return to.column >= from.column ? put_forward(out, to.column - from.column)
                                        : put_forward(put_text(out, "\r"), to.column);
    const size_t by_lines = 2 * (size_t)(to.row - from.row) + ansi_forward_bytes(to.column);
    const size_t by_place =
        3 + ansi_digits((unsigned)to.row + 1) + (to.column > 0 ? 1 + ansi_digits((unsigned)to.column + 1) : 0);
    if (from.row >= 0 && (by_lines <= by_place || is_relative)) {
        for (int row = from.row; row < to.row; row++)
            out = put_text(out, "\r\n"); /* a bare line feed keeps its column only if the line discipline lets it */
        return put_forward(out, to.column);
    }
    out = put_text(out, "\033[");
    if (to.row > 0)
        out = put_number(out, (unsigned)to.row + 1);
    if (to.column > 0)
        out = put_number(put_text(out, ";"), (unsigned)to.column + 1);
    return put_text(out, "H");
}

static bool has_color(Pen pen) {
    return pen.fg != INK_DEFAULT || pen.bg != INK_DEFAULT;
}

typedef struct Writer {
    char *start, *out;
    size_t limit;
    Cursor cursor;
    SgrState sgr;
    bool is_relative;
} Writer;

/* Returns where the next sequence is to be written. It becomes part of the output only once `commit` has accepted it.
 * */
static char *begin_at(const Writer *writer, Cursor place) {
    return put_move(writer->out == writer->start ? put_text(writer->out, "\033[m") : writer->out, writer->cursor, place,
                    writer->is_relative);
}

static bool commit(Writer *writer, char *end, Cursor after) {
    if ((size_t)(end - writer->start) > writer->limit)
        return false;
    writer->out = end;
    writer->cursor = after;
    return true;
}

/* Delete Character and Insert Character. Each row is painted right after its shifts, so that a terminal without
 * synchronized output has little time to show the blanks that they leave. */
static bool write_shifts(Writer *writer, const CellGrid *shown, int row, const RowShifts *shifts) {
    for (const RowShift *shift = shifts->items; shift < shifts->items + shifts->count; shift++) {
        const Cursor place = {shift->column, row};
        if (!commit(writer, put_counted(begin_at(writer, place), abs(shift->count), shift->count > 0 ? "P" : "@"),
                    place))
            return false;
        grid_shift(shown, row, *shift);
    }
    return true;
}

/* Half of a wide character, whose other half has been drawn over, becomes a space. */
static Cell whole_cell_at(const Cell *cells, int column, int columns) {
    Cell cell = cells[column];
    if (cell.code == CHARACTER_SECOND_HALF ||
        (character_is_wide(cell.code) && (column + 1 == columns || cells[column + 1].code != CHARACTER_SECOND_HALF)))
        cell.code = ' ';
    return cell;
}

static bool write_cells(Writer *writer, const CellGrid *shown, int row, const Cell *cells) {
    Cell *old = grid_row(shown, row);
    for (int column = 0, width = 1; column < shown->columns; column += width) {
        const Cell cell = whole_cell_at(cells, column, shown->columns);
        width = 1 + character_is_wide(cell.code);
        if (cell.code == CELL_UNKNOWN ||
            (cell_looks_same(old[column], cell) && (width == 1 || old[column + 1].code == CHARACTER_SECOND_HALF)))
            continue;
        char *end = put_cell(begin_at(writer, (Cursor){column, row}), &writer->sgr, cell, true);
        if (!commit(writer, end, (Cursor){column + width < shown->columns ? column + width : -1, row}))
            return false;
        if (column + width < shown->columns && old[column + width].code == CHARACTER_SECOND_HALF)
            old[column + width].code = CELL_UNKNOWN;
        old[column] = cell;
        if (width == 2)
            old[column + 1] = (Cell){CHARACTER_SECOND_HALF, cell.fg, cell.bg};
    }
    return true;
}

Span ansi_write_changes(const CellGrid *shown, const RowShifts *shifts, const CellGrid *next, size_t limit,
                        char *bytes_out) {
    Writer writer = {.limit = limit, .cursor = {-1, -1}, .sgr.pen = {INK_DEFAULT, INK_DEFAULT}};
    writer.start = writer.out = bytes_out;
    for (int row = 0; row < next->rows; row++)
        if ((shifts && !write_shifts(&writer, shown, row, &shifts[row])) ||
            !write_cells(&writer, shown, row, grid_row(next, row)))
            break;
    return (Span){bytes_out, (size_t)(writer.out - bytes_out)};
}

bool ansi_shows(const CellGrid *shown, const CellGrid *next) {
    for (int row = 0; row < next->rows; row++)
        for (int column = 0; column < next->columns; column++) {
            const Cell cell = whole_cell_at(grid_row(next, row), column, next->columns);
            if (!cell_looks_same(grid_row(shown, row)[column], cell))
                return false;
            column += character_is_wide(cell.code);
        }
    return true;
}

Span ansi_write_in_place(const CellGrid *shown, const CellGrid *next, char *bytes_out) {
    Writer writer = {.limit = SIZE_MAX, .sgr.pen = {INK_DEFAULT, INK_DEFAULT}, .is_relative = true};
    writer.start = writer.out = bytes_out;
    for (int row = 0; row < next->rows; row++)
        write_cells(&writer, shown, row, grid_row(next, row));
    char *end = put_text(writer.out, "\033[m\r");
    end = writer.cursor.row > 0 ? put_counted(end, writer.cursor.row, "A") : end;
    return (Span){bytes_out, (size_t)(end - bytes_out)};
}

Span ansi_write_lines(const CellGrid *grid, char *bytes_out) {
    char *out = bytes_out;
    for (int row = 0; row < grid->rows; row++) {
        SgrState sgr = {{INK_DEFAULT, INK_DEFAULT}, false};
        for (int column = 0; column < grid->columns; column++)
            out = put_cell(out, &sgr, grid_row(grid, row)[column], false);
        out = put_text(out, has_color(sgr.pen) ? "\033[m\n" : "\n");
    }
    return (Span){bytes_out, (size_t)(out - bytes_out)};
}
