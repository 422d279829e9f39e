/* The share of the machine that Linux's control groups allow this process. */
#pragma once

/* In CPUs: the least quota of the process's group and of those above it, under either version. HUGE_VAL if there is
 * none. `root` stands for "/". */
double quota_cpus(const char *root);

/* The same for memory, in bytes. */
double quota_memory(const char *root);
