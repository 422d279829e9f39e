/* Shapes with an obvious top, each turned onto the axes that files use. */
#include "geometry/upright.h"
#include "support/check.h"
#include "support/loaded.h"
#include "support/obj_shapes.h"
#include "support/scratch.h"

static const Affine Y_UP = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
static const Affine Z_UP = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}, {0, 0, 0}};
static const Affine Y_DOWN = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 0}};
static const Affine Z_DOWN = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 0, 0}};
static const Affine X_UP = {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}, {0, 0, 0}};

static Vec3 guess(const ObjText *obj, Affine turn) {
    const Loaded *loaded = load_text("a.obj", obj->text);
    Object object = loaded->model.contents.objects.items[0];
    object.placement = turn;
    const Contents contents = {.groups = loaded->model.contents.groups, .objects = {&object, 1, 1}};
    SceneBounds bounds;
    assert_true(scene_bounds_measure(&loaded->scene, &contents, &bounds));
    return upright_guess(&loaded->scene, &contents, &bounds);
}

static void add_height_field(ObjText *obj, Vec3 (*point_at)(float, float)) {
    enum { SIDE = 24 };
    char line[96];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const Vec3 point = point_at((float)column / (SIDE - 1), (float)row / (SIDE - 1));
            snprintf(line, sizeof line, "v %g %g %g", point.x, point.y, point.z);
            obj_add_line(obj, line);
            snprintf(line, sizeof line, "f %d %d -1 -2", -SIDE - 2, -SIDE - 1);
            if (row > 0 && column > 0)
                obj_add_line(obj, line);
        }
}

TEST(an_animal_stands_on_its_legs) {
    static ObjText obj;
    obj_add_box(&obj, vec3(-2, 2, -0.6F), vec3(2, 3.4F, 0.6F), NO_SIDES, NO_SIDES);
    obj_add_box(&obj, vec3(1.8F, 3, -0.3F), vec3(3, 4.6F, 0.3F), NO_SIDES, NO_SIDES);
    for (int leg = 0; leg < 4; leg++) {
        const Vec3 foot = {leg & 1 ? 1.6F : -2, 0, leg & 2 ? 0.5F : -0.9F};
        obj_add_box(&obj, foot, vec3_add(foot, vec3(0.4F, 2.2F, 0.4F)), NO_SIDES, NO_SIDES);
    }
    const Affine turns[] = {Y_UP, Z_UP, Y_DOWN, Z_DOWN, X_UP};
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        CHECK(vec3_equal(guess(&obj, turns[i]), turns[i].y), "turn %zu", i);
}

TEST(a_box_or_a_picture_gives_no_reason_to_turn) {
    static ObjText box;
    static ObjText picture;
    obj_add_box(&box, vec3(0, 0, 0), vec3(3, 2, 1), NO_SIDES, NO_SIDES);
    obj_add_box(&picture, vec3(0, 0, 0), vec3(3, 2, 0), ALL_SIDES - 32, NO_SIDES);
    assert_true(vec3_equal(guess(&box, Y_UP), Y_UP.y) && vec3_equal(guess(&box, Z_UP), Y_UP.y));
    assert_true(vec3_equal(guess(&picture, Y_UP), Y_UP.y));
}

static Vec3 hills(float u, float v) {
    return vec3(u, 0.05F * sinf(9 * u) * cosf(7 * v) + 0.1F * u, v);
}

/* With deep bays, a little ground before it, and a roof that slopes away. */
static Vec3 house_front(float u, float v) {
    return vec3(2 * u, v, 0.2F * sinf(17 * u) + 0.3F * u * u + 3 * max_f(0.1F - v, 0) - max_f(v - 0.7F, 0));
}

TEST(ground_lies_flat_and_the_front_of_a_house_stands) {
    static ObjText ground;
    static ObjText front;
    add_height_field(&ground, hills);
    add_height_field(&front, house_front);
    const Affine turns[] = {Y_UP, Z_UP, Y_DOWN, Z_DOWN};
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        CHECK(vec3_equal(guess(&ground, turns[i]), vec3_abs(turns[i].y)), "ground, turn %zu", i);
        CHECK(vec3_equal(guess(&front, turns[i]), turns[i].y), "front, turn %zu", i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_animal_stands_on_its_legs),
        cmocka_unit_test(a_box_or_a_picture_gives_no_reason_to_turn),
        cmocka_unit_test(ground_lies_flat_and_the_front_of_a_house_stands),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
