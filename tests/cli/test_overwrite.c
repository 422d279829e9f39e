/* No output replaces an input, or a file of another kind. */
#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

#define MODEL "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
#define SMALL " --size 8x3 --frames 1 "

static void assert_refused(const char *arguments, const char *path) {
    const FileData before = read_all(path);
    const Outcome outcome = shell("raytty %s", arguments);
    CHECK(outcome.status != 0 && strstr(outcome.err, "left alone"), "%s: %d, %s", arguments, outcome.status,
          outcome.err);
    assert_int_equal(read_all(path).size, before.size);
    assert_memory_equal(read_all(path).bytes, before.bytes, before.size);
}

TEST(a_forgotten_name_does_not_cost_the_model) {
    write_text("part.obj", MODEL);
    assert_refused("--record part.obj", "part.obj");
    assert_refused("--stats part.obj", "part.obj");
    assert_refused("bench court --stats part.obj", "part.obj");
    Pty *pty = pty_start(90, 10, "exec raytty --record part.obj");
    assert_int_equal(pty_await_end(pty), 2);
    pty_close(pty);
    assert_string_equal(read_all("part.obj").bytes, MODEL);
}

TEST(an_input_is_kept_under_any_name) {
    write_text("even.txt", "box {}\nbox {}\n");
    write_text("empty.scene", "");
    shell("ln -s even.txt soft.txt; ln even.txt hard.txt; ln even.txt frame0.txt");
    assert_refused("render even.txt -o ./even.txt", "even.txt");
    assert_refused("render even.txt -o soft.txt", "even.txt");
    assert_refused("render even.txt -o hard.txt", "even.txt");
    assert_refused("render even.txt -o frame%d.txt", "even.txt");
    assert_refused("render empty.scene --stats empty.scene", "empty.scene");
    assert_int_equal(shell("raytty render court -o same.cast --stats same.cast").status, 2);
}

TEST(a_texture_is_an_input_too) {
#ifdef HAVE_STB
    shell("raytty render court" SMALL "-o skin.png");
    write_text("skin.mtl", "newmtl a\nmap_Kd skin.png\n");
    write_text("skin.obj", "mtllib skin.mtl\nusemtl a\n" MODEL);
    write_text("skin.scene", "material a { texture image { file \"skin.png\" } } sphere { material a }");
    assert_refused("render skin.obj -o skin.png", "skin.png");
    assert_refused("render skin.scene -o skin.png", "skin.png");
#else
    skip();
#endif
}

TEST(each_kind_replaces_its_own_and_no_other) {
    static const char *const OUTPUTS[] = {"-o a.pfm",  "-o a.ans",       "-o a.txt",
                                          "-o a.cast", "--stats a.json", "-o b.ans --color mono"};
    for (size_t i = 0; i < COUNT_OF(OUTPUTS); i++) {
        char path[16];
        char arguments[96];
        snprintf(arguments, sizeof arguments, "render court" SMALL "%s", OUTPUTS[i]);
        assert_int_equal(sscanf(OUTPUTS[i], "%*s %15s", path), 1);
        write_text(path, "");
        assert_int_equal(shell("raytty %s && raytty %s", arguments, arguments).status, 0);
        write_text(path, "Notes on the scan.\nKeep these.\n");
        assert_refused(arguments, path);
    }
    shell("rm a.cast; raytty render court" SMALL "-o a.cast");
    assert_refused("render court --stats a.cast", "a.cast");
    assert_int_equal(shell("raytty render court" SMALL "--stats /dev/null").status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forgotten_name_does_not_cost_the_model),
        cmocka_unit_test(an_input_is_kept_under_any_name),
        cmocka_unit_test(a_texture_is_an_input_too),
        cmocka_unit_test(each_kind_replaces_its_own_and_no_other),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
