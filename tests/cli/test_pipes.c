/* Models that come through a pipe, zipped, or under a name that does not tell their format. */
#include "support/check.h"
#include "support/export.h"
#include "support/pty.h"
#include "support/scratch.h"

enum { TRIANGLES = 128 };

static void write_ring(const char *path, Exporter *exporter) {
    Export ring = export_ring(TRIANGLES);
    assert_int_equal(ring.triangle_count, TRIANGLES);
    export_to(path, exporter, &ring);
    export_free(&ring);
}

static void assert_reads_ring(const char *command) {
    const Outcome outcome = shell("%s", command);
    CHECK(outcome.status == 0, "%s: %s", command, outcome.err);
    assert_near(json_number(outcome.out, "triangles"), TRIANGLES, 0);
}

TEST(every_format_is_known_by_its_signature) {
    Exporter *const exporters[] = {
        export_ply_text,
        export_ply_big,
        export_stl_text,
        export_stl_binary,
        export_obj,
        export_off,
#ifdef HAVE_EXPAT
        export_collada,
#endif
#if defined(HAVE_EXPAT) && defined(HAVE_ZIP)
        export_3mf,
#endif
#ifdef HAVE_JANSSON
        export_glb,
#endif
    };
    for (size_t i = 0; i < COUNT_OF(exporters); i++) {
        write_ring("ring.tmp", exporters[i]);
        assert_reads_ring("raytty info --json ring.tmp");
        assert_reads_ring("cat ring.tmp | raytty info --json -");
    }
    assert_near(json_number(shell("echo 'quad { v 0 1 0 } sphere {}' | raytty info --json -").out, "spheres"), 1, 0);
    assert_near(json_number(shell("printf '1 2 3\\n4 5 6\\n' | raytty info --json -").out, "points"), 2, 0);
}

TEST(every_kind_of_pipe_works) {
    write_ring("ring", export_ply_little);
    assert_reads_ring("raytty info --json ring");
    assert_reads_ring("raytty info --json - <ring");
    assert_reads_ring("cat ring | raytty check --json /dev/stdin");
    assert_reads_ring("cat ring | raytty info --json /dev/fd/7 7<&0 </dev/null");
    assert_reads_ring("mkfifo slow.ply; (sleep 0.1; cat ring >slow.ply) & raytty info --json slow.ply");
    assert_near(json_number(shell("cat ring | raytty info --json - --against -").out, "distance_max"), 0, 0);
    assert_contains(shell(": | raytty info -").err, "-: is empty");
    assert_contains(shell("head -c 400 ring | raytty info -").err, "raytty: -:");
    assert_contains(shell("raytty info - </dev/null").err, "not a regular file or a pipe");
    assert_contains(shell("cat ring | TMPDIR=/none raytty info -").err, "TMPDIR");
    assert_string_equal(shell("mkdir t; cat ring | TMPDIR=t raytty info - >/dev/null; ls t").out, "");
}

TEST(a_gzip_file_opens_beside_its_materials_and_damage_is_named) {
    write_ring("ring.stl", export_stl_binary);
    write_text("a.obj", "mtllib a.mtl\nusemtl brass\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("a.mtl", "newmtl brass\nKd 1 1 0\n");
    shell("gzip ring.stl a.obj");
#ifdef HAVE_ZLIB
    assert_reads_ring("raytty info --json ring.stl.gz");
    assert_reads_ring("cat ring.stl.gz | raytty info --json -");
    assert_contains(shell("raytty info --json a.obj.gz").out, "\"material_names\": [\"brass\"]");
    assert_contains(shell("head -c 300 ring.stl.gz >cut.gz; raytty info cut.gz").err,
                    "cut.gz: its gzip data is cut short");
#else
    assert_contains(shell("raytty info ring.stl.gz").err, "zlib1g-dev");
#endif
}

TEST(a_piped_model_is_steered_from_the_terminal_and_can_be_opened_again) {
    write_ring("ring", export_ply_little);
    Pty *pty = pty_start(80, 24, "cat ring | raytty -");
    pty_await_still(pty);
    pty_type(pty, "8");
    pty_await_text(pty, "triangles 128");
    pty_type(pty, "8n");
    pty_await_text(pty, "court");
    pty_type(pty, "\1778");
    pty_await_text(pty, "triangles 128");
    pty_type(pty, "q");
    assert_int_equal(pty_await_end(pty), 0);
    pty_assert_restored(pty);
    pty_close(pty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_is_known_by_its_signature),
        cmocka_unit_test(every_kind_of_pipe_works),
        cmocka_unit_test(a_gzip_file_opens_beside_its_materials_and_damage_is_named),
        cmocka_unit_test(a_piped_model_is_steered_from_the_terminal_and_can_be_opened_again),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
