/* Blobs, lathes and text, against the volumes of the solids that they describe. */
#include "import/import.h"
#include "scene/parse.h"
#include "scene/topology.h"
#include "support/check.h"
#include "support/scratch.h"
#include "support/tiny_font.h"
#include "support/view.h"

/* By the divergence theorem, which also needs the mesh to be closed and wound alike. */
static double volume_of(const char *text) {
    View view;
    view_open(&view, text, 0);
    const Mesh *mesh = &view.scene.meshes.items[0];
    double volume = 0;
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        Vec3 corners[3];
        mesh_corners(mesh, i, corners);
        volume += vec3_dot(vec3_add(corners[0], vec3(1, 2, 3)), triangle_cross(corners)) / 6;
    }
    view_close(&view);
    return volume;
}

TEST(a_blob_has_the_volume_of_its_limbs) {
    const double ball = 4 * M_PI / 3;
    assert_near(volume_of("blob { step 0.08 limb {} }"), ball, 0.02);
    assert_near(volume_of("blob { step 0.08 limb { to 1 1 1 } }"), ball + M_PI * sqrt(3), 0.04);
    assert_near(volume_of("blob { step 0.08 limb { from 2 0 0 pair blend 0 } }"), 2 * ball, 0.04);
    assert_near(volume_of("blob { step 0.05 limb {} limb { radius 0.5 carve blend 0 } }"), ball * 7 / 8, 0.02);
    assert_near(volume_of("blob { step 0.08 limb { to 0.1 0 0 radius 0.2 tip 1 } }"), ball, 0.02);
}

TEST(a_lathe_has_the_volume_of_its_profile) {
    assert_near(volume_of("lathe { sides 4 faceted ring 0 -1 ring 1 0 ring 0 1 }"), 4.0 / 3, 1e-5);
    assert_near(volume_of("lathe { sides 512 stagger ring 0 0 ring 1 0 ring 1 2 ring 0 2 }"), 2 * M_PI, 1e-3);
}

/* The pen is a polygon of 20 sides. */
TEST(text_has_the_volume_of_its_strokes_with_no_overlap_counted_twice) {
    const double stroke = 0.2;
    const double ends = M_PI * stroke * stroke / 4;
    assert_near(volume_of("text { string I height 2 depth 0.5 weight 0.2 }") / (4 * 0.5), 0.8 * stroke + ends, 1e-3);
    assert_near(volume_of("text { string \"+\" depth 1 weight 0.2 }"), 2 * (0.48 * stroke + ends) - stroke * stroke,
                2e-3);
}

TEST(a_font_file_gives_its_own_letters_and_a_cut_one_is_refused) {
#ifndef HAVE_STB
    skip();
#endif
    tiny_font_write("a.ttf");
    assert_near(volume_of("text { string HH font a.ttf height 7 depth 1 }"), 2 * (49 - 9), 0.02);
    shell("head -c 200 a.ttf >cut.ttf");
    write_text("cut.scene", "text { string H font cut.ttf }");
    assert_contains(shell("raytty info cut.scene").err, "cut.scene:1:6: cut.ttf: is not a whole");
    write_text("other.scene", "text { string X font a.ttf }");
    assert_contains(shell("raytty info other.scene").err, "a.ttf has no letter 'X'");
}

static int by_value(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Then every edge is met as often one way round as the other. */
static void assert_closed(const Mesh *mesh) {
    Arena arena = {0};
    const uint32_t *welded = topology_weld(mesh, &arena);
    const size_t count = 3 * mesh->triangles.count;
    uint64_t *edges = ARENA_ARRAY(&arena, uint64_t, 2 * count);
    for (size_t i = 0; i < count; i++) {
        const uint64_t from = welded[mesh->triangles.items[i / 3].vertex[i % 3]];
        const uint64_t to = welded[mesh->triangles.items[i / 3].vertex[(i + 1) % 3]];
        edges[i] = from << 32 | to;
        edges[count + i] = to << 32 | from;
    }
    qsort(edges, count, sizeof *edges, by_value);
    qsort(edges + count, count, sizeof *edges, by_value);
    assert_true(memcmp(edges, edges + count, count * sizeof *edges) == 0);
    arena_free(&arena);
}

TEST(every_ascii_letter_is_a_closed_solid) {
    for (int code = '!'; code <= '~'; code++) {
        char text[80];
        snprintf(text, sizeof text, "text { string \"%s\" weight %g }",
                 code == '"' ? "\xE2\x80\x9D" : (char[]){(char)code, 0}, (double[]){0.17, 0.25, 0.05}[code % 3]);
        View view;
        view_open(&view, text, 0);
        const Mesh *mesh = &view.scene.meshes.items[0];
        assert_closed(mesh);
        if (strchr("BDEFHILMNOTUZ", code))
            assert_near(bounds_size(mesh->bounds).y, 1, 0.01);
        view_close(&view);
    }
}

TEST(generated_geometry_is_refused_past_its_limits_before_it_is_made) {
    static char text[1 << 16];
    size_t length = 0;
    for (int i = 0; i < 30 * 80; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%sring 1 %d %s",
                                   i % 80 ? "" : "lathe { sides 1024 ", i, i % 80 == 79 ? "}" : "");
    Scene scene;
    Error error;
    assert_false(scene_parse("a.scene", text, &scene, &error));
    assert_contains(error.message, "more triangles than the limit of 4000000");
#define FINE_BLOB "blob { step 0.008 limb {} } "
    assert_false(scene_parse("a.scene", FINE_BLOB FINE_BLOB FINE_BLOB FINE_BLOB, &scene, &error));
    assert_contains(error.message, "than the limit of 200000000");
}

TEST(a_recipe_for_nothing_or_too_much_is_refused) {
    static const char *const CASES[][2] = {{"blob {}", "a.scene:1:6: expected a 'limb'"},
                                           {"blob { limb { carve } }", "that does not carve"},
                                           {"blob { step 1e-6 limb {} }", "more steps than the limit"},
                                           {"blob { limb {} limb { radius 2 carve } }", "as thick as its step"},
                                           {"text { string \"  \" }", "nothing but blanks"},
                                           {"text { string \"caf\xC3\xA9\" }", "without '\xC3\xA9'; name a font file"},
                                           {"text { string a font \"" RAYTTY_ROOT "/LICENSE\" }", "font"},
                                           {"lathe { ring 1 0 }", "at least two"},
                                           {"lathe { ring 0 0 ring 0 1 }", "no surface"},
                                           {"lathe { sides 3.5 ring 1 0 ring 1 1 }", "a whole number"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Scene scene;
        Error error;
        assert_false(scene_parse("a.scene", CASES[i][0], &scene, &error) &&
                     import_scene_files(&scene, (ImportSettings){0}, &error));
        assert_contains(error.message, CASES[i][1]);
        scene_free(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blob_has_the_volume_of_its_limbs),
        cmocka_unit_test(a_lathe_has_the_volume_of_its_profile),
        cmocka_unit_test(text_has_the_volume_of_its_strokes_with_no_overlap_counted_twice),
        cmocka_unit_test(a_font_file_gives_its_own_letters_and_a_cut_one_is_refused),
        cmocka_unit_test(every_ascii_letter_is_a_closed_solid),
        cmocka_unit_test(generated_geometry_is_refused_past_its_limits_before_it_is_made),
        cmocka_unit_test(a_recipe_for_nothing_or_too_much_is_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
