#include "base/scalar.h"
#include "base/text.h"
#include "support/check.h"

TEST(controls_and_broken_bytes_become_question_marks) {
    static const char *const CASES[][2] = {{"a\033[31mb\n", "a?[31mb?"},
                                           {"\xC2\x9B"
                                            "2J",
                                            "?2J"},
                                           {"caf\xC3\xA9 \xE7\x82\xB9", "caf\xC3\xA9 \xE7\x82\xB9"},
                                           {"\xFF\xC3(", "?"
                                                         "?("},
                                           {"\xC0\x9B", "?"},
                                           {"\xED\xA0\x80", "?"},
                                           {"x\xE2\x80\xAEy\xE2\x80\xAC", "x?y?"},
                                           {"\xE2\x82", "?"}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char safe[32];
        text_sanitize(CASES[i][0], safe, sizeof safe);
        assert_string_equal(safe, CASES[i][1]);
    }
}

TEST(json_escapes_follow_rfc_8259) {
    char escaped[64] = {0};
    json_escape(span_of("\"\\\r\n\033\xE2\x96\x88"), escaped);
    assert_string_equal(escaped, "\\\"\\\\\\r\\n\\u001b\xE2\x96\x88");
}

TEST(the_nearest_word_is_suggested) {
    Suggestion suggestion = {.typed = span_of("RADUIS")};
    suggestion_offer(&suggestion, span_of("center"));
    suggestion_offer(&suggestion, span_of("radius"));
    suggestion_offer(&suggestion, span_of("material"));
    assert_true(span_is(suggestion.nearest, "radius"));
}

TEST(a_word_that_is_not_close_is_not_suggested) {
    static const char *const CASES[][3] = {{"cube", "quad", ""},
                                           {"cone", "fog", ""},
                                           {"help", "court", ""},
                                           {"--foo", "--fps", ""},
                                           {"corut", "court", "; did you mean 'court'?"},
                                           {"--samp", "--samples", "; did you mean '--samples'?"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Suggestion suggestion = {.typed = span_of(CASES[i][0])};
        suggestion_offer(&suggestion, span_of(CASES[i][1]));
        assert_string_equal(suggestion_hint(&suggestion).text, CASES[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_and_broken_bytes_become_question_marks),
        cmocka_unit_test(json_escapes_follow_rfc_8259),
        cmocka_unit_test(the_nearest_word_is_suggested),
        cmocka_unit_test(a_word_that_is_not_close_is_not_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
