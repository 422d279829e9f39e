/* Random meshes, written in every format and read back: whole, cut short, and damaged. */
#include "base/random.h"
#include "support/check.h"
#include "support/export.h"
#include "support/loaded.h"
#include "support/scratch.h"

enum { MOST = 40 };

typedef struct Format {
    const char *path;
    Exporter *write;
    bool has_colors, is_binary;
} Format;

static const Format FORMATS[] = {
    {"text.ply", export_ply_text, true, false},
    {"little.PLY", export_ply_little, true, true},
    {"big.Ply", export_ply_big, true, true},
    {"text.stl", export_stl_text, false, false},
    {"binary.STL", export_stl_binary, false, true},
    {"a.obj", export_obj, true, false},
    {"a.off", export_off, true, false},
#ifdef HAVE_EXPAT
    {"a.dae", export_collada, false, true},
#endif
#if defined HAVE_EXPAT && defined HAVE_ZIP
    {"a.3mf", export_3mf, false, true},
#endif
#ifdef HAVE_JANSSON
    {"a.glb", export_glb, false, true},
#endif
};

static Export random_mesh(uint32_t seed, size_t triangle_count) {
    static Vec3 positions[MOST + 2];
    static Srgb8 colors[MOST + 2];
    static Triangle triangles[MOST];
    Random random = {seed, 0};
    const float size = powf(10, random_between(&random, -4, 4));
    for (size_t i = 0; i < triangle_count + 2; i++) {
        positions[i] = vec3(random_between(&random, -size, size), random_between(&random, -size, size),
                            random_between(&random, -size, size));
        colors[i] = (Srgb8){random_bits(&random), random_bits(&random), random_bits(&random) | 2};
    }
    for (uint32_t i = 0; i < triangle_count; i++)
        triangles[i] = (Triangle){{i + 2, i + 1, random_bits(&random) % (i + 1)}};
    return (Export){positions, colors, triangle_count + 2, triangles, triangle_count};
}

static void assert_same(const Loaded *loaded, const Export *mesh, const Format *format) {
    CHECK(loaded->faces.count == mesh->triangle_count, "%s has %zu triangles", format->path, loaded->faces.count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const Face *face = &loaded->faces.items[i / 3];
        const uint32_t vertex = mesh->triangles[i / 3].vertex[i % 3];
        const Vec3 expected = mesh->positions[vertex];
        for (int axis = 0; axis < 3; axis++)
            assert_near(face->corners[i % 3][axis], vec3_axis(expected, axis), 1e-6 * vec3_length(expected));
        if (format->has_colors)
            assert_paint(face->colors[i % 3], mesh->colors[vertex].r, mesh->colors[vertex].g, mesh->colors[vertex].b);
    }
}

TEST(a_mesh_comes_back_from_every_format) {
    for (uint32_t seed = 1; seed <= 8; seed++)
        for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
            const Export mesh = random_mesh(seed, 5 * (size_t)seed);
            export_to(format->path, format->write, &mesh);
            assert_same(load_file(format->path), &mesh, format);
        }
}

TEST(text_reads_the_same_however_it_was_saved) {
    static const char *const EDITS[] = {
        "sed 's/$/\\r/'",   "tr '\\n' '\\r'", "sed '1s/^/\\xEF\\xBB\\xBF/'", "sed G", "tr a-z A-Z", "tr ' ' '\\t'",
        "sed 's/.*/  & /'", "head -c -1"};
    const Export mesh = random_mesh(9, 6);
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        for (size_t i = 0; !format->is_binary && i < COUNT_OF(EDITS); i++) {
            export_to("clean", format->write, &mesh);
            assert_int_equal(shell("%s <clean >%s", EDITS[i], format->path).status, 0);
            assert_same(load_file(format->path), &mesh, format);
        }
}

/* Text cannot always tell that it was cut, but it must never give more than was there. */
TEST(a_file_cut_at_any_length_is_refused_by_name) {
    const Export mesh = random_mesh(10, 4);
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        export_to(format->path, format->write, &mesh);
        const FileData whole = read_all(format->path);
        for (size_t length = 0; length < whole.size; length++) {
            write_bytes(format->path, whole.bytes, length);
            const Loaded *loaded = try_file(format->path);
            CHECK(*loaded->error.message || !format->is_binary, "%s was read at %zu bytes", format->path, length);
            if (*loaded->error.message)
                assert_contains(loaded->error.message, format->path);
            assert_in_range(loaded->faces.count, 0, mesh.triangle_count);
        }
    }
}

TEST(a_changed_byte_gives_a_message_or_finite_triangles) {
    const Export mesh = random_mesh(11, 6);
    Random random = {12, 0};
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        export_to(format->path, format->write, &mesh);
        const FileData whole = read_all(format->path);
        for (int i = 0; i < 400; i++) {
            char *byte = (char *)&whole.bytes[random_bits(&random) % whole.size];
            const char before = *byte;
            *byte = (char)random_bits(&random);
            write_bytes(format->path, whole.bytes, whole.size);
            *byte = before;
            const Loaded *loaded = try_file(format->path);
            CHECK(strstr(loaded->error.message, format->path) || (!*loaded->error.message && isfinite(loaded->area)),
                  "%s: '%s', area %g", format->path, loaded->error.message, loaded->area);
        }
    }
}

TEST(a_format_whose_library_is_absent_names_the_package) {
    const Export mesh = random_mesh(13, 1);
    (void)mesh;
    write_text("b.fbx", "FBXVersion: 7400");
    const Outcome alone = shell("cp '%s' lonely && PATH= ./lonely info b.fbx", RAYTTY_PROGRAM);
    assert_int_equal(alone.status, 1);
    assert_contains(alone.err, "libassimp-dev");
#ifndef HAVE_JANSSON
    export_to("b.glb", export_glb, &mesh);
    assert_contains(try_file("b.glb")->error.message, "libjansson-dev");
#endif
#ifndef HAVE_EXPAT
    export_to("b.dae", export_collada, &mesh);
    export_to("b.3mf", export_3mf, &mesh);
    assert_contains(try_file("b.dae")->error.message, "libexpat1-dev");
    assert_contains(try_file("b.3mf")->error.message, "libzip-dev");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_comes_back_from_every_format),
        cmocka_unit_test(text_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_file_cut_at_any_length_is_refused_by_name),
        cmocka_unit_test(a_changed_byte_gives_a_message_or_finite_triangles),
        cmocka_unit_test(a_format_whose_library_is_absent_names_the_package),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
