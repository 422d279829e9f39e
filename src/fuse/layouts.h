/* The ways in which a folder may hold its frames, and what their readers share. */
#pragma once

#include "fuse/sequence.h"

typedef struct FolderLayout {
    bool (*is_used_in)(Sequence *sequence);
    bool (*list_frames)(Sequence *sequence, Error *error);
} FolderLayout;

extern const FolderLayout SEVEN_SCENES_LAYOUT, TUM_LAYOUT, PICTURE_FOLDERS_LAYOUT;

typedef ARRAY_OF(const char *) PathList;

/* These keep their strings in the sequence's arena, which shows it if memory runs out. */
const char *sequence_format(Sequence *sequence, const char *format, ...) PRINTF_LIKE(2);

/* The paths of the files in a subfolder (or in "") whose names match a pattern for fnmatch, in the order of the numbers
 * in their names. The caller frees the list's items. */
PathList sequence_list(Sequence *sequence, const char *subfolder, const char *pattern);

/* The first file that matches one of the patterns, which end with NULL and may start with a subfolder; or NULL. */
const char *sequence_find(Sequence *sequence, const char *const *patterns);

bool sequence_add_frame(Sequence *sequence, FrameFiles frame, Error *error);
