#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "import/capture/laszip.h"
#include "import/capture/records.h"
#include "scene/scene_bounds.h"
#include "support/captures.h"
#include "support/check.h"
#include "support/loaded.h"
#include "support/scratch.h"

enum { POINTS = 1100 }; /* more than a batch, and more than a chunk */

typedef struct CaptureFormat {
    const char *path;
    Exporter *write;
    float position_error;
    bool has_colors, has_harmonics, tells_its_length;
} CaptureFormat;

static const CaptureFormat CLOUDS[] = {
    {"a.las", export_las, 6e-4F, true, false, true},
    {"a.LAS", export_las_1_4, 6e-4F, true, false, true},
    {"a.pcd", export_pcd_text, 1e-6F, true, false, false},
    {"a.pcd", export_pcd_binary, 0, true, false, true},
#ifdef HAVE_LZF
    {"a.pcd", export_pcd_compressed, 0, true, false, true},
#endif
    {"a.csv", export_csv, 1e-6F, true, false, false},
    {"a.pts", export_pts, 1e-6F, true, false, false},
    {"a.bin", export_kitti, 0, false, false, false},
    {"points3D.txt", export_colmap_text, 1e-6F, true, false, false},
    {"points3D.bin", export_colmap_binary, 1e-6F, true, false, true},
};

static const CaptureFormat SPLATS[] = {
    {"a.ply", export_splat_ply, 0, true, true, true},
    {"a.ply", export_splat_ply_text, 0, true, true, false},
    {"a.compressed.ply", export_compressed_ply, 7e-3F, true, true, true},
    {"a.splat", export_splat, 0, true, false, false},
    {"a.spz", export_spz_2, 2e-4F, true, true, true},
    {"a.spz", export_spz_3, 2e-4F, true, true, true},
#ifdef HAVE_ZSTD
    {"a.spz", export_spz_4, 2e-4F, true, true, true},
#endif
};

static Export sample_of(size_t count) {
    static Vec3 positions[POINTS];
    static Srgb8 colors[POINTS];
    Random random = {0};
    for (size_t i = 0; i < count; i++) {
        positions[i] =
            vec3(random_between(&random, -2, 2), random_between(&random, -1, 1), random_between(&random, -1, 1));
        const uint32_t bits = random_bits(&random);
        colors[i] = (Srgb8){bits, bits >> 8, bits >> 16};
    }
    return (Export){positions, colors, count, NULL, 0};
}

static double coordinate_of(const Mesh *mesh, size_t index, int axis) {
    return mesh->origin[axis] + vec3_axis(mesh->positions.items[index], axis);
}

static const Mesh *assert_round_trip(const CaptureFormat *format, int color_error) {
    const Export sample = sample_of(POINTS);
    export_to(format->path, format->write, &sample);
    const Mesh *mesh = load_file(format->path)->scene.meshes.items;
    const double offsets[2][3] = {{0}, {LAS_EAST, LAS_NORTH}};
    assert_int_equal(mesh->positions.count, POINTS);
    assert_int_equal(mesh->has_colors, format->has_colors);
    for (size_t i = 0; i < POINTS; i++)
        for (int k = 0; k < 3; k++) {
            const double offset = offsets[path_has_extension(format->path, ".las")][k];
            assert_near(coordinate_of(mesh, i, k), offset + vec3_axis(sample.positions[i], k), format->position_error);
            if (format->has_colors)
                assert_near(((const uint8_t *)&mesh->colors.items[i])[k], ((const uint8_t *)&sample.colors[i])[k],
                            color_error);
        }
    return mesh;
}

static const float *field_named(const Mesh *mesh, const char *name) {
    for (size_t i = 0; i < mesh->fields.count; i++)
        if (strcmp(mesh->fields.items[i].name, name) == 0)
            return mesh->fields.items[i].values.items;
    CHECK(false, "no field is named %s", name);
}

TEST(each_format_of_cloud_gives_back_its_points) {
    for (size_t i = 0; i < COUNT_OF(CLOUDS); i++)
        assert_false(mesh_is_splats(assert_round_trip(&CLOUDS[i], 0)));
}

TEST(each_format_of_splats_gives_back_their_shapes_and_harmonics) {
    for (const CaptureFormat *format = SPLATS; format < SPLATS + COUNT_OF(SPLATS); format++) {
        const Splats *splats = &assert_round_trip(format, 1)->splats;
        assert_int_equal(splats->degree, format->has_harmonics ? 3 : 0);
        for (size_t i = 0; i < POINTS; i++) {
            const Gaussian expected = export_shape_of(i);
            const Gaussian *read = &splats->shapes.items[i];
            float agreement = 0;
            for (int k = 0; k < 4; k++)
                agreement += read->rotation[k] * expected.rotation[k];
            assert_near(fabsf(agreement), 1, 1e-3);
            assert_near(read->opacity, expected.opacity, 0.003);
            for (int k = 0; k < 3; k++)
                assert_near(vec3_axis(read->scale, k) / vec3_axis(expected.scale, k), 1, 0.033);
            for (size_t k = 0; k < 48 && format->has_harmonics; k++)
                if (k % 16 > 0)
                    assert_near((double)splats->harmonics.items[48 * i + k] / HARMONIC_ONE,
                                export_harmonic_of(i, k / 16, k % 16), 0.017);
        }
    }
}

static void write_las(const char *path, LasExport las, size_t count) {
    FILE *file = fopen(path, "wb");
    export_las_header(file, &las, count);
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / 1000;
        export_las_point(file, &las, i, vec3((float)(i % 1000), (float)row, 0.001F * (float)(i % 7)),
                         (Srgb8){i, 9, 200});
    }
    fclose(file);
}

TEST(every_las_record_format_gives_its_fields) {
    for (int format = 0; format <= 10; format++) {
        write_las("a.las",
                  (LasExport){format < 2   ? format
                              : format < 4 ? 2
                              : format < 6 ? 3
                                           : 4,
                              format, format % 2 ? 257 : 1, true},
                  50);
        const Loaded *read = load_file("a.las");
        const Mesh *mesh = read->scene.meshes.items;
        assert_int_equal(read->model.up, UP_Z);
        assert_int_equal(mesh->has_colors, 0x5AC >> format & 1);
        assert_near(coordinate_of(mesh, 37, 0), LAS_EAST + 37, 1e-5);
        assert_near(field_named(mesh, "intensity")[37], 7 * 37, 0);
        assert_near(field_named(mesh, "class")[37], 17, 0);
        assert_near(field_named(mesh, "height")[37], -18.5, 0);
    }
}

TEST(a_laz_file_gives_its_points_or_names_the_library) {
    const Loaded *read = try_file(RAYTTY_ROOT "/tests/import/grid.laz"); /* write_las's 50 points of format 7 */
    Error error;
    if (!laszip_library_load(&(LaszipLibrary){0}, &error)) {
        assert_contains(read->error.message, "LASzip");
        return;
    }
    assert_string_equal(read->error.message, "");
    const Mesh *mesh = read->scene.meshes.items;
    assert_near(coordinate_of(mesh, 37, 0), LAS_EAST + 37, 1e-5);
    assert_paint(mesh->colors.items[37], 37, 9, 200);
    assert_near(field_named(mesh, "class")[37], 17, 0);
    assert_near(field_named(mesh, "height")[37], -18.5, 0);
}

TEST(tables_read_the_same_however_they_were_saved) {
    static const char *const TEXTS[] = {
        "1.5 2 3 7 10 20 30\n4 5.25 6 900 40 50 60\n",
        "\xEF\xBB\xBF# scan\r\n\r\n  1.5\t2\t3\t7\t10\t20\t30\r\n4\t5.25\t6\t900\t40\t50\t60",
        "1\n1.5 2 3 7 10 20 30\n1\n4 5.25 6 900 40 50 60\n",
        "1.5, 2, 3, 10, 20, 30, 7,\r4, 5.25, 6, 40, 50, 60, 900,\r",
        "1,5 2 3 7 10 20 30\n4 5,25 6 900 40 50 60\n",
        "sep=;\nZ;Y;X;Intensity;R;G;B\n3;2;1,5;7;10;20;30\n6;5,25;4;900;40;50;60\n;;;;;;\n",
        ("\"id\",\"name\",\"Easting (m)\",\"Northing (m)\",\"Elevation\",\"red\",\"green\",\"blue\",\"i\"\n"
         "1,\"a, b\",\"1,5\",2,3,10,20,30,7\n2,,4,\"5.25\",6,40,50,60,900\n"),
        "//X Y Z Rf Gf Bf scalar_Intensity\n2\n1.5 2 3 .039 .078 .118 7\n4 5.25 6 .157 .196 .235 9e2 # the end\n",
        "X [m] Y [m] Z [m] intensity rgb\n1.5 2 3 7 660510\n+4 5.25 6 900 2634300\n",
        "P1 1.5 2 3 7 10 20 30 0 0 1\nP2 4 5.25 6 900 40 50 60 0.6 0.8 0\n",
        "x,y,z,i,r,g,b,note\n1.5,2,3,7,10,20,30,oak; old | tall\n4,5.25,6,900,40,50,60,ash\n",
        "1.5 2 3 7 10 20 30 oak,old\n4 5.25 6 900 40 50 60 ash\n",
        "name\tx\ty\tz\ti\tr\tg\tb\nold oak, tall\t1.5\t2\t3\t7\t10\t20\t30\n\t4\t5.25\t6\t900\t40\t50\t60\n",
    };
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        const Mesh *mesh = load_text("a.xyz", TEXTS[i])->scene.meshes.items;
        assert_int_equal(mesh->positions.count, 2);
        for (int k = 0; k < 6; k++)
            assert_near(coordinate_of(mesh, k / 3, k % 3), ((double[]){1.5, 2, 3, 4, 5.25, 6})[k], 1e-6);
        assert_paint(mesh->colors.items[1], 40, 50, 60);
        assert_near(field_named(mesh, "intensity")[1], 900, 0);
    }
}

TEST(longitudes_and_latitudes_keep_their_numbers_and_are_shown_in_metres) {
    const Loaded *read = load_text("a.csv", "lon,lat,alt\n10.0000001,60,5\n10.002,60.001,45\n10.001,60.0005,9\n");
    SceneBounds bounds;
    assert_true(scene_bounds_measure(&read->scene, &read->model.contents, &bounds));
    assert_near(bounds.origin[0] + bounds.whole.min.x, 10.0000001, 1e-8);
    const Vec3 size = bounds_size(read->scene.meshes.items->bounds);
    assert_near(size.x, 111.3, 0.5); /* at 60 degrees, a degree of longitude is half of one of latitude */
    assert_near(size.y, 111.3, 0.5);
}

TEST(a_ply_keeps_its_other_numbers_and_a_pcd_drops_its_gaps) {
    const Mesh *mesh =
        load_text(
            "a.ply",
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float quality\n"
            "property float z\nproperty uchar label\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
            "0 0 .5 0 1\n1 0 .25 0 2\n0 1 1 0 3\n3 0 1 2\n")
            ->scene.meshes.items;
    assert_near(field_named(mesh, "quality")[1], 0.25, 0);
    assert_true(mesh->fields.items[1].is_category);
    const Loaded *read = load_text(
        "a.pcd", "FIELDS x y z label\nWIDTH 2\nHEIGHT 2\nDATA ascii\n0 0 1 5\nnan nan nan 6\n0 .1 1 7\n.1 0 1 8\n");
    assert_int_equal(read->scene.meshes.items->positions.count, 3);
    assert_near(field_named(read->scene.meshes.items, "label")[1], 7, 0);
    assert_int_equal(read->scene.warning_count, 0);
    assert_int_equal(read->model.up, UP_MINUS_Y);
}

/* The camera is turned a quarter about Y, so its centre, -R^T t, is at (3, 0, 0). */
TEST(colmap_cameras_are_drawn_where_they_stood_and_do_not_count_in_the_bounds) {
    mkdir("scan", 0777);
    mkdir("scan/sparse", 0777);
    write_text("scan/sparse/points3D.txt", "1 0 0 0 9 9 9 0.1\n2 0.5 1 0.25 99 9 9 0.1 1 0\n");
    write_text("scan/sparse/cameras.txt", "1 PINHOLE 640 480 500 500 320 240\n");
    write_text("scan/sparse/images.txt", "# images\n1 0.70710678 0 0.70710678 0 0 0 3 1 a b.jpg\n\n");
    const Loaded *read = load_file("scan");
    assert_int_equal(read->model.up, UP_MINUS_Y);
    const Mesh *cameras = &read->scene.meshes.items[1];
    assert_near(cameras->origin[0] + cameras->bounds.max.x, 3, 0.03);
    assert_true(cameras->origin[0] + cameras->bounds.min.x < 2.9);
    SceneBounds bounds;
    assert_true(scene_bounds_measure(&read->scene, &read->model.contents, &bounds));
    assert_near(bounds.origin[0] + bounds.whole.max.x, 0.5, 1e-6);
}

static void assert_cuts_are_safe(const CaptureFormat *format) {
    const Export sample = sample_of(3);
    export_to(format->path, format->write, &sample);
    for (size_t length = read_all(format->path).size; length-- > 0; length -= length > 600 ? 6 : 0) {
        assert_int_equal(truncate(format->path, (off_t)length), 0);
        const char *message = try_file(format->path)->error.message;
        if (*message || format->tells_its_length)
            assert_contains(message, format->path);
    }
}

TEST(a_file_cut_at_any_length_is_refused_by_name) {
    for (size_t i = 0; i < COUNT_OF(CLOUDS); i++)
        assert_cuts_are_safe(&CLOUDS[i]);
    for (size_t i = 0; i < COUNT_OF(SPLATS); i++)
        assert_cuts_are_safe(&SPLATS[i]);
}

TEST(damage_is_refused_with_its_cause) {
    static const char *const TABLES[][2] = {{"1 2 3\n4 5\n", ":2: expected 3 numbers, found 2"},
                                            {"x,y,z\n1,2,3\n4,five,6\n", ":3: expected a number, found 'five'"},
                                            {"x,y,z\none,2,3\n4,5,6\n", ":2: expected a number, found 'one'"},
                                            {"x;y;z\n1;2;3\n#N/A;5;6\n", ":3: expected a number, found '#N/A'"},
                                            {"3\n1 2 3\n4 5 6\n", "counts 3 points and holds 2"},
                                            {"name,age\nAda,36\n", "at least three numbers"}};
    static const char *const CLOUD_FILES[][2] = {{"FIELDS x y\nPOINTS 1\nDATA ascii\n1 2\n", "x, y and z"},
                                                 {"FIELDS x y z\nPOINTS 4000000000\nDATA binary\n", "limit"},
                                                 {"FIELDS x y z\nPOINTS 100000000\nDATA binary\n", "cut short"},
                                                 {"FIELDS x y z\nSIZE 4 4 3\nDATA binary\n", "'z'"}};
    assert_each_refused("a.pts", TABLES, COUNT_OF(TABLES));
    assert_each_refused("a.pcd", CLOUD_FILES, COUNT_OF(CLOUD_FILES));
    assert_each_refused("a.bin", (const char *const[][2]){{"these are weights, and not scans", "not a KITTI scan"}}, 1);
}

static const Mesh *read_with(const char *path, ReadOptions options, Scene *scene, Model *model) {
    Error error;
    CHECK(import_model(path, scene, (ImportSettings){.read = options}, model, &error), "%s", error.message);
    return &scene->meshes.items[scene->meshes.count - 1];
}

TEST(a_large_cloud_has_an_even_preview_and_keeps_each_points_values_when_sorted) {
    enum { COUNT = PREVIEW_FROM + 1000 };
    write_las("large.las", (LasExport){2, 2, 257, false}, COUNT);
    Scene scene = {0};
    Model models[2];
    const Mesh *preview = read_with("large.las", (ReadOptions){.is_preview = true}, &scene, &models[0]);
    assert_true(models[0].hints.is_subset && preview->positions.count < COUNT / 2);
    assert_near(bounds_size(preview->bounds).y, COUNT / 1000.0, 10);
    const Mesh *whole = read_with("large.las", (ReadOptions){0}, &scene, &models[1]);
    assert_true(!models[1].hints.is_subset && whole->is_in_kd_order);
    assert_int_equal(whole->positions.count, COUNT);
    const float *classes = field_named(whole, "class");
    for (size_t i = 0; i < COUNT; i += 7) {
        const long index =
            lround(coordinate_of(whole, i, 0) - LAS_EAST + 1000 * (coordinate_of(whole, i, 1) - LAS_NORTH));
        assert_true(whole->colors.items[i].color.r == index % 256 && classes[i] == (float)(index % 20));
        assert_true(fabsf(normal_unpack(whole->point_normals.items[i]).z) > 0.99F && whole->radii.items[i] > 0.7F &&
                    whole->radii.items[i] < 2.5F);
    }
    model_free(&models[0]);
    model_free(&models[1]);
    scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_of_cloud_gives_back_its_points),
        cmocka_unit_test(each_format_of_splats_gives_back_their_shapes_and_harmonics),
        cmocka_unit_test(every_las_record_format_gives_its_fields),
        cmocka_unit_test(a_laz_file_gives_its_points_or_names_the_library),
        cmocka_unit_test(tables_read_the_same_however_they_were_saved),
        cmocka_unit_test(longitudes_and_latitudes_keep_their_numbers_and_are_shown_in_metres),
        cmocka_unit_test(a_ply_keeps_its_other_numbers_and_a_pcd_drops_its_gaps),
        cmocka_unit_test(colmap_cameras_are_drawn_where_they_stood_and_do_not_count_in_the_bounds),
        cmocka_unit_test(a_file_cut_at_any_length_is_refused_by_name),
        cmocka_unit_test(damage_is_refused_with_its_cause),
        cmocka_unit_test(a_large_cloud_has_an_even_preview_and_keeps_each_points_values_when_sorted),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
