/* What glTF's materials add, by the formulas of its specification, under each of the three ways of lighting. */
#include "support/check.h"
#include "support/scratch.h"
#include "support/view.h"

#define FROM_FRONT "camera { position 0 0 5 look_at 0 0 0 } "
#define SHEET FROM_FRONT "material m { color 1 } mesh { file \"sheet.obj\" material m } "
#define LAMP_BEHIND "material lamp { color 0 emit 1 } plane { point 0 0 -3 normal 0 0 1 material lamp } "

static const Vec2 MIDDLE = {VIEW_SIDE / 2.0F, VIEW_SIDE / 2.0F};

static View view;

/* Its middle is at u = 0.4 and v = 0.5, off the edge between its triangles, and it faces +Z. */
static Material *open_sheet(const char *text) {
    write_text("sheet.obj",
               "v -0.8 -1 0\nv 1.2 -1 0\nv 1.2 1 0\nv -0.8 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    view_open(&view, text, 0);
    return view_material(&view, "m");
}

/* One row of texels. */
static Texture image_of(const uint8_t *rgba, int width, bool holds_numbers) {
    ImageFile image = {0};
    assert_true(
        (holds_numbers ? mipmap_build_numbers : mipmap_build)(rgba, width, 1, &view.scene.arena, &image.mipmap));
    assert_true(ARRAY_PUSH(view.scene.images, image));
    return (Texture){TEXTURE_IMAGE, rgb_grey(1), 1, {1, 1, 0}, .image = (uint32_t)view.scene.images.count - 1};
}

static float directly_seen(void) {
    view_refresh(&view);
    return view_at(&view, MIDDLE.x, MIDDLE.y, 1e-3F)[1];
}

static void assert_shows(double expected) {
    assert_near(directly_seen(), expected, 0.005);
    assert_near(view_paths_at(&view, MIDDLE, 1024)[1], expected, 0.015);
    view_bake(&view, DRAFT_AT(0.01), NULL);
    assert_near(view_at(&view, MIDDLE.x, MIDDLE.y, 1e-3F)[1], expected, 0.015);
    light_store_free(view.store);
    view.shot.store = view.store = NULL;
}

/* The map leans 36.87 degrees toward greater u, and the sun stands as far that way. */
TEST(a_normal_map_tilts_the_surface_in_its_tangent_space) {
    Material *material = open_sheet(SHEET "light sun { direction -0.6 0 -0.8 }");
    Texture map = image_of((const uint8_t[]){204, 128, 230, 255}, 1, true);
    material->maps[MAP_NORMAL] = &map;
    assert_shows(1);
    map.strength = 0;
    assert_near(directly_seen(), 0.8, 0.005);
    map.strength = 1;
    Mesh *mesh = view.scene.meshes.items;
    assert_true(ARRAY_RESIZE(mesh->tangents, mesh->positions.count));
    for (size_t i = 0; i < mesh->tangents.count; i++)
        mesh->tangents.items[i] = normal_pack(vec3(-1, 0, 0));
    assert_near(directly_seen(), 0.8 * 0.8 - 0.6 * 0.6, 0.01);
    map = image_of((const uint8_t[]){128, 204, 230, 255}, 1,
                   true); /* the bitangent is then +Z cross +Y, or its opposite */
    for (size_t i = 0; i < mesh->tangents.count; i++)
        mesh->tangents.items[i] = normal_pack(vec3(0, 1, 0)) | TANGENT_MIRRORED;
    assert_near(directly_seen(), 1, 0.005);
    view_close(&view);
}

TEST(an_occlusion_map_dims_the_sky_and_not_the_sun) {
    Material *material = open_sheet(SHEET "sky { color 0.5 } light sun { direction 0 0 -1 color 0.25 }");
    Texture map = image_of((const uint8_t[]){51, 255, 255, 255}, 1, true);
    map.strength = 0.5F;
    material->maps[MAP_OCCLUSION] = &map;
    assert_shows(0.25 + 0.5 * (1 + 0.5 * (0.2 - 1)));
    view_close(&view);
}

TEST(alpha_blends_or_is_cut_off_and_vertex_alpha_multiplies_it) {
    Material *material = open_sheet(SHEET LAMP_BEHIND);
    material->color = rgb_grey(0);
    material->opacity = 0.8F;
    assert_shows(0.2);
    Mesh *mesh = view.scene.meshes.items;
    assert_true(ARRAY_RESIZE(mesh->alphas, mesh->positions.count));
    memset(mesh->alphas.items, 153, mesh->alphas.count);
    material->uses_vertex_alpha = true;
    assert_shows(1 - 0.8 * 0.6);
    material->alpha_cutoff = 0.45F;
    assert_shows(0);
    material->alpha_cutoff = 0.5F;
    assert_shows(1);
    view_close(&view);
}

TEST(a_back_face_is_culled_for_the_eye_and_still_casts_a_shadow) {
    Material *material = open_sheet(
        FROM_FRONT "material m { color 0 } light sun { direction 0 0 -1 } "
                   "material wall { color 1 emit 0.25 } quad { corner -0.1 -0.1 -3 u 0.2 0 0 v 0 0.2 0 material wall } "
                   "group { rotate 0 1 0 180 mesh { file \"sheet.obj\" material m } }");
    assert_shows(0);
    material->culls_back_faces = true;
    assert_shows(0.25);
    view_close(&view);
}

TEST(an_unlit_surface_shows_its_colour_under_any_light) {
    Material *material = open_sheet(SHEET "sky { color 3 } light sun { direction 0 0 -1 }");
    material->color = rgb_grey(0.3F);
    material->unlit = true;
    assert_shows(0.3);
    view_close(&view);
}

/* Two faces pass 0.96 each, and the first echo crosses the slab twice more. */
TEST(a_volume_absorbs_by_beers_law_unless_it_is_thin) {
    Material *material = open_sheet(FROM_FRONT LAMP_BEHIND "material m { glass 1.5 } box { material m }");
    material->volume.absorption = rgb_grey(0.5F);
    assert_shows(0.96 * 0.96 * exp(-1) * (1 + 0.04 * 0.04 * exp(-2)));
    material->volume.is_thin = true;
    const double pane = 0.96 / 1.04;
    assert_shows(pane * pane / (1 - (1 - pane) * (1 - pane)));
    view_close(&view);
}

TEST(the_specular_factor_and_colour_and_a_clear_coat_set_the_reflectance) {
    Material *material = open_sheet(SHEET "sky { color 1 }");
    const Texture half = image_of((const uint8_t[]){128, 128, 128, 128}, 1, true);
    material->color = rgb_grey(0);
    material->coat = (Coat){0.4F, 0.8F, rgb_grey(0.5F), false};
    assert_shows(0.4 * 0.8 * 0.5);
    material->maps[MAP_COAT_WEIGHT] = &half;
    assert_shows(0.08);
    material->clearcoat.weight = 1;
    assert_shows(0.04 + 0.96 * 0.08);
    material->maps[MAP_CLEARCOAT] = &half;
    assert_shows(0.02 + 0.98 * 0.08);
    view_close(&view);
}

/* The image's four texels hold 0, 0.2, 0.6 and 1, and their centres are at 1/8, 3/8, 5/8 and 7/8. */
TEST(a_map_follows_its_uv_set_transform_and_sampler) {
    Material *material = open_sheet(SHEET);
    Texture map =
        image_of((const uint8_t[]){0, 0, 0, 255, 51, 51, 51, 255, 153, 153, 153, 255, 255, 255, 255, 255}, 4, true);
    material->emit = rgb_grey(1);
    material->maps[MAP_EMIT] = &map;
    material->color = rgb_grey(0);
    assert_near(directly_seen(), 0.24, 1e-3);
    map.is_nearest = true;
    assert_near(directly_seen(), 0.2, 1e-3);
    map.offset.x = 1;
    assert_near(directly_seen(), 0.2, 1e-3);
    map.wraps[0] = WRAP_CLAMP;
    assert_near(directly_seen(), 1, 1e-3);
    map.wraps[0] = WRAP_MIRROR;
    assert_near(directly_seen(), 0.6, 1e-3);
    map.rotation = PI / 2; /* u becomes 1 - 1.75 v */
    map.frequency.y = 1.75F;
    assert_near(directly_seen(), 0, 1e-3);
    Mesh *mesh = view.scene.meshes.items;
    assert_true(ARRAY_RESIZE(mesh->second_uvs, mesh->triangles.count));
    map.uv_set = 1; /* where all are 0 */
    assert_near(directly_seen(), 1, 1e-3);
    view_close(&view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_normal_map_tilts_the_surface_in_its_tangent_space),
        cmocka_unit_test(an_occlusion_map_dims_the_sky_and_not_the_sun),
        cmocka_unit_test(alpha_blends_or_is_cut_off_and_vertex_alpha_multiplies_it),
        cmocka_unit_test(a_back_face_is_culled_for_the_eye_and_still_casts_a_shadow),
        cmocka_unit_test(an_unlit_surface_shows_its_colour_under_any_light),
        cmocka_unit_test(a_volume_absorbs_by_beers_law_unless_it_is_thin),
        cmocka_unit_test(the_specular_factor_and_colour_and_a_clear_coat_set_the_reflectance),
        cmocka_unit_test(a_map_follows_its_uv_set_transform_and_sampler),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
