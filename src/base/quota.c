#include "base/quota.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Version 2 has both numbers in cpu.max, and "max" for none. Version 1 has a file for each, and -1. */
static double read_number(const char *folder, const char *name, int position) {
    char path[2 * PATH_MAX];
    char line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    const char *field = fgets(line, sizeof line, file);
    fclose(file);
    field = field && position > 0 ? strchr(field, ' ') : field;
    return field ? strtod(field, NULL) : 0;
}

static double cpus_of(const char *folder) {
    const double allowed_us = read_number(folder, "cpu.max", 0) + read_number(folder, "cpu.cfs_quota_us", 0);
    const double period_us = read_number(folder, "cpu.max", 1) + read_number(folder, "cpu.cfs_period_us", 0);
    return allowed_us > 0 && period_us > 0 ? allowed_us / period_us : HUGE_VAL;
}

static double memory_of(const char *folder) {
    const double bytes = read_number(folder, "memory.max", 0) + read_number(folder, "memory.limit_in_bytes", 0);
    return bytes > 0 ? bytes : HUGE_VAL;
}

typedef double QuotaReader(const char *folder);

/* A container may see its group at the top, under the host's name for it, so every level is tried. */
static double least_above(const char *root, const char *controllers, char *group, QuotaReader *quota_of) {
    double least = HUGE_VAL;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char folder[PATH_MAX];
        *end = 0;
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controllers, group);
        least = fmin(least, quota_of(folder));
    }
    return least;
}

static double least_quota(const char *root, const char *controller, QuotaReader *quota_of) {
    char line[PATH_MAX / 2];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "r");
    double least = HUGE_VAL;
    while (file && fgets(line, sizeof line, file)) { /* number:controllers:group */
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(controllers + 1, ':') : NULL;
        if (!group)
            continue;
        *group++ = 0;
        group[strcspn(group, "\n")] = 0;
        if (!controllers[1] || strstr(controllers, controller))
            least = fmin(least, least_above(root, controllers + 1, group, quota_of));
    }
    if (file)
        fclose(file);
    return least;
}

double quota_cpus(const char *root) {
    return least_quota(root, "cpu", cpus_of);
}

double quota_memory(const char *root) {
    return least_quota(root, "memory", memory_of);
}
