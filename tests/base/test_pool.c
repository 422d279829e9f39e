#include "base/pool.h"
#include "support/check.h"

static void count_task(void *context, size_t index) {
    ((int *)context)[index]++;
}

TEST(every_index_runs_once_at_any_thread_count) {
    for (unsigned threads = 1; threads <= 7; threads += 2) {
        Error error;
        Pool *pool = pool_create(threads, &error);
        int counts[200] = {0};
        for (size_t count = 0; count <= 200; count++)
            pool_run(pool, count, count_task, counts);
        for (int i = 0; i < 200; i++)
            assert_int_equal(counts[i], 200 - i);
        pool_destroy(pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_runs_once_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
