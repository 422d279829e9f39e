/* TUM's RGB-D benchmark: depth.txt, rgb.txt and groundtruth.txt, each with times of its own. */
#include <stdlib.h>

#include "base/file.h"
#include "fuse/layouts.h"
#include "fuse/poses.h"
#include "import/fields.h"
#include "import/stream.h"

/* A pose or a colour picture that is farther than this from a depth picture does not belong to it. */
static const double MOST_APART_S = 0.1;

typedef struct TimedFile {
    double time_s;
    const char *path;
} TimedFile;

typedef struct TimedFiles {
    ARRAY_OF(TimedFile) depths, colors;
    PoseList poses;
} TimedFiles;

static const char *find_list(Sequence *sequence, const char *name) {
    return sequence_find(sequence, (const char *[]){name, NULL});
}

static const char *find_poses(Sequence *sequence) {
    return sequence_find(sequence,
                         (const char *[]){"groundtruth.txt", "*groundtruth*.txt", "*traj*.txt", "pose*.txt", NULL});
}

static bool is_used_in(Sequence *sequence) {
    return find_list(sequence, "depth.txt");
}

/* The benchmark publishes these for its three cameras, and names the camera in each list and folder. */
static void recognize_camera(Sequence *sequence, const char *text) {
    static const Intrinsics CAMERAS[] = {
        {517.3F, 516.5F, 318.6F, 255.3F}, {520.9F, 521.0F, 325.1F, 249.7F}, {535.4F, 539.2F, 320.1F, 247.6F}};
    const char *name = strstr(text, "freiburg");
    const size_t number = name ? (size_t)(name[strlen("freiburg")] - '1') : SIZE_MAX;
    if (number < COUNT_OF(CAMERAS))
        sequence->intrinsics = CAMERAS[number];
}

static bool read_list(Sequence *sequence, const char *path, bool is_depth, TimedFiles *timeline, Error *error) {
    Stream stream;
    bool ok = stream_open(&stream, path, NULL, error);
    for (const char *line; ok && (line = stream_line(&stream));) {
        Fields fields = fields_of(line);
        TimedFile file = {0};
        if (!fields_more(&fields)) {
            recognize_camera(sequence, line);
            continue;
        }
        ok = fields_number(&fields, &file.time_s, error) || stream_fail_here(&stream);
        const Span name = fields_rest(&fields);
        const char *in_folder = sequence_format(sequence, "%s/", sequence->folder);
        file.path = path_resolve(&sequence->arena, in_folder, name.start, name.length);
        ok = ok &&
             ((file.path && (is_depth ? ARRAY_PUSH(timeline->depths, file) : ARRAY_PUSH(timeline->colors, file))) ||
              FAIL_MEMORY(error));
    }
    ok = ok && (!stream.failed || stream_fail_here(&stream));
    stream_close(&stream);
    return ok;
}

static int compare_times(double a, double b) {
    return isnan(a) || isnan(b) ? (bool)isnan(a) - (bool)isnan(b) : (a > b) - (a < b);
}

static int compare_files(const void *a, const void *b) {
    return compare_times(((const TimedFile *)a)->time_s, ((const TimedFile *)b)->time_s);
}

static int compare_poses(const void *a, const void *b) {
    return compare_times(((const ListedPose *)a)->time_s, ((const ListedPose *)b)->time_s);
}

#define SORT(array, compare)                                                                                           \
    ((array).count > 0 ? qsort((array).items, (array).count, sizeof *(array).items, compare) : (void)0)

/* Moves on through a sorted list, to the item nearest in time. */
#define ADVANCE(array, index, time)                                                                                    \
    while ((index) + 1 < (array).count &&                                                                              \
           (time) - (array).items[index].time_s >= (array).items[(index) + 1].time_s - (time))                         \
    (index)++

static bool match_times(Sequence *sequence, TimedFiles *timeline, Error *error) {
    SORT(timeline->depths, compare_files);
    SORT(timeline->colors, compare_files);
    SORT(timeline->poses, compare_poses);
    size_t color = 0;
    size_t pose = 0;
    for (size_t i = 0; i < timeline->depths.count; i++) {
        const double time_s = timeline->depths.items[i].time_s;
        FrameFiles frame = {.depth = timeline->depths.items[i].path, .flaw = "no pose is within 0.1 s of it"};
        ADVANCE(timeline->colors, color, time_s);
        ADVANCE(timeline->poses, pose, time_s);
        if (color < timeline->colors.count && fabs(timeline->colors.items[color].time_s - time_s) <= MOST_APART_S)
            frame.color = timeline->colors.items[color].path;
        if (pose < timeline->poses.count && fabs(timeline->poses.items[pose].time_s - time_s) <= MOST_APART_S) {
            frame.pose = timeline->poses.items[pose].pose;
            frame.flaw = NULL;
        }
        if (!sequence_add_frame(sequence, frame, error))
            return false;
    }
    return true;
}

static bool list_frames(Sequence *sequence, Error *error) {
    const char *depths = find_list(sequence, "depth.txt");
    const char *colors = find_list(sequence, "rgb.txt");
    const char *poses = find_poses(sequence);
    if (!depths || !poses)
        return FAIL(error, "%s: has no groundtruth.txt; raytty needs the camera's poses, and does not track it",
                    sequence->folder);
    sequence->depth_scale = 5000;
    recognize_camera(sequence, sequence->folder);
    TimedFiles timeline = {0};
    const bool ok = read_list(sequence, depths, true, &timeline, error) &&
                    (!colors || read_list(sequence, colors, false, &timeline, error)) &&
                    poses_read(poses, &timeline.poses, error) && match_times(sequence, &timeline, error);
    free(timeline.depths.items);
    free(timeline.colors.items);
    free(timeline.poses.items);
    return ok;
}

const FolderLayout TUM_LAYOUT = {is_used_in, list_frames};
