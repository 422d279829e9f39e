/* Keys, files and the folder that holds them. */
#include <unistd.h>

#include "bake/bake_file.h"
#include "bake/cache.h"
#include "bake/key.h"
#include "support/check.h"
#include "support/export.h"
#include "support/scratch.h"
#include "support/view.h"

#define SMALL "sky { color 0.5 } quad { u 0.1 0 0 } "

static uint64_t key_of(const char *text) {
    View view;
    StaticScene fixed;
    view_open(&view, text, 0);
    static_scene_init(&fixed, &view.world);
    const uint64_t key = bake_key(&fixed, BAKE_GOOD);
    view_close(&view);
    return key;
}

TEST(the_key_follows_the_light_and_not_the_view) {
#define BASE "material m { color 0.5 } sphere { material m } "
    static const char *const SCENES[] = {BASE,
                                         BASE "sky { color 1 }",
                                         BASE "light sun {}",
                                         BASE "light sun { direction 1 -1 0 }",
                                         BASE "light point {}",
                                         BASE "plane {}",
                                         "material m { color 0.5 } sphere { material m radius 2 }",
                                         "material m { color 0.5 } sphere {}",
                                         "material m { color 0.5 } box { material m }",
                                         "material m { color 0.5 emit 1 } sphere { material m }",
                                         "material m { color 0.5 roughness 0.1 } sphere { material m }",
                                         "material m { color 0.5 texture checker {} } sphere { material m }",
                                         "material m { color 0.5 texture checker { size 2 } } sphere { material m }",
                                         BASE "lathe { ring 1 0 ring 1 1 }",
                                         BASE "lathe { ring 1 0 ring 1 2 }"};
    uint64_t keys[COUNT_OF(SCENES)];
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        keys[i] = key_of(SCENES[i]);
        for (size_t other = 0; other < i; other++)
            CHECK(keys[i] != keys[other], "%s\n%s", SCENES[i], SCENES[other]);
    }
    assert_true(key_of(BASE "camera { position 1 2 3 fov 20 } fog { distance 3 } # a comment") == keys[0]);
    assert_true(key_of(BASE "group { spin 0 1 0 9 light point { color 2 } }") == keys[0]);
}

TEST(a_bake_is_the_same_on_any_number_of_threads) {
    static const char TEXT[] = "material g { glass 1.5 } material lamp { emit 9 } quad { u 4 0 0 v 0 0 4 } "
                               "sphere { center 2 1 2 radius 0.5 material g } quad { corner 2 3 2 material lamp }";
    Error error;
    Pool *pool = pool_create(3, &error);
    View views[2];
    for (int i = 0; i < 2; i++) {
        view_open(&views[i], TEXT, 0);
        view_bake(&views[i], DRAFT_AT(0.05), i ? pool : NULL);
    }
    assert_int_equal(views[0].store->lights.count, views[1].store->lights.count);
    assert_memory_equal(views[0].store->lights.items, views[1].store->lights.items,
                        views[0].store->lights.count * sizeof(Rgb));
    view_close(&views[0]);
    view_close(&views[1]);
    pool_destroy(pool);
}

static bool loads(const CacheEntry *entry, const TraceScene *world) {
    LightStore *store = cache_load(entry, world);
    const bool found = store;
    light_store_free(store);
    return found;
}

TEST(a_damaged_or_stale_file_is_not_used) {
    View view;
    Error error;
    view_open(&view, SMALL, 0);
    view_bake(&view, DRAFT_AT(0.01), NULL);
    const CacheEntry entry = cache_entry(7);
    CHECK(cache_save(&entry, view.store, CACHE_MAX_BYTES, &error), "%s", error.message);
    assert_true(loads(&entry, &view.world));
    assert_null(bake_file_read(entry.path, &view.world, 8));
    const FileData whole = read_all(entry.path);
    char *bytes = malloc(whole.size);
    assert_non_null(bytes);
    for (size_t at = 0; at < whole.size; at += at < 100 ? 1 : 97) {
        memcpy(bytes, whole.bytes, whole.size);
        bytes[at] = (char)(bytes[at] ^ 1 << at % 8);
        write_bytes(entry.path, bytes, whole.size);
        assert_false(loads(&entry, &view.world));
        write_bytes(entry.path, whole.bytes, at);
        assert_false(loads(&entry, &view.world));
    }
    free(bytes);
    view.store->cells.items[0] = (StoreCell){.kind = STORE_GRID}; /* it leads to itself, under a true checksum */
    assert_true(cache_save(&entry, view.store, CACHE_MAX_BYTES, &error));
    assert_false(loads(&entry, &view.world));
    view_close(&view);
}

TEST(the_cap_removes_what_was_used_longest_ago_and_nothing_foreign) {
    View view;
    Error error;
    view_open(&view, SMALL, 0);
    view_bake(&view, DRAFT_AT(0.01), NULL);
    const size_t cap = light_store_bytes(view.store) * 5 / 2;
    const CacheEntry entries[3] = {cache_entry(1), cache_entry(2), cache_entry(3)};
    assert_int_equal(shell("rm -rf raytty").status, 0);
    assert_true(cache_save(&entries[0], view.store, cap, &error) && cache_save(&entries[1], view.store, cap, &error));
    shell("cd raytty; touch -d 2020-01-01 notes.bake 0000000000000001.bake 0000000000000009.bake-killed; "
          "touch -d 2021-01-01 0000000000000002.bake; touch 0000000000000009.bake-living");
    assert_true(loads(&entries[0], &view.world));
    cache_note_use(&entries[0]);
    assert_true(cache_save(&entries[2], view.store, cap, &error));
    assert_string_equal(shell("ls raytty").out,
                        "0000000000000001.bake\n0000000000000003.bake\n0000000000000009.bake-living\nnotes.bake\n");
    view_close(&view);
}

TEST(a_bake_by_another_version_of_the_algorithm_is_not_found) {
    View view;
    StaticScene fixed;
    Error error;
    view_open(&view, SMALL, 0);
    view_bake(&view, DRAFT_AT(0.01), NULL);
    static_scene_init(&fixed, &view.world);
    const CacheEntry older = cache_entry(bake_key_for_version(&fixed, BAKE_DRAFT, BAKE_ALGORITHM_VERSION - 1));
    const CacheEntry current = cache_entry(bake_key(&fixed, BAKE_DRAFT));
    assert_true(cache_save(&older, view.store, CACHE_MAX_BYTES, &error));
    assert_true(loads(&older, &view.world));
    assert_false(loads(&current, &view.world));
    assert_true(current.key == bake_key_for_version(&fixed, BAKE_DRAFT, BAKE_ALGORITHM_VERSION));
    view_close(&view);
}

/* A quad of albedo 0.8 under a sky of 0.5, by the first algorithm. Its key is the fourth word of its header. */
TEST(a_bake_of_format_1_is_still_read) {
    View view;
    uint64_t key = 0;
    view_open(&view, read_all(RAYTTY_ROOT "/tests/bake/format-1.scene").bytes, 0);
    memcpy(&key, read_all(RAYTTY_ROOT "/tests/bake/format-1.bake").bytes + 3 * sizeof key, sizeof key);
    view.shot.store = view.store = bake_file_read(RAYTTY_ROOT "/tests/bake/format-1.bake", &view.world, key);
    assert_non_null(view.store);
    view.world.sky_irradiance = (SkyIrradiance){0};
    view.store->ambient = rgb_grey(0);
    assert_near(view_at(&view, VIEW_SIDE / 2.0F, VIEW_SIDE / 2.0F, 1)[1], 0.4, 1e-3);
    view_close(&view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_key_follows_the_light_and_not_the_view),
        cmocka_unit_test(a_bake_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(a_damaged_or_stale_file_is_not_used),
        cmocka_unit_test(the_cap_removes_what_was_used_longest_ago_and_nothing_foreign),
        cmocka_unit_test(a_bake_by_another_version_of_the_algorithm_is_not_found),
        cmocka_unit_test(a_bake_of_format_1_is_still_read),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
