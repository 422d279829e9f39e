#include "import/import.h"
#include "support/check.h"
#include "support/scratch.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static Mesh mesh_of(const char *text) {
    write_text("Model.OBJ", text);
    Mesh mesh;
    Error error;
    CHECK(import_mesh("Model.OBJ", NULL, &mesh, &error), "%s", error.message);
    return mesh;
}

static float area_of(const Mesh *mesh) {
    float area = 0;
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        const uint32_t *v = mesh->triangles.items[i].vertex;
        const Vec3 *p = mesh->positions.items;
        area += vec3_length(vec3_cross(vec3_sub(p[v[1]], p[v[0]]), vec3_sub(p[v[2]], p[v[0]]))) / 2;
    }
    return area;
}

TEST(a_square_reads_the_same_however_it_is_written) {
    static const char *const FORMS[] = {
        SQUARE "f 1 2 3 4",
        SQUARE "f -4 -3 -2 -1 # back from the last\n",
        SQUARE "vt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3//1 4/1\n",
        SQUARE "vn nan nan nan\ng a b\nusemtl x\ns 1\nl 1 2\nf 1/1/1 2/2/1 3/3/1 4/4/1\n",
        "\xEF\xBB\xBFv 0 0 0\r\n\r\n  V\t1.0  0 0 1\r\nv 1e0, +1, 0\r\nv 0 1 \\\r\n 0\r\nF 1 2 \\\r\n3 4 \r\n",
        "v 0 0 0\rv 1 0 0\rv 1 1 0\rv 0 1 0\rf 1 2 3\rf 1 3 4\r",
        "v 500000.25 5400000.25 0\nv 500001.25 5400000.25 0\nv 500001.25 5400001.25 0\nv 500000.25 5400001.25 0\nf 1 2 3 4\n"};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        Mesh mesh = mesh_of(FORMS[i]);
        assert_int_equal(mesh.triangles.count, 2);
        assert_near(area_of(&mesh), 1, 1e-6);
        assert_near(mesh.bounds.max.y, 1, 0);
        assert_near(normal_unpack(mesh.normals.items[1].corner[2]).z, 1, 1e-3);
        mesh_free(&mesh);
    }
}

TEST(a_concave_polygon_covers_its_own_area_from_any_start) {
    for (int start = 0; start < 8; start++) {
        char text[256] = "v 0 0 0\nv 3 0 0\nv 3 0 3\nv 2 0 3\nv 2 0 1\nv 1 0 1\nv 1 0 3\nv 0 0 3\nf";
        for (int i = 0; i < 8; i++)
            snprintf(text + strlen(text), 4, " %d", (start + i) % 8 + 1);
        Mesh mesh = mesh_of(text);
        assert_int_equal(mesh.triangles.count, 6);
        assert_near(area_of(&mesh), 7, 1e-5);
        mesh_free(&mesh);
    }
}

TEST(gentle_folds_are_smoothed_and_creases_are_kept) {
    /* Its halves are wound different ways, and each has its own copy of the ridge. */
    Mesh roof = mesh_of("v 0 0 0\nv 0 0 1\nv -1 -0.2 0\nv 1 -0.2 0\nv -0 0 0\nv 0 0 1\nf 1 3 2\nf 5 4 6\n");
    assert_near(normal_unpack(roof.normals.items[0].corner[0]).y, 1, 2e-3);
    assert_near(normal_unpack(roof.normals.items[0].corner[1]).x, -0.2 / sqrt(1.04), 2e-3);
    Mesh corner = mesh_of("v 0 0 0\nv 0 0 1\nv -1 0 0\nv 0 -1 0\nf 1 3 2\nf 1 2 4\n");
    assert_near(normal_unpack(corner.normals.items[0].corner[0]).y, 1, 2e-3);
    assert_near(normal_unpack(corner.normals.items[1].corner[0]).x, 1, 2e-3);
    mesh_free(&roof);
    mesh_free(&corner);
}

TEST(vertex_colours_are_srgb_on_either_scale) {
    Mesh shares = mesh_of("v 0 0 0 1 0.4 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n");
    Mesh bytes = mesh_of("v 0 0 0 255 102 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n");
    assert_near(shares.colors.items[0].y, 0.1329, 1e-4);
    assert_near(bytes.colors.items[0].y, 0.1329, 1e-4);
    mesh_free(&shares);
    mesh_free(&bytes);
}

TEST(damage_is_refused_with_its_line) {
    static const char *const CASES[][2] = {{SQUARE "f 1 2 5\n", "a.obj:5: a face uses vertex 5, but there are 4"},
                                           {SQUARE "f 0 1 2\n", "a.obj:5: a face uses vertex 0"},
                                           {SQUARE "f 1 2 -99999999999999999999\n", "a.obj:5: a face uses vertex -"},
                                           {SQUARE "vn 0 0 1\nf 1//1 2//1 3//2\n", "a.obj:6: a face uses normal 2"},
                                           {SQUARE "f 1 2", "a.obj:5: expected at least 3 corners"},
                                           {SQUARE "f 1 2 3.5", "a.obj:5: expected vertex/texture/normal"},
                                           {"v 0 0\nv 1 1 1\n", "a.obj:1: expected 3 numbers, found 2"},
                                           {"v 0 nan 0\n", "a.obj:1: expected a coordinate"},
                                           {"v 0,5 1,5 2,5\n", "write decimals with a point"},
                                           {SQUARE, "a.obj: has no faces"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        write_text("a.obj", CASES[i][0]);
        Mesh mesh;
        Error error;
        assert_false(import_mesh("a.obj", NULL, &mesh, &error));
        assert_contains(error.message, CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_reads_the_same_however_it_is_written),
        cmocka_unit_test(a_concave_polygon_covers_its_own_area_from_any_start),
        cmocka_unit_test(gentle_folds_are_smoothed_and_creases_are_kept),
        cmocka_unit_test(vertex_colours_are_srgb_on_either_scale),
        cmocka_unit_test(damage_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
