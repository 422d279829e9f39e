/* Finds the models in a folder and in those below it. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/array.h"
#include "content/job.h"

enum { FOLDER_MOST_FILES = 20000, FOLDER_MOST_DEPTH = 6, FOLDER_MOST_NAMES = 400000 };

/* It differs once the file has been written to. */
typedef struct FileVersion {
    uint64_t size, changed_ns;
} FileVersion;

typedef struct FolderEntry {
    const char *path;
    FileVersion version;
} FolderEntry;

typedef struct FolderListing {
    Arena arena;
    ARRAY_OF(FolderEntry) entries; /* by folder_path_order */
    bool is_cut_short;             /* by one of the limits above */
} FolderListing;

/* Whether it is a folder to browse, and not one whose files make one model together. */
bool folder_is_browsed(const char *name);

/* Its result is a FolderListing. Hidden files are left out, and links to folders are not followed. NULL on failure. */
Job *folder_list_start(const char *folder, Error *error);
void folder_listing_free(FolderListing *listing);

/* As people count: run9 comes before run10, and letter case matters only in a tie. */
int folder_path_order(const char *a, const char *b);

static inline bool file_versions_equal(FileVersion a, FileVersion b) {
    return a.size == b.size && a.changed_ns == b.changed_ns;
}
