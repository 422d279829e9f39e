/* Reading, editing and writing 2D scenes. */
#include "base/random.h"
#include "optics/catalogue.h"
#include "optics/transform.h"
#include "optics/workbench.h"
#include "scene/parse.h"
#include "scene/setup_text.h"
#include "support/check.h"
#include "support/scratch.h"

static Error error;

static Workbench *open_text(const char *text) {
    Workbench *workbench = workbench_open("a.scene", text, &error);
    CHECK(workbench, "%s\n%s", error.message, text);
    return workbench;
}

static char *text_of(const Setup *setup) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    setup_write(setup, stream);
    fclose(stream);
    return text;
}

static void assert_same(const Setup *a, const Setup *b) {
    assert_int_equal(a->optics.count, b->optics.count);
    for (size_t i = 0; i < a->optics.count; i++) {
        const Optic *first = &a->optics.items[i];
        const Optic *second = &b->optics.items[i];
        assert_int_equal(first->kind, second->kind);
        assert_int_equal(first->point_count, second->point_count);
        for (const Field *field = OPTIC_KINDS[first->kind].fields; *field; field++)
            assert_true(!optic_uses(first, *field) || first->values[*field] == second->values[*field]);
        for (size_t k = 0; k < first->point_count; k++)
            assert_true(first->points[k].x == second->points[k].x && first->points[k].y == second->points[k].y);
    }
}

static void assert_reads_back(const Setup *setup) {
    char *text = text_of(setup);
    Workbench *again = open_text(text);
    assert_same(setup, &again->setup);
    workbench_free(again);
    free(text);
}

static void reshape_at_random(Editor *editor, Random *random) {
    Optic optic;
    assert_true(optic_copy(&editor->setup->optics.items[editor_target(editor)], &optic));
    const Field *fields = OPTIC_KINDS[optic.kind].fields;
    const Field field = fields[random_bits(random) % COUNT_OF(OPTIC_KINDS[0].fields)];
    const double amount = random_between(random, -1, 1);
    const uint32_t choice = random_bits(random) % 3;
    if (field)
        optic_nudge(&optic, field, 30 * amount, 0.02, 0.001);
    else if (choice == 0)
        optic_move(&optic, random_bits(random) % (optic.point_count + 1), (Xy){amount, random_between(random, -1, 1)},
                   0.001);
    else if (choice == 1)
        optic_turn(&optic, 200 * amount, 0.001);
    else
        optic_resize(&optic, exp(amount), 0.001);
    editor_replace(editor, editor_target(editor), optic, random_bits(random) % 3, &error);
}

static void edit_at_random(Editor *editor, Random *random) {
    Optic optic;
    switch (random_bits(random) % 12) {
    case 0:
        assert_true(catalogue_make(random_bits(random) % CATALOGUE_SIZE, (Xy){1, -2}, random_between(random, 0.1F, 90),
                                   &optic, &error));
        CHECK(editor_add(editor, optic, &error), "%s", error.message);
        break;
    case 1: editor_remove(editor, &error); break;
    case 2: editor_undo(editor); break;
    case 3: editor_redo(editor); break;
    case 4:
    case 5: editor_select_next(editor, random_bits(random) % 4 ? 1 : -1); break;
    default: reshape_at_random(editor, random); break;
    }
}

TEST(any_edits_read_back_and_can_be_undone_and_redone) {
    const char *original = read_all(RAYTTY_ROOT "/tests/optics/format-1.scene").bytes;
    for (uint32_t seed = 0; seed < 25; seed++) {
        Random random = {seed, 0};
        Workbench *untouched = open_text(original);
        Workbench *workbench = open_text(original);
        Editor *editor = &workbench->editor;
        for (int i = 0; i < 300; i++)
            edit_at_random(editor, &random);
        while (editor_redo(editor))
            continue;
        assert_true(workbench_refresh(workbench));
        assert_reads_back(&workbench->setup);
        char *edited = text_of(&workbench->setup);
        assert_false(editor_is_saved(editor));
        while (editor_undo(editor))
            continue;
        assert_true(editor_is_saved(editor));
        assert_same(&workbench->setup, &untouched->setup);
        while (editor_redo(editor))
            continue;
        char *redone = text_of(&workbench->setup);
        assert_string_equal(redone, edited);
        free(edited);
        free(redone);
        workbench_free(workbench);
        workbench_free(untouched);
    }
}

TEST(a_scene_of_format_1_still_reads) {
    Workbench *workbench = open_text(read_all(RAYTTY_ROOT "/tests/optics/format-1.scene").bytes);
    const Optic *optics = workbench->setup.optics.items;
    assert_int_equal(workbench->setup.optics.count, 17);
    assert_true(optics[0].values[FIELD_BOUNCES] == 12 && optics[4].values[FIELD_WAVELENGTH] == 450);
    assert_true(optics[2].values[FIELD_SPECTRUM] == SPECTRUM_NEON && optics[8].values[FIELD_IOR] == 1.333F);
    assert_true(optics[12].values[FIELD_BACK] == -3 && optics[15].values[FIELD_BACK] == 0);
    workbench_free(workbench);
}

TEST(saving_keeps_comments_and_what_was_not_edited) {
    Workbench *workbench = open_text(
        "# title\r\nOPTICS{width 4.0}  # the view\r\n\r\n# above\r\ncircle { # within\r\n radius 2 } # beside\r\n# end");
    Optic circle = workbench->setup.optics.items[1];
    optic_move(&circle, 0, (Xy){0.1, 0}, 0.001);
    assert_true(editor_replace(&workbench->editor, 1, circle, 0, &error));
    char *text = text_of(&workbench->setup);
    assert_string_equal(
        text,
        "# title\nOPTICS{width 4.0}  # the view\n\n# above\n# within\ncircle { center 0.1 0  radius 2  ior 1.5 } # beside\n# end");
    free(text);
    workbench_free(workbench);
}

TEST(a_click_finds_a_thin_line_and_a_lamp_inside_a_lens) {
    Workbench *workbench = open_text(
        "optics {} lens { diameter 2 } emitter point { position 0 0.3 } line { from 1 -1 to 1.4 1 } circle { radius 1.9 }");
    static const struct {
        Xy place;
        size_t optic;
    } CASES[] = {{{0.01, 0.31}, 2}, {{0, -0.3}, 1}, {{1.23, 0}, 3},
                 {{0.8, 0}, 4},     {{1.93, 0}, 4}, {{2.2, 0}, NO_OPTIC}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_int_equal(
            sketch_pick(&workbench->setup, &workbench->optics, (Selection){NO_OPTIC, 0}, CASES[i].place, 0.03).optic,
            CASES[i].optic);
    workbench_free(workbench);
}

TEST(what_cannot_be_is_refused_with_its_line) {
    static const char *const CASES[][2] = {{"polygon { point 0 0 point 1 1 point 1 0 point 0 1 }", "crosses itself"},
                                           {"polygon { point 0 0 point 2 0 point 1 0 point 1 1 }", "crosses itself"},
                                           {"polygon { point 0 0 point 1 1 point 2 2 }", "in a line"},
                                           {"polygon { point 0 0 point 1 1 point 0 0 }", "at least three"},
                                           {"line { from 1 1 to 1 1 }", "both at 1 1"},
                                           {"lens { diameter 2 front 0.9 }", "impossible lens"},
                                           {"lens { front 0.6 back 0.6 thickness 0.1 }", "faces cross"},
                                           {"sphere { radius 1 }", "3D word"},
                                           {"circle { center 0 0 0 }", "two numbers"},
                                           {"circle { glass bk9 }", "did you mean 'bk7'"},
                                           {"emitter laser { wavelength 500 temperature 900 }", "only one of"},
                                           {"emitter laser { wavelength 0.5 }", "from 380 to 780"},
                                           {"optics {}", "has one already"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char text[128];
        snprintf(text, sizeof text, "optics {}\n%s", CASES[i][0]);
        assert_true(setup_is_meant(text));
        assert_null(workbench_open("a.scene", text, &error));
        assert_contains(error.message, "a.scene:2:");
        assert_contains(error.message, CASES[i][1]);
    }
    Scene scene;
    assert_false(setup_is_meant("material optics {} # optics {}"));
    assert_false(scene_parse("a.scene", "prism {}", &scene, &error));
    assert_contains(error.message, "needs an 'optics' block");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_edits_read_back_and_can_be_undone_and_redone),
        cmocka_unit_test(a_scene_of_format_1_still_reads),
        cmocka_unit_test(saving_keeps_comments_and_what_was_not_edited),
        cmocka_unit_test(a_click_finds_a_thin_line_and_a_lamp_inside_a_lens),
        cmocka_unit_test(what_cannot_be_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
