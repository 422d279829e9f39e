#include "fuse/poses.h"

#include <stdlib.h>

#include "import/fields.h"
#include "import/numbers.h"
#include "import/stream.h"

enum { MOST_NUMBERS = 18 };

typedef struct PoseReader {
    PoseList *poses;
    double matrix[16]; /* that is being read row by row */
    size_t rows;
} PoseReader;

static Affine pose_of_quaternion(const double n[7]) {
    const double length = sqrt(n[3] * n[3] + n[4] * n[4] + n[5] * n[5] + n[6] * n[6]);
    if (!(length > 0.5 && length < 2 && isfinite(n[0] + n[1] + n[2])))
        return (Affine){0};
    Affine pose = affine_of_quaternion(
        (float[]){(float)(n[6] / length), (float)(n[3] / length), (float)(n[4] / length), (float)(n[5] / length)});
    pose.origin = vec3_of_numbers(n);
    return pose;
}

static Affine pose_of_matrix(const double n[12]) {
    return isfinite(n[3] + n[7] + n[11]) ? affine_of_rows(n) : (Affine){0};
}

/* False if memory ran out. */
static bool take_row(PoseReader *reader, const double *numbers, size_t count, size_t line) {
    if (count == 3 && reader->rows == 0)
        return true;
    const bool is_in_matrix = count == 4 || (count != 3 && reader->rows > 0);
    if (is_in_matrix) {
        for (size_t i = 0; i < 4; i++)
            reader->matrix[4 * reader->rows + i] = count == 4 ? numbers[i] : (double)NAN;
        if (++reader->rows < 4)
            return true;
    }
    const size_t timed = count == 8 || count == 13 || count == 17;
    ListedPose listed = {.time_s = timed ? numbers[0] : (double)NAN, .line = line, .is_readable = true};
    if (is_in_matrix || reader->rows == 3)
        listed.pose = pose_of_matrix(reader->matrix);
    else if (count - timed == 7)
        listed.pose = pose_of_quaternion(numbers + timed);
    else if (count - timed == 12 || count - timed == 16)
        listed.pose = pose_of_matrix(numbers + timed);
    else
        listed.is_readable = false;
    reader->rows = 0;
    return ARRAY_PUSH(*reader->poses, listed);
}

bool poses_read(const char *path, PoseList *poses, Error *error) {
    Stream stream;
    PoseReader reader = {.poses = poses};
    bool ok = stream_open(&stream, path, NULL, error);
    for (const char *line; ok && (line = stream_line(&stream));) {
        Fields fields = {line, .has_commas = true};
        double numbers[MOST_NUMBERS];
        Error ignored;
        const bool is_heading =
            poses->count == 0 && reader.rows == 0 && ascii_lower(*line) - 'a' < 26 && ascii_lower(*line) != 'n';
        if (fields_more(&fields) && !is_heading)
            ok = take_row(&reader, numbers, fields_numbers(&fields, 1, MOST_NUMBERS, numbers, &ignored), stream.line) ||
                 FAIL_MEMORY(error);
    }
    ok = ok && (!stream.failed || stream_fail_here(&stream));
    stream_close(&stream);
    return ok;
}

bool pose_read(const char *path, Affine *pose_out, Error *error) {
    double numbers[MOST_NUMBERS];
    size_t count = 0;
    if (!numbers_read(path, numbers, MOST_NUMBERS, &count, error))
        return false;
    if (count != 7 && count != 12 && count != 16)
        return FAIL(error, "%s: expected the 16 numbers of a matrix, found %zu", path, count);
    *pose_out = count == 7 ? pose_of_quaternion(numbers) : pose_of_matrix(numbers);
    return true;
}

bool pose_is_rigid(const Affine *pose) {
    const Vec3 lengths = {vec3_length(pose->x), vec3_length(pose->y), vec3_length(pose->z)};
    const Vec3 slants = {vec3_dot(pose->x, pose->y), vec3_dot(pose->y, pose->z), vec3_dot(pose->z, pose->x)};
    return vec3_length(vec3_sub(lengths, vec3_splat(1))) + vec3_length(slants) < 0.05F;
}

bool numbers_read(const char *path, double *numbers_out, size_t most, size_t *count_out, Error *error) {
    Stream stream;
    *count_out = 0;
    bool ok = stream_open(&stream, path, NULL, error);
    for (const char *line; ok && (line = stream_line(&stream));)
        for (Fields fields = {line, .has_commas = true}; ok && *count_out < most && fields_more(&fields);)
            ok = fields_number(&fields, &numbers_out[(*count_out)++], error) || stream_fail_here(&stream);
    ok = ok && (!stream.failed || stream_fail_here(&stream));
    stream_close(&stream);
    return ok;
}
