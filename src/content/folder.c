#include "content/folder.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/system.h"
#include "fuse/sequence.h"
#include "import/capture/colmap.h"
#include "import/fields.h"
#include "import/import.h"

typedef struct ListJob {
    Job job;
    char path[PATH_MAX]; /* of the folder, and then of each thing in it */
    FolderListing *listing;
    size_t names_seen;
} ListJob;

static bool is_one_model(const char *folder) {
    return colmap_is_model(folder) || fuse_is_capture(folder);
}

bool folder_is_browsed(const char *name) {
    struct stat status;
    return stat(name, &status) == 0 && S_ISDIR(status.st_mode) && !is_one_model(name);
}

/* Tables and raw binary files open as points when they are named, but in a folder they are far more often not. */
static bool is_listed(const char *name) {
    static const char OTHERS[] = " .scene .hdr .fbx .3ds .x3d .wrl .amf .lwo .ifc .dxf .md2 .md3 .ms3d .x .ac .blend ";
    char format[16];
    char word[sizeof format + 2];
    input_format_of_name(name, format);
    snprintf(word, sizeof word, " %s ", format);
    return *format &&
           (import_has_reader(format) ? !strstr(" .bin .csv .tsv .asc .txt ", word) : strstr(OTHERS, word) != NULL);
}

static void add_entry(ListJob *list, const struct stat *status) {
    FolderListing *listing = list->listing;
    const FolderEntry entry = {arena_string(&listing->arena, list->path, strlen(list->path)),
                               {(uint64_t)status->st_size, system_file_times(status).changed_ns}};
    listing->is_cut_short |=
        listing->entries.count == FOLDER_MOST_FILES || !entry.path || !ARRAY_PUSH(listing->entries, entry);
}

static bool walk(ListJob *list, size_t length, int depth) {
    DIR *folder = opendir(list->path);
    const struct dirent *found = NULL;
    while (folder && !list->listing->is_cut_short && !list->job.progress.cancelled && (found = readdir(folder))) {
        const size_t room = sizeof list->path - length;
        const size_t added = (size_t)snprintf(list->path + length, room, "%s%s",
                                              list->path[length - 1] == '/' ? "" : "/", found->d_name);
        const bool is_wanted = is_listed(found->d_name);
        struct stat status;
        list->listing->is_cut_short |= ++list->names_seen > FOLDER_MOST_NAMES;
        if (found->d_name[0] == '.' || added >= room || (found->d_type == DT_REG && !is_wanted) ||
            lstat(list->path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && !is_one_model(list->path)) {
            if (depth < FOLDER_MOST_DEPTH)
                walk(list, length + added, depth + 1);
        } else if (S_ISDIR(status.st_mode) ||
                   (is_wanted && stat(list->path, &status) == 0 && S_ISREG(status.st_mode))) {
            add_entry(list, &status);
        }
    }
    list->path[length] = 0;
    return folder && closedir(folder) == 0;
}

int folder_path_order(const char *a, const char *b) {
    const int tie = strcmp(a, b);
    while (*a && *b) {
        const size_t digits_a = is_digit(*a) && is_digit(*b) ? strspn(a += strspn(a, "0"), "0123456789") : SIZE_MAX;
        const size_t digits_b = digits_a != SIZE_MAX ? strspn(b += strspn(b, "0"), "0123456789") : SIZE_MAX;
        const int order = digits_a == SIZE_MAX   ? (int)ascii_lower(*a++) - (int)ascii_lower(*b++)
                          : digits_a != digits_b ? (int)digits_a - (int)digits_b
                                                 : strncmp(a, b, digits_a);
        if (order != 0)
            return order;
        a += digits_a == SIZE_MAX ? 0 : digits_a;
        b += digits_a == SIZE_MAX ? 0 : digits_a;
    }
    return *a || *b ? (*a ? 1 : -1) : tie;
}

static int compare_entries(const void *a, const void *b) {
    return folder_path_order(((const FolderEntry *)a)->path, ((const FolderEntry *)b)->path);
}

void folder_listing_free(FolderListing *listing) {
    if (!listing)
        return;
    arena_free(&listing->arena);
    free(listing->entries.items);
    free(listing);
}

static void run(Job *job, Pool *pool) {
    (void)pool;
    ListJob *list = (ListJob *)job;
    FolderListing *listing = list->listing = calloc(1, sizeof *listing);
    if (!listing || !walk(list, strlen(list->path), 0))
        error_format(&job->error, "%s: %s", list->path, strerror(errno));
    if (listing && listing->entries.count > 0)
        qsort(listing->entries.items, listing->entries.count, sizeof *listing->entries.items, compare_entries);
    job_publish(job, listing);
}

static void free_listing(void *listing) {
    folder_listing_free(listing);
}

Job *folder_list_start(const char *folder, Error *error) {
    static const JobType TYPE = {.run = run, .free_result = free_listing};
    ListJob *list = calloc(1, sizeof *list);
    if (list)
        snprintf(list->path, sizeof list->path, "%s", folder);
    return job_start((Job *)list, &TYPE, 1, error) ? (Job *)list : NULL;
}
