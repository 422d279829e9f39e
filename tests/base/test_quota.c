/* CPU quotas, on folders laid out as the kernel's cgroup documentation has them. */
#include "base/quota.h"
#include "support/check.h"
#include "support/scratch.h"

static double quota_after(const char *groups, const char *script) {
    assert_int_equal(shell("rm -rf proc sys; mkdir -p proc/self sys/fs/cgroup; cd sys/fs/cgroup; %s", script).status,
                     0);
    write_text("proc/self/cgroup", groups);
    return quota_cpus(".");
}

TEST(the_tightest_group_above_counts) {
    assert_near(quota_after("0::/a/b\n", "mkdir -p a/b; echo max 100000 >a/b/cpu.max; echo 150000 100000 >a/cpu.max"),
                1.5, 0);
    assert_near(quota_after("0::/\n", "echo 25000 50000 >cpu.max"), 0.5, 0);
    assert_true(isinf(quota_after("0::/\n", "echo max 100000 >cpu.max")));
    assert_true(isinf(quota_cpus("nowhere")));
}

TEST(a_version_1_container_finds_its_quota_at_the_top) {
    const char *groups = "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n";
    assert_near(
        quota_after(groups,
                    "mkdir cpu,cpuacct; cd cpu*; echo 300000 >cpu.cfs_quota_us; echo 100000 >cpu.cfs_period_us"),
        3, 0);
    assert_true(isinf(
        quota_after(groups, "mkdir cpu,cpuacct; cd cpu*; echo -1 >cpu.cfs_quota_us; echo 100000 >cpu.cfs_period_us")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_group_above_counts),
        cmocka_unit_test(a_version_1_container_finds_its_quota_at_the_top),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
