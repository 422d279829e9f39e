/* Microsoft's 7-Scenes, and 3DMatch: NAME.depth.png, NAME.color.png or .jpg, and NAME.pose.txt, side by side. */
#include <stdlib.h>
#include <unistd.h>

#include "fuse/layouts.h"

#define DEPTH_ENDING ".depth.png"

static bool is_used_in(Sequence *sequence) {
    return sequence_find(sequence, (const char *[]){"*" DEPTH_ENDING, NULL});
}

static const char *sibling_of(Sequence *sequence, const char *depth, const char *ending) {
    return sequence_format(sequence, "%.*s%s", (int)(strlen(depth) - strlen(DEPTH_ENDING)), depth, ending);
}

static bool list_frames(Sequence *sequence, Error *error) {
    static const char *const COLOR_ENDINGS[] = {".color.png", ".color.jpg", ".color.jpeg"};
    sequence->intrinsics = (Intrinsics){585, 585, 320, 240};
    sequence->depth_scale = 1000;
    const PathList depths = sequence_list(sequence, "", "*" DEPTH_ENDING);
    bool ok = true;
    for (size_t i = 0; ok && i < depths.count; i++) {
        FrameFiles frame = {.depth = depths.items[i], .pose_file = sibling_of(sequence, depths.items[i], ".pose.txt")};
        for (size_t k = 0; k < COUNT_OF(COLOR_ENDINGS) && !frame.color; k++) {
            const char *color = sibling_of(sequence, frame.depth, COLOR_ENDINGS[k]);
            frame.color = access(color, F_OK) == 0 ? color : NULL;
        }
        ok = sequence_add_frame(sequence, frame, error);
    }
    free(depths.items);
    return ok;
}

const FolderLayout SEVEN_SCENES_LAYOUT = {is_used_in, list_frames};
