/* A folder of depth pictures and one of colour pictures. The poses are in a Redwood log, in a plain list with one for
 * each depth picture, or in a third folder, as ScanNet has them. */
#include <stdlib.h>

#include "base/file.h"
#include "base/lookup.h"
#include "fuse/layouts.h"
#include "fuse/poses.h"

static const char *const POSE_LISTS[] = {"odometry.log",    "trajectory.log", "pose*.txt", "*traj*.txt", "*traj*.log",
                                         "groundtruth.txt", "pose*.csv",      "*.log",     NULL};

static PathList list_first_of(Sequence *sequence, const char *const *subfolders, const char *pattern) {
    PathList paths = {0};
    for (; *subfolders && paths.count == 0; subfolders++)
        paths = sequence_list(sequence, *subfolders, pattern);
    return paths;
}

static PathList list_depths(Sequence *sequence) {
    return list_first_of(sequence, (const char *[]){"depth", "depths", "Depth", NULL}, "*.png");
}

static bool is_used_in(Sequence *sequence) {
    const PathList depths = list_depths(sequence);
    free(depths.items);
    return depths.count > 0;
}

/* The last number in a file's name, by which the files of one frame are matched. */
static Span number_in(const char *path) {
    const char *start = path_name(path);
    const char *end = strrchr(start, '.');
    while (end > start && !strchr("0123456789", end[-1]))
        end--;
    const char *first = end;
    while (first > start && strchr("0123456789.", first[-1]))
        first--;
    first += strspn(first, "0.");
    return (Span){first, first < end ? (size_t)(end - first) : 0};
}

typedef struct Partners {
    PathList paths;
    Lookup by_number;
    bool are_in_order; /* their numbers are their own, such as times, and they are as many as the depth pictures */
} Partners;

static bool index_partners(Partners *partners, const PathList *depths) {
    for (uint32_t i = 0; i < partners->paths.count; i++)
        if (!lookup_add(&partners->by_number, number_in(partners->paths.items[i]), i))
            return false;
    size_t matched = 0;
    for (size_t i = 0; i < depths->count; i++)
        matched += lookup_find(&partners->by_number, number_in(depths->items[i])) != LOOKUP_NONE;
    partners->are_in_order = partners->paths.count == depths->count &&
                             (2 * matched < depths->count || partners->by_number.count < depths->count);
    return true;
}

static const char *partner_of(const Partners *partners, const char *depth, size_t index) {
    const size_t found = partners->are_in_order ? index : lookup_find(&partners->by_number, number_in(depth));
    return found < partners->paths.count ? partners->paths.items[found] : NULL;
}

/* A list may cover more frames than there are pictures. Then each picture's number says which pose is its own, counted
 * from 0 or, where the numbers reach the end of the list, from 1. */
static size_t pose_index(const PathList *depths, size_t index, size_t pose_count) {
    const size_t first = strtoul(number_in(depths->items[0]).start, NULL, 10);
    const size_t last = strtoul(number_in(depths->items[depths->count - 1]).start, NULL, 10);
    const size_t own = strtoul(number_in(depths->items[index]).start, NULL, 10);
    if (pose_count <= depths->count || last > pose_count || last - first + 1 < depths->count)
        return index;
    return own - (first == 1 || last == pose_count);
}

static void set_listed_pose(Sequence *sequence, FrameFiles *frame, const char *path, const PoseList *poses,
                            size_t index) {
    if (index >= poses->count)
        frame->flaw = sequence_format(sequence, "%s has no pose for it", path_name(path));
    else if (!poses->items[index].is_readable)
        frame->flaw =
            sequence_format(sequence, "line %zu of %s is not a pose", poses->items[index].line, path_name(path));
    else
        frame->pose = poses->items[index].pose;
}

static bool list_frames(Sequence *sequence, Error *error) {
    const PathList depths = list_depths(sequence);
    Partners colors = {
        .paths =
            list_first_of(sequence, (const char *[]){"color", "rgb", "image", "images", "colour", "Color", "RGB", NULL},
                          "*.[jpb][npm]*[gmp]")};
    Partners pose_files = {.paths = list_first_of(sequence, (const char *[]){"pose", "poses", NULL}, "*.txt")};
    const char *list = pose_files.paths.count ? NULL : sequence_find(sequence, POSE_LISTS);
    PoseList poses = {0};
    bool ok =
        ((index_partners(&colors, &depths) && index_partners(&pose_files, &depths)) || FAIL_MEMORY(error)) &&
        (list
             ? poses_read(list, &poses, error)
             : pose_files.paths.count > 0 ||
                   FAIL(
                       error,
                       "%s: has no poses.txt or trajectory.log; raytty needs the camera's poses, and does not track it",
                       sequence->folder));
    sequence->depth_scale = !list || path_has_extension(list, ".log") ? 1000 : 0;
    for (size_t i = 0; ok && i < depths.count; i++) {
        FrameFiles frame = {.depth = depths.items[i],
                            .color = partner_of(&colors, depths.items[i], i),
                            .pose_file = partner_of(&pose_files, depths.items[i], i)};
        if (list)
            set_listed_pose(sequence, &frame, list, &poses, pose_index(&depths, i, poses.count));
        else if (!frame.pose_file)
            frame.flaw = "it has no pose file";
        ok = sequence_add_frame(sequence, frame, error);
    }
    free(depths.items);
    free(poses.items);
    free(colors.paths.items);
    free(pose_files.paths.items);
    lookup_free(&colors.by_number);
    lookup_free(&pose_files.by_number);
    return ok;
}

const FolderLayout PICTURE_FOLDERS_LAYOUT = {is_used_in, list_frames};
