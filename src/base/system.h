/* What differs between systems about memory, files and processes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

typedef struct FileTimes {
    uint64_t modified_ns, changed_ns;
} FileTimes;

FileTimes system_file_times(const struct stat *status);

/* A hint for a large block that will be filled from its start: it saves page faults, and misses when it is traced. */
void system_prefer_large_pages(void *block, size_t size);

size_t system_memory_bytes(void);

/* The same, within this process's limits and those of its control group. */
size_t system_usable_memory_bytes(void);

/* Where the running program is. False if the system does not say. */
bool system_program_path(char *path_out, size_t capacity);
