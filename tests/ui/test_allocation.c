/* No frame allocates. The whole program runs in a child of this one, whose allocator counts every call, whether it
 * comes from raytty, from ncurses or from the C library. */
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/commands.h"
#include "support/check.h"
#include "support/pty.h"
#include "support/scratch.h"

static atomic_size_t *shared_count;
static atomic_size_t *counter; /* set in the child alone */

static void count_allocation(void) {
    if (counter)
        ++*counter;
}

/* NOLINTBEGIN: these names belong to the sanitizers and to glibc. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)

void __sanitizer_malloc_hook(const volatile void *memory, size_t size);
void __sanitizer_malloc_hook(const volatile void *memory, size_t size) {
    (void)memory;
    (void)size;
    count_allocation();
}

#else

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

void *malloc(size_t size) {
    count_allocation();
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    count_allocation();
    return __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
    count_allocation();
    return __libc_realloc(memory, size);
}

#endif
/* NOLINTEND */

static void assert_frames_allocate_nothing(char *color, char *sampler) {
    *shared_count = 0;
    Pty *pty = pty_fork(70, 16);
    if (pty->child == 0) {
        counter = shared_count;
        char *arguments[] = {"raytty", "mirrors",  "--tour", "--color", color,        "--sampler",
                             sampler,  "--record", "a.cast", "--stats", "stats.json", NULL};
        _exit(app_main(COUNT_OF(arguments) - 1, arguments));
    }
    pty_await_frames(pty, 30); /* curses sets up its tables on first use */
    const size_t at_start = *shared_count;
    assert_true(at_start > 100);
    pty_await_frames(pty, 20);
    pty_type(pty, "\033OC");
    pty_await_frames(pty, 10);
    pty_type(pty, " ");
    pty_await_still(pty);
    assert_int_equal(*shared_count, at_start);
    pty_close(pty);
}

TEST(moving_and_settling_allocate_nothing) {
    shared_count = mmap(NULL, sizeof *shared_count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_frames_allocate_nothing("truecolor", "adaptive");
    assert_frames_allocate_nothing("16", "uniform");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_and_settling_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
