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

typedef struct MemoryLimit {
    size_t bytes;
    const char *cause; /* for a message, before the amount: "this machine has" */
} MemoryLimit;

/* The least of the machine's memory, the control group's limit and the process's own. */
MemoryLimit system_memory_limit(void);

static inline size_t system_usable_memory_bytes(void) {
    return system_memory_limit().bytes;
}

/* Where the running program is. False if the system does not say. */
bool system_program_path(char *path_out, size_t capacity);
