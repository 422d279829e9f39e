#include "fuse/sequence.h"

#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "fuse/calibration.h"
#include "fuse/layouts.h"
#include "import/fields.h"

const char *sequence_format(Sequence *sequence, const char *format, ...) {
    char text[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *kept = arena_string(&sequence->arena, text, strlen(text));
    return kept ? kept : "";
}

/* "9.png" comes before "10.png". */
static int compare_paths(const void *first, const void *second) {
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    while (*a && (*a == *b || (is_digit(*a) && is_digit(*b)))) {
        if (!is_digit(*a)) {
            a++;
            b++;
            continue;
        }
        const size_t lengths[2] = {strspn(a, "0123456789"), strspn(b, "0123456789")};
        const int order = lengths[0] == lengths[1] ? memcmp(a, b, lengths[0]) : lengths[0] < lengths[1] ? -1 : 1;
        if (order != 0)
            return order;
        a += lengths[0];
        b += lengths[0];
    }
    return (uint8_t)*a - (uint8_t)*b;
}

PathList sequence_list(Sequence *sequence, const char *subfolder, const char *pattern) {
    PathList paths = {0};
    const char *slash = *path_name(sequence->folder) ? "/" : "";
    const char *folder =
        sequence_format(sequence, "%s%s%s%s", sequence->folder, slash, subfolder, *subfolder ? "/" : "");
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char name[sizeof entry->d_name] = {0};
        for (size_t i = 0; entry->d_name[i]; i++)
            name[i] = (char)ascii_lower(entry->d_name[i]);
        if (fnmatch(pattern, name, FNM_PERIOD) == 0 &&
            !ARRAY_PUSH(paths, sequence_format(sequence, "%s%s", folder, entry->d_name)))
            sequence->arena.failed = true;
    }
    if (listing)
        closedir(listing);
    if (paths.count > 0)
        qsort(paths.items, paths.count, sizeof *paths.items, compare_paths);
    return paths;
}

const char *sequence_find(Sequence *sequence, const char *const *patterns) {
    const char *found = NULL;
    for (; *patterns && !found; patterns++) {
        const char *name = path_name(*patterns);
        const int length = name > *patterns ? (int)(name - *patterns) - 1 : 0;
        const PathList paths = sequence_list(sequence, sequence_format(sequence, "%.*s", length, *patterns), name);
        found = paths.count > 0 ? paths.items[0] : NULL;
        free(paths.items);
    }
    return found;
}

bool sequence_add_frame(Sequence *sequence, FrameFiles frame, Error *error) {
    if (sequence->frames.count == SEQUENCE_MAX_FRAMES)
        return FAIL(error, "%s: has more frames than the limit of %d", sequence->folder, SEQUENCE_MAX_FRAMES);
    return ARRAY_PUSH(sequence->frames, frame) || FAIL_MEMORY(error);
}

static const FolderLayout *layout_of(Sequence *sequence) {
    static const FolderLayout *const LAYOUTS[] = {&SEVEN_SCENES_LAYOUT, &TUM_LAYOUT, &PICTURE_FOLDERS_LAYOUT};
    for (size_t i = 0; i < COUNT_OF(LAYOUTS); i++)
        if (LAYOUTS[i]->is_used_in(sequence))
            return LAYOUTS[i];
    return NULL;
}

bool fuse_is_capture(const char *folder) {
    Sequence sequence = {.folder = folder};
    const bool has_layout = layout_of(&sequence);
    sequence_free(&sequence);
    return has_layout;
}

bool sequence_open(Sequence *sequence, const char *folder, Error *error) {
    *sequence = (Sequence){.folder = folder};
    DIR *listing = opendir(folder);
    if (!listing)
        return FAIL(error, "%s: is not a folder that can be read", folder);
    closedir(listing);
    const FolderLayout *layout = layout_of(sequence);
    if (!layout)
        return FAIL(error,
                    "%s: has no depth frames; expected files named *.depth.png, a list depth.txt, or a folder depth",
                    folder);
    return layout->list_frames(sequence, error) && calibration_read(sequence, error) &&
           (!sequence->arena.failed || FAIL_MEMORY(error));
}

void sequence_free(Sequence *sequence) {
    free(sequence->frames.items);
    arena_free(&sequence->arena);
    *sequence = (Sequence){0};
}
