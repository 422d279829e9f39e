/* Camera poses in text files. All are from the camera to the world. */
#pragma once

#include "fuse/sequence.h"

typedef struct ListedPose {
    Affine pose;
    double time_s; /* NaN unless the row starts with one */
    size_t line;
    bool is_readable;
} ListedPose;

typedef ARRAY_OF(ListedPose) PoseList;

/* A pose is a row of `tx ty tz qx qy qz qw`, a matrix of 12 or 16 numbers in one row, either after a time or not; or a
 * matrix in four rows, which Redwood's logs precede with three whole numbers. A row that is none of these keeps its
 * place in the list. The caller frees the items. */
bool poses_read(const char *path, PoseList *poses, Error *error);

/* A file that holds one pose. */
bool pose_read(const char *path, Affine *pose_out, Error *error);

/* Whether it only turns and moves. Trackers write NaN or zeros where they were lost. */
bool pose_is_rigid(const Affine *pose);

/* Up to `most` numbers, on any lines. */
bool numbers_read(const char *path, double *numbers_out, size_t most, size_t *count_out, Error *error);
