/* Text whose bytes, characters and columns all differ in number, in every width of screen. */
#include <locale.h>

#include "cell/character.h"
#include "cell/text_width.h"
#include "support/check.h"
#include "ui/hud.h"

/* Three characters of five columns in all: a wide one, a letter with its accent, and a Hangul syllable in pieces. */
#define UNIT "\u6A21e\u0301\u1112\u1161\u11AB"
#define TEXT UNIT UNIT UNIT UNIT UNIT UNIT UNIT UNIT
enum { UNITS = 8, UNIT_COLUMNS = 5, ROWS = 60 };

static int columns_of_first(int characters) {
    return characters / 3 * UNIT_COLUMNS + (int[]){0, 2, 3}[characters % 3];
}

/* Fails unless the grid's characters, row after row, are the first of TEXT. */
static int count_shown(const CellGrid *grid) {
    static const uint32_t CODES[][CHARACTER_MAX_CODES] = {{0x6A21}, {'e', 0x301}, {0xD55C}};
    int count = 0;
    for (size_t i = 0; i < grid_area(grid); i++) {
        const uint32_t code = grid->cells[i].code;
        uint32_t codes[CHARACTER_MAX_CODES] = {0};
        if (code == CELL_UNKNOWN || code == ' ' || code == CHARACTER_SECOND_HALF)
            continue;
        character_unpack(code, codes);
        assert_memory_equal(codes, CODES[count % 3], sizeof codes);
        count++;
    }
    return count;
}

TEST(a_message_loses_no_character_where_it_wraps) {
    for (int width = 4; width < 50; width++) {
        Arena arena = {0};
        const Hud hud = hud_begin(grid_create(&arena, width, ROWS), COLOR_TRUE);
        hud_message(&hud, TEXT, false);
        assert_int_equal(count_shown(&hud.grid), 3 * UNITS);
        arena_free(&arena);
    }
}

TEST(a_list_shows_as_many_whole_characters_as_fit) {
    for (int width = 2; width <= UNITS * UNIT_COLUMNS; width++) {
        Arena arena = {0};
        const Hud hud = hud_begin(grid_create(&arena, 80, ROWS), COLOR_TRUE);
        const ListBox box = list_box_create(2, 0, width, 2);
        list_box_print(&box, &hud, 1, "%s", TEXT);
        const int count = count_shown(&hud.grid);
        assert_true(columns_of_first(count) <= width - 1 && columns_of_first(count + 1) > width - 1);
        arena_free(&arena);
    }
}

TEST(a_line_breaks_at_a_space_or_else_between_characters) {
    assert_int_equal(text_first_line(UNIT " " UNIT " " UNIT, 11).length, strlen(UNIT " " UNIT));
    assert_int_equal(text_first_line(UNIT " " UNIT " " UNIT, 10).length, strlen(UNIT));
    assert_int_equal(text_first_line(UNIT " " UNIT, 11).length, strlen(UNIT " " UNIT));
    assert_int_equal(text_first_line(TEXT, 6).length, strlen(UNIT));
    assert_int_equal(text_first_line(TEXT, 1).length, strlen("\u6A21"));
    assert_string_equal(text_end_within(TEXT, 6).start, UNIT);
}

TEST(a_quotation_in_a_message_ends_between_characters) {
    static const char *const TEXTS[] = {TEXT, "a" TEXT, "aa" TEXT};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        char quoted[128];
        char shown[128];
        snprintf(quoted, sizeof quoted, "%.*s", SPAN_ARGS(span_of(TEXTS[i])));
        text_sanitize(quoted, shown, sizeof shown);
        assert_string_equal(shown, quoted);
        assert_in_range(strlen(quoted), 58, 60);
    }
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_loses_no_character_where_it_wraps),
        cmocka_unit_test(a_list_shows_as_many_whole_characters_as_fit),
        cmocka_unit_test(a_line_breaks_at_a_space_or_else_between_characters),
        cmocka_unit_test(a_quotation_in_a_message_ends_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
