#include "base/scalar.h"
#include "support/check.h"
#include "term/input.h"

static char text[1024];

/* Keys as themselves or as <n>, pasted characters after a quote, mouse events as (action,button,column,row), and
 * replies in braces. */
static void note(Decoder *decoder, Event event) {
    for (; event.kind != EVENT_NONE; event = decoder_take_waiting(decoder)) {
        char *end = text + strlen(text);
        if (event.kind == EVENT_KEY)
            snprintf(end, 16, event.key < PRESS_UP ? "%c" : "<%d>", event.key % PRESS_UP);
        else if (event.kind == EVENT_TEXT)
            snprintf(end, 16, event.character < 0x80 ? "'%c" : "'U+%X", event.character);
        else if (event.kind == EVENT_MOUSE)
            snprintf(end, 64, "(%d,%d,%d,%d)", event.mouse.action, event.mouse.button, event.mouse.column,
                     event.mouse.row);
        else
            snprintf(end, SEQUENCE_MAX + 2, "{%s}", event.reply);
    }
}

static const char *decoded(const char *bytes, double gap_s) {
    Decoder decoder = {.keys = {{PRESS_UP, "\033A"}}};
    text[0] = 0;
    for (size_t i = 0; bytes[i]; i++)
        note(&decoder, decoder_feed(&decoder, (unsigned char)bytes[i], (double)i * gap_s));
    return text;
}

TEST(keys_mice_and_replies_are_told_apart_however_they_are_split) {
    static const char *const CASES[][2] = {
        {"w\033[A\033OB\033[1;2C\033[D\033[H\033[5~\033[6;5~\033Aq", "w<0><1><2><3><4><5><6><0>q"},
        {"\033[<0;3;4M\033[<34;300;9M\033[<0;5;4m\033[<64;1;1M\033[<65;1;1M",
         "(0,0,2,3)(1,2,299,8)(2,0,4,3)(3,0,0,0)(4,1,0,0)"},
        {"\033[M qqx", "(0,0,80,80)x"},
        {"\033[0n\033[?62;22cq", "{[0n}{[?62;22c}q"},
        {"\033P>|quux(1.0)\033\\\033]11;rgb:0/0/0\007s", "{P>|quux(1.0)}{]11;rgb:0/0/0}s"},
        {"\033[?2026;2$y\033OP\033[[A", "{[?2026;2$y}{OP}{[[A}"},
        {"\033P1$r0;48\033[0nq", "{[0n}q"},
        {"\033[12;\033[0n", "{[0n}"},
        {"\033q\033\033[A", "\033q\033<0>"},
        {"\033Op\033Oq\033Oy\033Ok\033Om\033On\033Oo\033OM\033OX\033O2j\033O5A", "019+-./\r=*<0>"},
        {"\033[<0;99999999999999999999;1M\033[<;;M", ""},
        {"\u00E9q\u6A21\U0001F600", "'U+E9q'U+6A21'U+1F600"},
        {"\033[200~\u6A21q\033[201~q", "'U+6A21'qq"},
        {"\xE9q\xA9\xE6\xA8q\xA1\xC2\x9B\xC3\xA9\xA9\xA9\xA9", "qq'U+E9"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_string_equal(decoded(CASES[i][0], 0), CASES[i][1]);
        assert_string_equal(decoded(CASES[i][0], 0.9), CASES[i][1]);
    }
}

TEST(an_endless_reply_is_dropped_whole) {
    char bytes[600];
    snprintf(bytes, sizeof bytes, "\033P%0500dquit\033\\w", 0);
    assert_string_equal(decoded(bytes, 0), "w");
}

TEST(a_reply_that_stalls_is_still_no_key_but_one_cut_off_frees_the_keyboard) {
    assert_string_equal(decoded("\033[0n\033[?62;22c\033[>0;276;0c", 3), "{[0n}{[?62;22c}{[>0;276;0c}");
    assert_string_equal(decoded("\033P>|quux\033\\", 3), "{P>|quux}");
    assert_string_equal(decoded("\033[1q\033Pq", 30), "[1qPq");
}

TEST(no_key_is_swallowed_after_escape) {
    static const double PAUSES_S[] = {0, 0.05, 0.3, 2};
    for (size_t i = 0; i < COUNT_OF(PAUSES_S); i++)
        for (int key = ' '; key <= '~'; key++) {
            Decoder decoder = {0};
            text[0] = 0;
            note(&decoder, decoder_feed(&decoder, 0x1B, 10));
            note(&decoder, decoder_rest(&decoder, 10 + PAUSES_S[i]));
            note(&decoder, decoder_feed(&decoder, (unsigned char)key, 10 + PAUSES_S[i]));
            note(&decoder, decoder_rest(&decoder, 10.5 + PAUSES_S[i]));
            note(&decoder, decoder_feed(&decoder, 'q', 10.5 + PAUSES_S[i]));
            assert_string_equal(text, ((char[]){0x1B, (char)key, 'q', 0}));
        }
    assert_string_equal(decoded("\033]]\033_w\033Pq", 0.02), "\033]]\033_w\033Pq");
}

TEST(pasted_text_is_no_key_though_replies_in_it_count) {
    assert_string_equal(decoded("w\033[200~q\r\033[A\033[0nx\033]\033[<0;1;1M\033\033[201~s", 0.01), "w'q{[0n}'xs");
    Decoder decoder = {0};
    for (const char *byte = "\033[200~"; *byte; byte++)
        decoder_feed(&decoder, (unsigned char)*byte, 1);
    assert_int_equal(decoder_feed(&decoder, 'q', 4).kind, EVENT_TEXT);
    assert_int_equal(decoder_feed(&decoder, 'q', 60).kind, EVENT_KEY); /* the end of the paste was lost */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_key_is_swallowed_after_escape),
        cmocka_unit_test(pasted_text_is_no_key_though_replies_in_it_count),
        cmocka_unit_test(keys_mice_and_replies_are_told_apart_however_they_are_split),
        cmocka_unit_test(an_endless_reply_is_dropped_whole),
        cmocka_unit_test(a_reply_that_stalls_is_still_no_key_but_one_cut_off_frees_the_keyboard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
