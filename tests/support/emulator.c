#include "support/emulator.h"

#include "support/check.h"

void emulator_open(Emulator *emulator, int columns, int rows) {
    *emulator = (Emulator){.terminal = vterm_new(rows, columns), .columns = columns, .rows = rows};
    vterm_set_utf8(emulator->terminal, 1);
    emulator->screen = vterm_obtain_screen(emulator->terminal);
    vterm_screen_enable_altscreen(emulator->screen, 1);
    vterm_screen_reset(emulator->screen, 1);
}

void emulator_close(Emulator *emulator) {
    vterm_free(emulator->terminal);
}

void emulator_resize(Emulator *emulator, int columns, int rows) {
    emulator->columns = columns;
    emulator->rows = rows;
    vterm_set_size(emulator->terminal, rows, columns);
}

static size_t unfinished_tail(const char *bytes, size_t length) {
    for (size_t back = 1; back < UTF8_MAX_BYTES && back <= length; back++) {
        const unsigned char byte = (unsigned char)bytes[length - back];
        if ((byte & 0xC0) != 0x80)
            return back < (byte >= 0xF0 ? 4U : byte >= 0xE0 ? 3U : byte >= 0xC0 ? 2U : 1U) ? back : 0;
    }
    return 0;
}

void emulator_feed(Emulator *emulator, Span bytes) {
    char submesh[4096 + UTF8_MAX_BYTES];
    for (size_t done = 0; done < bytes.length; done += 4096) {
        const size_t length = emulator->held_count + min_size(4096, bytes.length - done);
        memcpy(submesh, emulator->held, emulator->held_count);
        memcpy(submesh + emulator->held_count, bytes.start + done, length - emulator->held_count);
        emulator->held_count = unfinished_tail(submesh, length);
        memcpy(emulator->held, submesh + length - emulator->held_count, emulator->held_count);
        vterm_input_write(emulator->terminal, submesh, length - emulator->held_count);
    }
}

static Ink ink_of(const VTermColor *color) {
    if (VTERM_COLOR_IS_DEFAULT_FG(color) || VTERM_COLOR_IS_DEFAULT_BG(color))
        return INK_DEFAULT;
    if (VTERM_COLOR_IS_INDEXED(color))
        return ink_indexed(color->indexed.idx);
    return ink_from_srgb8((Srgb8){color->rgb.red, color->rgb.green, color->rgb.blue});
}

Cell emulator_cell(const Emulator *emulator, int column, int row) {
    VTermScreenCell cell;
    vterm_screen_get_cell(emulator->screen, (VTermPos){row, column}, &cell);
    const Ink fg = ink_of(&cell.fg);
    const Ink bg = ink_of(&cell.bg);
    return (Cell){cell.chars[0] ? cell.chars[0] : ' ', cell.attrs.reverse ? bg : fg, cell.attrs.reverse ? fg : bg};
}

const char *emulator_text(Emulator *emulator) {
    char *out = emulator->text;
    for (int row = 0; row < emulator->rows; row++) {
        for (int column = 0; column < emulator->columns; column++) {
            const uint32_t code = emulator_cell(emulator, column, row).code;
            *out++ = (char)(code < 0x7F ? code : '#');
        }
        *out++ = '\n';
    }
    *out = 0;
    return emulator->text;
}

void emulator_assert_shows(const Emulator *emulator, const CellGrid *grid) {
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++) {
            const Cell shown = emulator_cell(emulator, column, row);
            const Cell wanted = grid_row(grid, row)[column];
            CHECK(wanted.code == CELL_UNKNOWN || cell_looks_same(shown, wanted),
                  "cell %d,%d is U+%X %x on %x, not U+%X %x on %x", column, row, shown.code, shown.fg, shown.bg,
                  wanted.code, wanted.fg, wanted.bg);
        }
}

bool cast_next_event(const char **cursor, double *time_s_out, char *code_out, char *data, Span *data_out) {
    const char *line = *cursor;
    if (*line == '{')
        line += strcspn(line, "\n") + 1;
    if (!*line)
        return false;
    char *rest = NULL;
    *time_s_out = strtod(line + 1, &rest);
    CHECK(*line == '[' && strncmp(rest, ", \"", 3) == 0 && strncmp(rest + 4, "\", \"", 4) == 0, "not an event: %.40s",
          line);
    *code_out = rest[3];
    size_t length = 0;
    for (rest += 8; *rest != '"'; rest++) {
        CHECK((unsigned char)*rest >= 0x20, "a raw control, or the end, in an event's data");
        if (*rest != '\\') {
            data[length++] = *rest;
        } else if (*++rest == 'u') {
            data[length++] = (char)strtol((const char[]){rest[1], rest[2], rest[3], rest[4], 0}, NULL, 16);
            rest += 4;
        } else {
            data[length++] = (char)(*rest == 'n' ? '\n' : *rest == 'r' ? '\r' : *rest);
        }
    }
    CHECK(strncmp(rest, "\"]\n", 3) == 0, "an event does not end with its line");
    data[length] = 0;
    *data_out = (Span){data, length};
    *cursor = rest + 3;
    return true;
}
