/* Splats among other things, and as the program shows them. */
#include "base/color.h"
#include "base/random.h"
#include "support/check.h"
#include "support/scratch.h"
#include "support/view.h"

#define BLACK "sky { zenith 0 horizon 0 ground 0 } "
#define FROM_FRONT BLACK "camera { position 0 0 5 look_at 0 0 0 } "
#define BLOB(z) "group { translate 0 0 " #z " mesh { file \"blob.splat\" } } "

/* A record of a .splat file. */
typedef struct Record {
    Vec3 position, scale;
    uint8_t color[4], rotation[4];
} Record;

static Record ball_at(Vec3 position, float size, uint8_t opacity) {
    return (Record){position, {size, size, size}, {60, 188, 120, opacity}, {255, 128, 128, 128}};
}

static void write_records(const char *path, const Record *records, size_t count) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(records, sizeof *records, count, file) == count && fclose(file) == 0, "cannot write %s", path);
}

/* Together they hide what is behind them, and their green is a half in linear light. */
static void write_blob(void) {
    const Record records[] = {ball_at(vec3(0, 0, -0.01F), 0.3F, 255), ball_at(vec3(0, 0, 0.01F), 0.3F, 255)};
    write_records("blob.splat", records, COUNT_OF(records));
}

static float green_seen(const char *text) {
    View view;
    view_open(&view, text, 0);
    const float green = view_at(&view, VIEW_SIDE / 2.0F, VIEW_SIDE / 2.0F, 1)[1];
    view_close(&view);
    return green;
}

TEST(splats_keep_their_colour_in_any_light) {
    write_blob();
    assert_near(green_seen(FROM_FRONT BLOB(0)), 0.503, 0.005);
    assert_near(green_seen(FROM_FRONT BLOB(0) "light sun { direction 0 0 -1 color 9 }"), 0.503, 0.005);
}

TEST(splats_show_in_mirrors_and_through_glass_but_not_through_walls) {
    write_blob();
    assert_near(green_seen(FROM_FRONT BLOB(9) "material m { color 0 reflect 0.5 } plane { normal 0 0 1 material m }"),
                0.503 * 0.5, 0.005);
    assert_near(green_seen(FROM_FRONT BLOB(-4) "material m { glass 1.5 } box { min -1 -1 0 max 1 1 1 material m }"),
                0.503 * 0.96 / 1.04, 0.005);
    assert_near(green_seen(FROM_FRONT BLOB(-4) "plane { normal 0 0 1 }"), 0, 1e-4);
}

TEST(a_faint_splat_casts_a_faint_shadow) {
    const Record faint = ball_at(vec3(0, 0, 0), 0.3F, 102);
    write_records("blob.splat", &faint, 1);
    assert_near(green_seen(BLACK
                           "camera { position 0 1 5 look_at 0 0 0 } material m { color 1 } plane { material m } "
                           "light sun { direction 0 -1 0 } group { translate 0 3 0 mesh { file \"blob.splat\" } }"),
                0.6, 0.01);
}

static size_t green_pixels(const char *path) {
    const Outcome outcome = shell("raytty render %s --pixels 48x48 --background '#000000' -o a.pfm", path);
    CHECK(outcome.status == 0, "%s", outcome.err);
    const FileData file = read_all("a.pfm");
    float pixels[48 * 48][3];
    memcpy(pixels, file.bytes + file.size - sizeof pixels, sizeof pixels);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        count += fabsf(pixels[i][1] - 0.503F) < 0.02F;
    return count;
}

TEST(floaters_do_not_shrink_the_subject) {
    enum { SUBJECT = 3000, FLOATERS = 150 };
    static Record records[SUBJECT + FLOATERS];
    Random random = {0};
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        const Vec3 way = {random_between(&random, -1, 1), random_between(&random, -1, 1),
                          random_between(&random, -1, 1)};
        records[i] = ball_at(vec3_scale(way, i < SUBJECT ? 1 : 200), 0.1F, 255);
    }
    write_records("alone.splat", records, SUBJECT);
    write_records("floaters.splat", records, COUNT_OF(records));
    const size_t alone = green_pixels("alone.splat");
    assert_true(alone > 48 * 48 / 6);
    assert_near((double)green_pixels("floaters.splat") / (double)alone, 1, 0.3);
}

TEST(splats_can_be_picked_but_not_painted) {
    write_blob();
    const Outcome picked = shell("raytty info --json blob.splat --camera 0,0,5,0,0,0 --pick 0.5,0.5");
    const char *point = strstr(picked.out, "\"pick_a\": [");
    CHECK(point, "%s%s", picked.out, picked.err);
    char *at = strchr(point, '[');
    for (int axis = 0; axis < 3; axis++)
        assert_near(strtod(at + 1, &at), 0, 0.011);
    assert_contains(shell("raytty render blob.splat --color-by height").err, "keep their own colours");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splats_keep_their_colour_in_any_light),
        cmocka_unit_test(splats_show_in_mirrors_and_through_glass_but_not_through_walls),
        cmocka_unit_test(a_faint_splat_casts_a_faint_shadow),
        cmocka_unit_test(floaters_do_not_shrink_the_subject),
        cmocka_unit_test(splats_can_be_picked_but_not_painted),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
