/* Every example of raytty-scene(5) renders, every word of the format is in one, and the page's promises hold. */
#include "scene/lexer.h"
#include "scene/words.h"
#include "support/check.h"
#include "support/scratch.h"
#include "support/tiny_font.h"

enum { MOST_EXAMPLES = 64 };

static const char *examples[MOST_EXAMPLES];
static size_t example_count;

static void read_examples(void) {
    const char *start = shell("sed -n '/^.Bd/,/^.Ed/p' " RAYTTY_ROOT "/man/raytty-scene.5 | "
                              "awk '/^.Bd/ { n++ } !/^[.]/ { print > (n \".scene\") } END { print n }'")
                            .out;
    example_count = strtoul(start, NULL, 10);
    assert_in_range(example_count, 10, MOST_EXAMPLES);
    for (size_t i = 0; i < example_count; i++)
        examples[i] = shell("cat %zu.scene", i + 1).out;
}

static void write_the_files_that_examples_name(void) {
    write_text("first.scene", examples[0]);
    write_text("teapot.obj", "v -1 0 0\nv 1 0 0\nv 0 1 0\nv 1 2 0\nv -1 2 0\no pot\nf 1 2 3\no lid\nf 3 4 5\n");
    write_text("poster.png", "P6 2 1 255 ~!!!~!");
    write_text("room.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x7F\x60\x40\x80\x40\x60\x7F\x80");
    tiny_font_write("letters.ttf");
}

static bool can_be_read(const char *text) {
#ifdef HAVE_STB
    return text;
#else
    return !strstr(text, ".ttf") && !strstr(text, ".png");
#endif
}

typedef struct Levels {
    double darkest, brightest;
} Levels;

static Levels read_levels(void) {
    enum { NUMBERS = 48 * 32 * 3 };
    const FileData picture = read_all("out.pfm");
    float numbers[NUMBERS];
    memcpy(numbers, picture.bytes + picture.size - sizeof numbers, sizeof numbers);
    Levels levels = {HUGE_VAL, 0};
    for (size_t i = 0; i < NUMBERS; i++)
        levels = (Levels){fmin(levels.darkest, numbers[i]), fmax(levels.brightest, numbers[i])};
    return levels;
}

/* Something has to be seen, and be lit. */
TEST(every_example_renders) {
    read_examples();
    write_the_files_that_examples_name();
    for (size_t i = 0; i < example_count; i++) {
        if (!can_be_read(examples[i]))
            continue;
        const Outcome drawn = shell("raytty render %zu.scene --light direct --pixels 48x32 -o out.pfm", i + 1);
        CHECK(drawn.status == 0 && !*drawn.err, "%s\n%s", examples[i], drawn.err);
        const Levels levels = read_levels();
        CHECK(levels.brightest > levels.darkest + 0.15, "this shows nothing:\n%s", examples[i]);
    }
}

static Levels levels_of(const char *text) {
    write_text("a.scene", text);
    assert_int_equal(shell("raytty render a.scene --light direct --pixels 48x32 -o out.pfm").status, 0);
    return read_levels();
}

TEST(only_a_scene_with_no_light_and_no_sky_gets_the_studios_at_any_scale) {
    const double lit = levels_of("sphere { center 0 1 0 }").brightest;
    assert_near(lit, 1, 0.5);
    assert_near(levels_of("camera { position 0 -1000 -7000 look_at 0 -2000 0 } sphere { center 0 -2000 0 radius 1000 }")
                    .brightest,
                lit, 0.15);
    assert_near(levels_of("material unused { emit 1 } sphere { center 0 1 0 }").brightest, lit, 0);
    assert_near(levels_of("sky { } sphere { }").brightest, 0, 0);
    assert_near(levels_of("light sun { color 0 } sphere { }").brightest, 0, 0);
    assert_near(levels_of("material dim { color 0 emit 0.01 } sphere { material dim }").darkest, 0, 0);
}

/* A point's blur is as wide as the aperture, times its distance from the plane of focus over its own distance. */
TEST(a_lens_spreads_only_what_is_out_of_focus) {
#define DOT(lens)                                                                                                      \
    "camera { position 0 0 4 look_at 0 0 0 fov 20 " lens                                                               \
    " } sky { } material m { color 0 emit 1 } sphere { radius 0.1 material m }"
    assert_near(levels_of(DOT("aperture 0.8")).brightest, 1, 0.01);
    assert_near(levels_of(DOT("aperture 0.8 focus 8")).brightest, 0.25, 0.1);
}

static bool text_has_word(const char *text, const char *word) {
    Lexer lexer = lexer_start("", text);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_WORD && span_is(token.text, word))
            return true;
        lexer_next_color(&lexer, &token);
    }
    return false;
}

static bool page_describes(const char *page, const char *word) {
    char tag[2][40];
    snprintf(tag[0], sizeof tag[0], "Ic %s ", word);
    snprintf(tag[1], sizeof tag[1], "Ic %s\n", word);
    return strstr(page, tag[0]) || strstr(page, tag[1]);
}

TEST(every_word_is_described_and_has_an_example) {
    const char *page = read_all(RAYTTY_ROOT "/man/raytty-scene.5").bytes;
    const char *optics_page = read_all(RAYTTY_ROOT "/man/raytty-optics.7").bytes;
    read_examples();
    for (WordId id = WORD_NONE + 1; id < WORD_COUNT; id++) {
        const char *word = WORDS[id].name;
        bool is_used = false;
        for (size_t i = 0; i < example_count; i++)
            is_used |= text_has_word(examples[i], word);
        CHECK(is_used || (!page_describes(page, word) && page_describes(optics_page, word)), "'%s' has no example",
              word);
        CHECK(!is_used || page_describes(page, word), "'%s' is not described", word);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_renders),
        cmocka_unit_test(only_a_scene_with_no_light_and_no_sky_gets_the_studios_at_any_scale),
        cmocka_unit_test(a_lens_spreads_only_what_is_out_of_focus),
        cmocka_unit_test(every_word_is_described_and_has_an_example),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
