/* A model's clips and cameras, and its first view, through the real program. Each picture has a twin that says the
 * same thing without animation. */
#include "support/check.h"
#include "support/gltf_writer.h"
#include "support/pty.h"
#include "support/scratch.h"

enum { SIDE = 48, VALUES = 3 * SIDE * SIDE };

static void render(const char *arguments, float values_out[VALUES]) {
    const Outcome outcome = shell("raytty render --pixels %dx%d --sampler full -o a.pfm %s", SIDE, SIDE, arguments);
    CHECK(outcome.status == 0, "%s", outcome.err);
    const FileData file = read_all("a.pfm");
    memcpy(values_out, file.bytes + file.size - sizeof(float[VALUES]), sizeof(float[VALUES]));
}

/* The share of values that differ visibly. */
static double difference(const char *first, const char *second) {
    static float values[2][VALUES];
    render(first, values[0]);
    render(second, values[1]);
    int changed = 0;
    for (int i = 0; i < VALUES; i++)
        changed += fabsf(values[0][i] - values[1][i]) > 0.03F;
    return (double)changed / VALUES;
}

/* A red strip of 40 triangles. Its top hangs on a joint, which "lean" moves by 2 along X in 2 s, and "flip" back. With
 * a `shear` it has that pose of its own. The first camera faces it, and the second rides on the joint. */
static void write_strip(const char *path, float shear) {
    enum { VERTICES = 42 };
    float positions[VERTICES][3];
    float weights[VERTICES][4];
    uint8_t joints[VERTICES][4];
    for (int i = 0; i < VERTICES; i++) {
        const float height = (float)(i >> 1) / 20;
        memcpy(positions[i], (float[]){(float)(i & 1) + shear * height, 2 * height, shear * height},
               sizeof positions[i]);
        memcpy(weights[i], (float[]){1 - height, height, 0, 0}, sizeof weights[i]);
        memcpy(joints[i], (uint8_t[]){0, 1, 0, 0}, sizeof joints[i]);
    }
    gltf_start();
    gltf_array(GLTF_FLOAT, "VEC3", positions, sizeof positions, "");
    gltf_array(GLTF_UBYTE, "VEC4", joints, sizeof joints, "");
    gltf_array(GLTF_FLOAT, "VEC4", weights, sizeof weights, "");
    GLTF_FLOATS("SCALAR", 0, 2);
    GLTF_FLOATS("VEC3", 0, 0, 0, 2, 0, 2);
    GLTF_FLOATS("VEC3", 0, 0, 0, -2, 0, -2);
    gltf_write_glb(
        path,
        GLTF_MESH(
            ",'JOINTS_0':1,'WEIGHTS_0':2",
            ",'mode':5,'material':0") ",'materials':[{'pbrMetallicRoughness':"
                                      "{'baseColorFactor':[1,0,0,1],'metallicFactor':0}}],'skins':[{'joints':[0,1]}],'nodes':[{'mesh':0,'skin':0},"
                                      "{'children':[3]},{'camera':0,'name':'plan','translation':[0.5,1,5]},{'camera':1,'translation':[0,1,5]}],"
                                      "'cameras':[{'type':'orthographic','orthographic':{'ymag':2}},{'type':'perspective','perspective':{'yfov':1}}],"
                                      "'animations':[{'name':'lean','samplers':[{'input':3,'output':4}],'channels':[{'sampler':0,'target':{'node':1,"
                                      "'path':'translation'}}]},{'name':'flip','samplers':[{'input':3,'output':5}],'channels':[{'sampler':0,'target':"
                                      "{'node':1,'path':'translation'}}]}]");
}

static double red_share(const char *arguments) {
    static float values[VALUES];
    render(arguments, values);
    int count = 0;
    for (int i = 0; i < VALUES; i += 3)
        count += values[i] > 0.1F && values[i] > 3 * values[i + 1];
    return (double)count / (SIDE * SIDE);
}

#define RED_MATERIAL "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1],'metallicFactor':0}}]"

#define SCENE_OF(file)                                                                                                 \
    "camera { position 0 2 6  look_at 1 1 0 } sky { color 0.2 } light sun { direction -1 -1 -2  color 2 } "            \
    "plane { point 0 -0.1 0 } mesh { file \"" file "\" }"

TEST(a_skin_is_traced_and_shaded_where_its_clip_has_it) {
    NEEDS_GLTF();
    write_strip("moving.glb", 0);
    write_strip("twin.glb", 1);
    write_text("moving.scene", SCENE_OF("moving.glb"));
    write_text("twin.scene", SCENE_OF("twin.glb"));
    assert_near(difference("moving.scene --start 30", "twin.scene"), 0, 0.002);
    assert_near(difference("moving.scene --start 90 --light path", "twin.scene --light path"), 0, 0.02);
    assert_true(difference("moving.scene", "twin.scene") > 0.03);
}

TEST(a_clip_and_a_camera_are_chosen_by_name_or_number) {
    NEEDS_GLTF();
    write_strip("a.glb", 0);
    assert_contains(shell("raytty info --json a.glb").out,
                    "\"clip_names\": [\"lean\", \"flip\"], \"camera_names\": [\"plan\", \"2\"]");
    assert_near(difference("a.glb --start 30 --clip FLIP", "a.glb --start 30 --clip 2"), 0, 0);
    assert_true(difference("a.glb --start 30 --clip 2", "a.glb --start 30") > 0.02);
    assert_near(difference("a.glb --start 30 --clip none", "a.glb --clip none"), 0, 0);
    assert_near(red_share("a.glb --file-camera plan"), 1.0 * 2 / (4 * 4), 0.01);
    assert_near(difference("a.glb --file-camera 2 --start 30", "a.glb --camera 1,1,6,1,1,0,57.2958 --start 30"), 0,
                0.005);
    assert_contains(shell("raytty render a.glb --clip leen").err, "did you mean 'lean'");
    assert_contains(shell("raytty render a.glb --file-camera 3").err, "no camera '3' among its 2");
}

TEST(keys_step_through_the_clips_and_the_cameras) {
    NEEDS_GLTF();
    write_strip("a.glb", 0);
    Pty *pty = pty_start(60, 20, "exec raytty a.glb --clip flip");
    pty_await_frames(pty, 2);
    pty_type(pty, "'");
    pty_await_text(pty, "clip: all");
    pty_await_frames(pty, 2);
    const uint32_t at_rest = pty_picture_after(pty, "'", "clip: none");
    assert_int_not_equal(pty_picture_after(pty, "9", "camera: plan"), at_rest);
    pty_type(pty, "9");
    assert_int_equal(pty_picture_after(pty, "9", "camera: the studio's"), at_rest);
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_close(pty);
}

#define BOX_FACES "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"

static void write_box(double width, double height, double depth) {
    FILE *file = fopen("box.obj", "w");
    for (int corner = 0; corner < 8; corner++)
        fprintf(file, "v %g %g %g 1 0 0\n", corner & 4 ? width : 0, corner & 2 ? height : 0, corner & 1 ? depth : 0);
    fputs(BOX_FACES, file);
    fclose(file);
}

TEST(the_first_view_cuts_nothing_off_in_a_picture_of_any_shape) {
    static const double BOXES[][3] = {{1, 1, 1}, {10, 1, 1}, {1, 10, 1}, {10, 0.1, 10}, {10, 8, 0.1}};
    static const int SIZES[][2] = {{96, 24}, {48, 48}, {24, 96}};
    static float values[VALUES];
    for (size_t i = 0; i < COUNT_OF(BOXES) * COUNT_OF(SIZES); i++) {
        const double *box = BOXES[i / COUNT_OF(SIZES)];
        const int *size = SIZES[i % COUNT_OF(SIZES)];
        char arguments[64];
        write_box(box[0], box[1], box[2]);
        snprintf(arguments, sizeof arguments, "box.obj --pixels %dx%d", size[0], size[1]);
        render(arguments, values);
        int red_count = 0;
        for (int k = 0; k < SIDE * SIDE; k++) {
            const bool is_red = values[3 * k] > 3 * values[3 * k + 1];
            const bool is_on_edge = (k + 1) % size[0] < 2 || (k / size[0] + 1) % size[1] < 2;
            CHECK(!(is_red && is_on_edge), "box %zu touches the edge of %dx%d", i / COUNT_OF(SIZES), size[0], size[1]);
            red_count += is_red;
        }
        assert_true(red_count > 10);
    }
}

TEST(a_closed_box_with_a_light_inside_is_seen_from_outside) {
    NEEDS_GLTF();
    GLTF_FLOATS("VEC3", -1, -1, -1, -1, -1, 1, -1, 1, -1, -1, 1, 1, 1, -1, -1, 1, -1, 1, 1, 1, -1, 1, 1, 1);
    GLTF_WHOLES(uint8_t, GLTF_UBYTE, "SCALAR", "", 3, 7, 1, 5, 4, 7, 6, 3, 2, 1, 0, 4, 2, 6);
    gltf_write(GLTF_MESH(
        "",
        ",'mode':5,'indices':1,'material':0") ",'materials':[{'doubleSided':true,'pbrMetallicRoughness':"
                                              "{'baseColorFactor':[1,0,0,1]},'extensions':{'KHR_materials_unlit':{}}}],'extensions':{'KHR_lights_punctual':"
                                              "{'lights':[{'type':'point'}]}},'nodes':[{'mesh':0,'extensions':{'KHR_lights_punctual':{'light':0}}}]");
    assert_near(red_share("a.gltf"), 0.4, 0.3);
}

/* Whether the pixel at that offset from the middle, to the right and upward, is red. */
static bool is_red_at(const float values[VALUES], int right, int up) {
    const float *pixel = &values[3 * ((SIDE / 2 + up) * SIDE + SIDE / 2 + right)];
    return pixel[0] > 0.1F && pixel[0] > 3 * pixel[1];
}

TEST(a_files_camera_keeps_its_roll) {
    static float values[VALUES];
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    /* The camera's top points to -X, so it sees +X downward and +Y to the right. */
    gltf_write(GLTF_MESH(
        "",
        ",'material':0") "," RED_MATERIAL ",'cameras':[{'type':'orthographic','orthographic':{'ymag':1}}],"
                         "'nodes':[{'mesh':0},{'camera':0,'translation':[0,0,5],'rotation':[0,0,0.70710678,0.70710678]}]");
    render("a.gltf --file-camera 1", values);
    for (int quadrant = 0; quadrant < 4; quadrant++)
        assert_int_equal(is_red_at(values, quadrant & 1 ? 6 : -6, quadrant & 2 ? 6 : -6), quadrant == 1);
}

TEST(a_standard_view_holds_every_pose_of_a_clip) {
    static float values[VALUES];
    NEEDS_GLTF();
    write_strip("a.glb", 0);
    render("a.glb --view front --start 59", values);
    for (int up = -SIDE / 2; up < SIDE / 2; up++)
        assert_false(is_red_at(values, SIDE / 2 - 1, up) || is_red_at(values, up, SIDE / 2 - 1));
    assert_true(red_share("a.glb --view front --start 59") > 0.05);
}

TEST(a_flat_survey_fills_its_first_view) {
    static float values[VALUES];
    FILE *file = fopen("field.xyz", "w");
    for (int i = 0; i < 60 * 30; i++)
        fprintf(file, "%d %d %d 255 0 0\n", 500000 + i % 60, 4000000 + i / 60, i % 2);
    fclose(file);
    render("field.xyz", values);
    int widest = 0;
    for (int up = -SIDE / 2; up < SIDE / 2; up++) {
        int width = 0;
        for (int right = -SIDE / 2; right < SIDE / 2; right++)
            width += is_red_at(values, right, up);
        widest = width > widest ? width : widest;
    }
    assert_in_range(widest, SIDE * 85 / 100, SIDE - 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skin_is_traced_and_shaded_where_its_clip_has_it),
        cmocka_unit_test(a_clip_and_a_camera_are_chosen_by_name_or_number),
        cmocka_unit_test(keys_step_through_the_clips_and_the_cameras),
        cmocka_unit_test(the_first_view_cuts_nothing_off_in_a_picture_of_any_shape),
        cmocka_unit_test(a_closed_box_with_a_light_inside_is_seen_from_outside),
        cmocka_unit_test(a_files_camera_keeps_its_roll),
        cmocka_unit_test(a_standard_view_holds_every_pose_of_a_clip),
        cmocka_unit_test(a_flat_survey_fills_its_first_view),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
