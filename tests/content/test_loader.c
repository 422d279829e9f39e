#include "content/loader.h"
#include "support/check.h"
#include "support/scratch.h"

static Error error;

static void show_next(Loader *loader) {
    Document *document = NULL;
    CHECK(loader_poll(loader, HUGE_VAL, &document, &error) && document, "%s", error.message);
    document_free(loader->document);
    loader->document = document;
}

static Loader open_first(const char *const *names, size_t count) {
    Loader loader = {.defaults.kernel = kernel_find(KERNEL_AUTO), .threads = 1};
    assert_true(playlist_init(&loader.playlist, names, count, false) && loader_open(&loader, 0, &error));
    show_next(&loader);
    return loader;
}

/* A change counts once the file has stayed the same between two looks. */
static bool notices_a_change(Loader *loader) {
    const bool at_once = loader_file_has_changed(loader);
    return loader_file_has_changed(loader) || at_once;
}

TEST(after_a_cancelled_load_it_is_the_shown_file_that_is_watched) {
    write_text("a.scene", "sphere {}");
    write_text("b.scene", "box {}");
    Loader loader = open_first((const char *[]){"a.scene", "b.scene"}, 2);
    assert_true(loader_open(&loader, 1, &error));
    loader_cancel(&loader);
    write_text("b.scene", "box {} box {}");
    assert_false(notices_a_change(&loader));
    write_text("a.scene", "sphere {} sphere {} sphere {}");
    assert_true(notices_a_change(&loader) && loader_reload(&loader, &error));
    show_next(&loader);
    assert_int_equal(loader.document->scene.contents.objects.count, 3);
    loader_free(&loader);
}

TEST(a_file_that_failed_to_load_is_tried_again_when_it_changes) {
    write_text("a.scene", "sphere {}");
    write_text("b.scene", "box {");
    Loader loader = open_first((const char *[]){"a.scene", "b.scene"}, 2);
    Document *document = NULL;
    assert_true(loader_open(&loader, 1, &error));
    assert_false(loader_poll(&loader, HUGE_VAL, &document, &error));
    write_text("b.scene", "box { }");
    assert_true(notices_a_change(&loader) && loader_reload(&loader, &error));
    show_next(&loader);
    assert_string_equal(loader.document->name, "b.scene");
    loader_free(&loader);
}

TEST(rearranging_lends_the_document_to_a_job) {
    write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n");
    Loader loader = open_first((const char *[]){"a.obj"}, 1);
    const Document *lent = loader.document;
    assert_true(loader_rearrange(&loader, (Arrangement){.up = UP_X, .look = LOOK_GLASS}, &error));
    assert_null(loader.document);
    show_next(&loader);
    assert_true(loader.document == lent && lent->studio.up == UP_X && lent->studio.look == LOOK_GLASS);
    assert_true(loader_rearrange(&loader, (Arrangement){.up = UP_Z}, &error));
    loader_free(&loader); /* the job has the document, and frees it */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_cancelled_load_it_is_the_shown_file_that_is_watched),
        cmocka_unit_test(a_file_that_failed_to_load_is_tried_again_when_it_changes),
        cmocka_unit_test(rearranging_lends_the_document_to_a_job),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
