/* Topology, measures and cross-sections of boxes, whose answers can be counted on one's fingers. */
#include "geometry/cross_section.h"
#include "geometry/flat_mesh.h"
#include "support/check.h"
#include "support/loaded.h"
#include "support/obj_shapes.h"
#include "support/scratch.h"

static FlatMesh flat;
static MeshCheck check;
static CrossSection section;
static ObjText obj;

static void check_contents(const Scene *scene, const Contents *contents) {
    Error error;
    flat_mesh_free(&flat);
    mesh_check_free(&check);
    cross_section_free(&section);
    assert_true(flat_mesh_build(scene, contents, FLAT_FACES, &flat, &error));
    assert_true(mesh_check_run(&flat.mesh, NULL, NULL, &check, &error));
}

static const Loaded *check_obj(void) {
    const Loaded *loaded = load_text("a.obj", obj.text);
    obj.length = 0;
    check_contents(&loaded->scene, &loaded->model.contents);
    return loaded;
}

static void add_cube(Vec3 min, float side, unsigned flipped_sides) {
    obj_add_box(&obj, min, vec3_add(min, vec3_splat(side)), NO_SIDES, flipped_sides);
}

static void assert_faults(size_t boundary, size_t nonmanifold, size_t flipped, size_t degenerate) {
    assert_int_equal(check.counts[FAULT_BOUNDARY], boundary);
    assert_int_equal(check.counts[FAULT_NONMANIFOLD], nonmanifold);
    assert_int_equal(check.counts[FAULT_FLIPPED], flipped);
    assert_int_equal(check.counts[FAULT_DEGENERATE], degenerate);
    assert_int_equal(check.is_watertight, boundary + nonmanifold == 0);
}

static double area_at(int axis, float offset) {
    assert_true(cross_section_cut(&section, &flat.mesh, &check, NULL, axis, offset));
    return section.area;
}

static bool is_capped(float x, float y, float z) {
    return cross_section_face_at(&section, vec3(x, y, z)) != NO_TRIANGLE;
}

TEST(a_box_is_sound_wherever_it_is) {
    for (int far = 0; far < 2; far++) {
        const Vec3 corner = far ? vec3(500000, 4000000, 100) : vec3(-1, -1, -1);
        obj_add_box(&obj, corner, vec3_add(corner, vec3(2, 3, 4)), NO_SIDES, NO_SIDES);
        check_obj();
        assert_faults(0, 0, 0, 0);
        assert_true(check.vertices == 8 && check.triangles == 12 && check.components == 1 && check.holes == 0);
        assert_near(check.area, 52, 1e-12);
        assert_near(check.volume, 24, 1e-12);
    }
}

TEST(each_missing_side_is_a_hole_and_the_largest_comes_first) {
    obj_add_box(&obj, vec3(0, 0, 0), vec3(1, 1, 1), 3, NO_SIDES);
    obj_add_box(&obj, vec3(2, 0, 0), vec3(5, 1, 2), TOP_SIDE, NO_SIDES);
    check_obj();
    assert_faults(12, 0, 0, 0);
    assert_true(check.holes == 3 && check.components == 2 && check.faults.count == 3);
    assert_near(check.faults.items[0].length, 10, 1e-12);
    assert_true(vec3_equal(bounds_center(check.faults.items[0].bounds), vec3(3.5F, 1, 1)));
}

TEST(boxes_that_share_an_edge_are_not_manifold) {
    add_cube(vec3(0, 0, 0), 1, NO_SIDES);
    add_cube(vec3(1, 1, 0), 1, NO_SIDES);
    check_obj();
    assert_faults(0, 1, 0, 0);
    assert_int_equal(check.components, 1);
    assert_near(area_at(2, 0.5F), 2, 1e-6);
}

TEST(flipped_faces_are_counted_and_do_not_change_the_volume) {
    for (unsigned sides = 0; sides <= ALL_SIDES; sides++) {
        add_cube(vec3(1, 2, 3), 2, sides);
        check_obj();
        assert_faults(0, 0, 2 * (size_t)__builtin_popcount(sides), 0);
        assert_near(check.volume, 8, 1e-12);
        assert_near(area_at(1, 2.5F), 4, 1e-6);
    }
}

TEST(an_inward_shell_is_a_cavity_only_inside_a_solid) {
    static const struct {
        unsigned outer, inner;
        float inner_x;
        size_t flipped;
        double volume;
    } CASES[] = {{NO_SIDES, ALL_SIDES, 1, 0, 26},
                 {ALL_SIDES, NO_SIDES, 1, 24, 26},
                 {NO_SIDES, ALL_SIDES, 5, 12, 28},
                 {NO_SIDES, ALL_SIDES, 3, 12, 28}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        add_cube(vec3(0, 0, 0), 3, CASES[i].outer);
        add_cube(vec3(CASES[i].inner_x, 1, 1), 1, CASES[i].inner);
        check_obj();
        assert_faults(0, 0, CASES[i].flipped, 0);
        assert_near(check.volume, CASES[i].volume, 1e-12);
        assert_near(area_at(2, 1.5F), CASES[i].volume - 18, 1e-6);
        assert_true(is_capped(0.5F, 1.5F, 1.5F));
        assert_int_equal(is_capped(1.5F, 1.5F, 1.5F), CASES[i].inner_x != 1);
    }
}

TEST(a_face_without_area_is_degenerate_and_opens_no_hole) {
    add_cube(vec3(0, 0, 0), 1, NO_SIDES);
    obj_add_line(&obj, "v 0 0 0\nv 1 0 0\nv 1 0 0\nf -1 -2 -3");
    check_obj();
    assert_faults(0, 0, 0, 1);
    obj_add_line(&obj, "v 0 0 0\nv 0.1 0.2 0.3\nv 0.3 0.6 0.9\nf 1 2 3");
    check_obj();
    assert_faults(3, 0, 0, 1);
}

TEST(a_mirrored_and_stretched_instance_keeps_its_outside) {
    add_cube(vec3(0, 0, 0), 1, NO_SIDES);
    const Loaded *loaded = check_obj();
    Object objects[] = {loaded->model.contents.objects.items[0], loaded->model.contents.objects.items[0]};
    objects[1].placement = affine_scaling(vec3(-2, 3, 1), vec3(-1, 0, 0));
    check_contents(&loaded->scene, &(Contents){.groups = loaded->model.contents.groups, .objects = {objects, 2, 2}});
    assert_faults(0, 0, 0, 0);
    assert_near(check.volume, 7, 1e-12);
    assert_true(flat_mesh_object_of(&flat, 11) == 0 && flat_mesh_object_of(&flat, 12) == 1);
}

TEST(overlapping_solids_are_capped_as_their_union) {
    add_cube(vec3(0, 0, 0), 2, NO_SIDES);
    add_cube(vec3(1, 0.5F, 0.5F), 2, NO_SIDES);
    check_obj();
    area_at(2, 1);
    assert_true(is_capped(0.5F, 1, 1) && is_capped(1.5F, 1, 1) && is_capped(2.5F, 1, 1));
    assert_false(is_capped(2.5F, 0.25F, 1) || is_capped(-1, 1, 1) || is_capped(1, 9, 1));
}

TEST(only_what_encloses_a_space_is_capped) {
    obj_add_box(&obj, vec3(0, 0, 0), vec3(1, 1, 1), TOP_SIDE, NO_SIDES);
    check_obj();
    assert_near(area_at(1, 0.5F), 0, 0);
    obj_add_box(&obj, vec3(0, 0, 0), vec3(1, 20, 1), TOP_SIDE, NO_SIDES); /* its hole is small beside it */
    check_obj();
    assert_near(area_at(1, 0.5F), 1, 1e-6);
    assert_near(area_at(0, 0.5F), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_is_sound_wherever_it_is),
        cmocka_unit_test(each_missing_side_is_a_hole_and_the_largest_comes_first),
        cmocka_unit_test(boxes_that_share_an_edge_are_not_manifold),
        cmocka_unit_test(flipped_faces_are_counted_and_do_not_change_the_volume),
        cmocka_unit_test(an_inward_shell_is_a_cavity_only_inside_a_solid),
        cmocka_unit_test(a_face_without_area_is_degenerate_and_opens_no_hole),
        cmocka_unit_test(a_mirrored_and_stretched_instance_keeps_its_outside),
        cmocka_unit_test(overlapping_solids_are_capped_as_their_union),
        cmocka_unit_test(only_what_encloses_a_space_is_capped),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
