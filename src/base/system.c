#include "base/system.h"

#include <math.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/quota.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

FileTimes system_file_times(const struct stat *status) {
    return (FileTimes){nanoseconds(status->st_mtim), nanoseconds(status->st_ctim)};
}

void system_prefer_large_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    /* The whole of its mapping, or the kernel would split that, and realloc could no longer move it in one piece. */
    const size_t before = size >= 4 << 20 ? (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE) : SIZE_MAX;
    if (before != SIZE_MAX)
        madvise((char *)block - before, size + before, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

static double resource_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? (double)limit.rlim_cur : HUGE_VAL;
}

MemoryLimit system_memory_limit(void) {
    static const char *const CAUSES[] = {"this machine has", "this container or control group allows",
                                         "ulimit -v allows", "ulimit -d allows"};
    const double limits[] = {(double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), quota_memory(""),
                             resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)};
    size_t least = 0;
    for (size_t i = 1; i < sizeof limits / sizeof *limits; i++)
        least = limits[i] < limits[least] ? i : least;
    return (MemoryLimit){(size_t)limits[least], CAUSES[least]};
}

bool system_program_path(char *path_out, size_t capacity) {
    const ssize_t length = readlink("/proc/self/exe", path_out, capacity - 1);
    path_out[length > 0 ? length : 0] = 0;
    return length > 0;
}
