/* Blobs and lathes, against the volumes of the solids that they describe. */
#include "import/import.h"
#include "scene/parse.h"
#include "support/check.h"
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

TEST(a_recipe_for_nothing_or_too_much_is_refused) {
    static const char *const CASES[][2] = {{"blob {}", "a.scene:1:6: expected a 'limb'"},
                                           {"blob { limb { carve } }", "that does not carve"},
                                           {"blob { step 1e-6 limb {} }", "more steps than the limit"},
                                           {"blob { limb {} limb { radius 2 carve } }", "as thick as its step"},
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
        cmocka_unit_test(a_recipe_for_nothing_or_too_much_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
