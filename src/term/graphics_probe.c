#include "term/graphics_probe.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBERS = 32, LARGEST_CELL_SIDE = 256, LARGEST_NUMBER = 1 << 20, USUAL_SIXEL_COLORS = 256 };
enum { ATTRIBUTE_SIXEL = 4, ITEM_COLORS = 1, ITEM_GEOMETRY = 2, REPORT_CELL_SIZE = 6 };

/* The first xterm in which sixel display mode has the meaning that DEC gave it, and not the opposite. */
enum { XTERM_DISPLAY_MODE = 369 };

/* Returns how many numbers the reply has between `start` and `final`, or 0 if it is not of that form. */
static size_t read_numbers(const char *reply, const char *start, char final, int numbers_out[MAX_NUMBERS]) {
    if (strncmp(reply, start, strlen(start)) != 0)
        return 0;
    size_t count = 0;
    for (const char *at = reply + strlen(start); count < MAX_NUMBERS; at++) {
        char *end = NULL;
        const long number = strtol(at, &end, 10);
        numbers_out[count++] = number > 0 && number < LARGEST_NUMBER ? (int)number : 0;
        at = end;
        if (*at != ';')
            return *at == final ? count : 0;
    }
    return 0;
}

void graphics_probe_take_reply(GraphicsProbe *probe, const char *reply) {
    int numbers[MAX_NUMBERS];
    const size_t attributes = read_numbers(reply, "[?", 'c', numbers);
    for (size_t i = 1; i < attributes; i++) /* the first is the terminal's class */
        probe->lists_sixel |= numbers[i] == ATTRIBUTE_SIXEL;
    if (read_numbers(reply, "[", 't', numbers) == 3 && numbers[0] == REPORT_CELL_SIZE)
        probe->reported_cell = (Size){numbers[2], numbers[1]};
    const size_t count = read_numbers(reply, "[?", 'S', numbers);
    if (count == 3 && numbers[0] == ITEM_COLORS && numbers[1] == 0)
        probe->sixel_colors = numbers[2];
    if (count == 4 && numbers[0] == ITEM_GEOMETRY && numbers[1] == 0 && numbers[2] > 0 && numbers[3] > 0)
        probe->sixel_limit = (Size){numbers[2], numbers[3]};
}

static bool is_plausible(Size cell) {
    return cell.columns >= 4 && cell.rows <= LARGEST_CELL_SIDE && 2 * cell.rows >= 3 * cell.columns &&
           cell.rows <= 3 * cell.columns;
}

Size graphics_probe_cell(const GraphicsProbe *probe) {
    return is_plausible(probe->reported_cell) ? probe->reported_cell
           : is_plausible(probe->window_cell) ? probe->window_cell
                                              : (Size){0};
}

GraphicsSupport graphics_probe_support(const GraphicsProbe *probe, GraphicsMode mode, const char *version) {
    const Size cell = graphics_probe_cell(probe);
    GraphicsSupport support = {.mode = mode, .cell_width = cell.columns, .cell_height = cell.rows};
    if (mode != GRAPHICS_SIXEL)
        return support;
    support.sixel_colors = probe->sixel_colors > 0 ? probe->sixel_colors : USUAL_SIXEL_COLORS;
    support.max_width = probe->sixel_limit.columns;
    support.max_height = probe->sixel_limit.rows;
    support.may_cover_last_row =
        strncmp(version, "XTerm(", 6) == 0 && strtol(version + 6, NULL, 10) >= XTERM_DISPLAY_MODE;
    return support;
}
