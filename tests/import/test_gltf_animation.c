/* glTF's clips, skins and morph targets. The expected values are worked from the specification's formulas. */
#include "scene/deformer.h"
#include "scene/scene_bounds.h"
#include "support/check.h"
#include "support/gltf_writer.h"
#include "support/scratch.h"

#define CLIP(node, path, interpolation, input, output)                                                                 \
    "{'samplers':[{'input':" #input ",'output':" #output ",'interpolation':'" interpolation                            \
    "'}],'channels':[{'sampler':0,'target':{'node':" #node ",'path':'" path "'}}]}"

/* Where a vertex of an object is, in the file's space. */
static Vec3 vertex_at(const Loaded *loaded, size_t object_index, size_t vertex, ClipChoice clip, double time_s) {
    Contents contents = loaded->model.contents;
    const Object *object = &contents.objects.items[object_index];
    WorldTransform groups[8];
    contents.clip = clip;
    group_transforms(&contents, time_s, false, groups);
    const Affine map = object_transform(&loaded->scene, object, groups).map;
    Arena arena = {0};
    PosedMesh posed = {.mesh = loaded->scene.meshes.items[object->mesh]};
    if (posed.mesh.deformer) {
        assert_true(posed_mesh_init(&posed, &loaded->scene.meshes.items[object->mesh], &arena));
        posed_mesh_update(&posed, clip, time_s, NULL);
    }
    const Vec3 position = affine_point(&map, posed.mesh.positions.items[vertex]);
    arena_free(&arena);
    return position;
}

TEST(keys_step_glide_or_curve_and_the_clip_loops) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    GLTF_FLOATS("SCALAR", 1, 3);
    GLTF_FLOATS("VEC3", 2, 0, 0, 6, 0, 0);
    GLTF_FLOATS("VEC3", 9, 9, 9, 2, 0, 0, 1, 0, 0, -3, 0, 0, 6, 0, 0, 9, 9, 9);
    const Loaded *loaded =
        gltf_load(GLTF_MESH("", "") ",'nodes':[{'mesh':0,'translation':[-1,0,0]}],'animations':[" CLIP(
            0, "translation", "LINEAR", 1, 2) "," CLIP(0, "translation", "STEP", 1,
                                                       2) "," CLIP(0, "translation", "CUBICSPLINE", 1, 3) "]");
    const double t = 0.25;
    const double hermite = (2 * t * t * t - 3 * t * t + 1) * 2 + 2 * (t * t * t - 2 * t * t + t) * 1 +
                           (-2 * t * t * t + 3 * t * t) * 6 + 2 * (t * t * t - t * t) * -3;
    const double expected[] = {3, 2, hermite};
    for (ClipChoice clip = 0; clip < 3; clip++) {
        assert_near(vertex_at(loaded, 0, 0, clip, 0.5).x, 2, 1e-6);
        assert_near(vertex_at(loaded, 0, 0, clip, 1.5).x, expected[clip], 1e-5);
        assert_near(vertex_at(loaded, 0, 0, clip, 3).x, 6, 1e-6);
        assert_near(vertex_at(loaded, 0, 0, clip, 3e6 + 1.5).x, expected[clip], 1e-5);
    }
    assert_near(vertex_at(loaded, 0, 0, CLIP_NONE, 1.5).x, -1, 0);
}

TEST(rotation_takes_the_short_way_at_an_even_pace) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    GLTF_FLOATS("SCALAR", 0, 1);
    GLTF_FLOATS("VEC4", 0, 0, 0, 1, 0, 0, -0.8660254F, -0.5F); /* 120 degrees, with the other sign */
    const Loaded *loaded =
        gltf_load(GLTF_MESH("", "") ",'nodes':[{'mesh':0,'matrix':[2,0,0,0,0,2,0,0,0,0,2,0,0,0,5,1]}],"
                                    "'animations':[" CLIP(0, "rotation", "LINEAR", 1, 2) "]");
    const Vec3 tip = vertex_at(loaded, 0, 1, 0, 0.25);
    assert_near(tip.x, 2 * cos(M_PI / 6), 1e-5);
    assert_near(tip.y, 2 * sin(M_PI / 6), 1e-5);
    assert_near(tip.z, 5, 0);
}

TEST(a_clip_drives_its_own_nodes_alone_whatever_their_names) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    GLTF_FLOATS("SCALAR", 0, 2);
    GLTF_FLOATS("VEC3", 0, 0, 0, 0, 0, 8);
    const Loaded *loaded =
        gltf_load(GLTF_MESH("", "") ",'nodes':[{'mesh':0,'name':'a'},{'mesh':0,'name':'a'}],'animations':[" CLIP(
            1, "translation", "LINEAR", 1, 2) "," CLIP(0, "translation", "LINEAR", 1, 2) "]");
    for (size_t object = 0; object < 2; object++) {
        assert_near(vertex_at(loaded, object, 0, 0, 1).z, object == 1 ? 4 : 0, 0);
        assert_near(vertex_at(loaded, object, 0, 1, 1).z, object == 0 ? 4 : 0, 0);
        assert_near(vertex_at(loaded, object, 0, CLIP_ALL, 1).z, 4, 0);
    }
}

#define MORPHS ",'targets':[{'POSITION':1},{'POSITION':2}]"

TEST(each_node_weighs_the_morph_targets_in_its_own_way) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    GLTF_FLOATS("VEC3", 0, 0, 1, 0, 0, 0, 0, 0, 0);
    GLTF_FLOATS("VEC3", 0, 0, 10, 0, 0, 0, 0, 0, 0);
    GLTF_FLOATS("SCALAR", 0, 1);
    GLTF_WHOLES(uint8_t, GLTF_UBYTE, "SCALAR", GLTF_NORMALIZED, 0, 255, 255, 0);
    const Loaded *loaded =
        gltf_load("'meshes':[{'weights':[1,0.5],'primitives':[{'attributes':{'POSITION':0}" MORPHS "}]}],"
                  "'nodes':[{'mesh':0},{'mesh':0,'weights':[2,0]},{'mesh':0}],'animations':[" CLIP(2, "weights",
                                                                                                   "LINEAR", 3, 4) "]");
    assert_near(vertex_at(loaded, 0, 0, 0, 0.25).z, 6, 1e-6);
    assert_near(vertex_at(loaded, 1, 0, 0, 0.25).z, 2, 1e-6);
    assert_near(vertex_at(loaded, 2, 0, 0, 0.25).z, 0.25 + 7.5, 1e-5);
    assert_near(vertex_at(loaded, 2, 0, CLIP_NONE, 0.25).z, 6, 1e-6);
    assert_near(loaded->faces.items[1].normals[0].z, 1.0 / 3, 2e-3); /* flat, on the face as it is morphed */
}

/* The second vertex hangs on both joints, through two sets of weights. */
static void write_skinned_triangle(void) {
    GLTF_TRIANGLE();
    GLTF_WHOLES(uint8_t, GLTF_UBYTE, "VEC4", "", 0, 99, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
    GLTF_FLOATS("VEC4", 1, 0, 0, 0, 0.5F, 0, 0, 0, 1, 0, 0, 0);
    GLTF_WHOLES(uint16_t, GLTF_USHORT, "VEC4", "", 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0);
    GLTF_FLOATS("VEC4", 0, 0, 0, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0);
    GLTF_FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -3, 0,
                1);
    GLTF_FLOATS("SCALAR", 0, 1);
    GLTF_FLOATS("VEC3", 0, 3, 0, 0, 3, 4);
}

#define SKINNED GLTF_MESH(",'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':3,'WEIGHTS_1':4", "")
#define SKELETON                                                                                                       \
    "'nodes':[{'mesh':0,'skin':0,'translation':[50,0,0]},{'children':[2],'scale':[2,2,2]},{'translation':[0,3,0]}]"

TEST(a_skin_follows_its_joints_and_not_its_node) {
    NEEDS_GLTF();
    write_skinned_triangle();
    const Loaded *loaded = gltf_load(SKINNED "," SKELETON ",'skins':[{'joints':[1,2],'inverseBindMatrices':5}],"
                                             "'animations':[" CLIP(2, "translation", "LINEAR", 6, 7) "]");
    assert_near(loaded->faces.items->corners[1][0], 2, 1e-6);
    assert_near(loaded->faces.items->corners[2][1], 2, 1e-6);
    for (size_t vertex = 0; vertex < 3; vertex++)
        assert_near(vertex_at(loaded, 0, vertex, 0, 0.5).z, 2.0 * (double)vertex, 1e-6);
}

TEST(inverse_bind_matrices_that_are_left_out_are_identities) {
    NEEDS_GLTF();
    write_skinned_triangle();
    const Loaded *loaded = gltf_load(SKINNED "," SKELETON ",'skins':[{'joints':[1,2]}]");
    assert_near(loaded->faces.items->corners[1][1], 3, 1e-6);
    assert_near(loaded->faces.items->corners[2][1], 8, 1e-6);
    assert_null(loaded->scene.meshes.items->deformer); /* nothing moves it */
}

TEST(a_mirrored_figure_keeps_its_front_faces) {
    NEEDS_GLTF();
    write_skinned_triangle();
    const Loaded *loaded = gltf_load(SKINNED ",'nodes':[{'children':[1,2],'scale':[-1,1,1]},{'mesh':0,'skin':0},{}],"
                                             "'skins':[{'joints':[0,2]}]");
    assert_near(loaded->faces.items->normals[0].z, 1, 2e-3);
}

TEST(a_clip_is_framed_whole_unless_it_travels_far) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    GLTF_FLOATS("SCALAR", 0, 1);
    GLTF_FLOATS("VEC3", 0, 0, 0, 2, 0, 0);
    GLTF_FLOATS("VEC3", 0, 0, 0, 50, 0, 0);
    GLTF_FLOATS("VEC3", 0, 0, 0, 7, 7, 7);
    const Loaded *loaded = gltf_load(
        GLTF_MESH("", "") ",'nodes':[{'mesh':0}],'animations':[" CLIP(0, "translation", "LINEAR", 1, 2) "," CLIP(
            0, "translation", "LINEAR", 1, 3) "," CLIP(0, "scale", "LINEAR", 1, 4) "]");
    static const double WIDTHS[] = {3, 1, 7};
    Contents contents = loaded->model.contents;
    for (contents.clip = 0; contents.clip < COUNT_OF(WIDTHS); contents.clip++) {
        SceneBounds bounds;
        assert_true(scene_bounds_measure_clip(&loaded->scene, &contents, 1, &bounds));
        assert_near(bounds_size(bounds.bulk).x, WIDTHS[contents.clip], 1e-5);
        assert_near(bounds.origin[0], WIDTHS[contents.clip] / 2, 1e-5);
    }
}

TEST(the_animation_of_what_is_not_a_node_is_warned_of) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    assert_warned(gltf_load(GLTF_MESH(
                      "", "") ",'animations':[{'channels':[{'sampler':0,'target':{'path':'pointer',"
                              "'extensions':{'KHR_animation_pointer':{'pointer':'/materials/0/emissiveFactor'}}}}]}]"),
                  "emissiveFactor");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_step_glide_or_curve_and_the_clip_loops),
        cmocka_unit_test(rotation_takes_the_short_way_at_an_even_pace),
        cmocka_unit_test(a_clip_drives_its_own_nodes_alone_whatever_their_names),
        cmocka_unit_test(each_node_weighs_the_morph_targets_in_its_own_way),
        cmocka_unit_test(a_skin_follows_its_joints_and_not_its_node),
        cmocka_unit_test(inverse_bind_matrices_that_are_left_out_are_identities),
        cmocka_unit_test(a_mirrored_figure_keeps_its_front_faces),
        cmocka_unit_test(a_clip_is_framed_whole_unless_it_travels_far),
        cmocka_unit_test(the_animation_of_what_is_not_a_node_is_warned_of),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
