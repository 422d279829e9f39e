#include "fuse/calibration.h"

#include <stdlib.h>

#include "base/file.h"
#include "fuse/layouts.h"
#include "fuse/poses.h"
#include "import/fields.h"
#include "import/numbers.h"

#ifdef HAVE_JANSSON
#include <jansson.h>
#endif

static bool set_intrinsics(Sequence *sequence, const double *numbers, const size_t places[4], const char *path,
                           Error *error) {
    const Intrinsics *set = &sequence->intrinsics;
    sequence->intrinsics = (Intrinsics){finite_or_zero(numbers[places[0]]), finite_or_zero(numbers[places[1]]),
                                        finite_or_zero(numbers[places[2]]), finite_or_zero(numbers[places[3]])};
    return (fabsf(set->fx) >= 1 && fabsf(set->fy) >= 1) ||
           FAIL(error, "%s: the focal lengths %g and %g cannot be right", path, (double)set->fx, (double)set->fy);
}

/* A matrix of 3x3 or 4x4, or the four numbers alone. */
static bool read_text(Sequence *sequence, const char *path, Error *error) {
    static const size_t PLACES[][4] = {{0, 1, 2, 3}, {0, 4, 2, 5}, {0, 5, 2, 6}};
    double numbers[17] = {0};
    size_t count = 0;
    if (!numbers_read(path, numbers, COUNT_OF(numbers), &count, error))
        return false;
    return count == 4 || count == 9 || count == 16
               ? set_intrinsics(sequence, numbers, PLACES[(count > 4) + (count > 9)], path, error)
               : FAIL(error, "%s: expected a camera matrix, or fx fy cx cy; found %zu numbers", path, count);
}

#ifdef HAVE_JANSSON

/* Open3D's matrix goes column by column. */
static bool read_json(Sequence *sequence, const char *path, Error *error) {
    enum { MOST_BYTES = 1 << 20 };
    FileData text;
    if (!file_read_text(path, MOST_BYTES, &sequence->arena, &text, error))
        return false;
    json_error_t problem;
    json_t *root = json_loadb(text.bytes, text.size, 0, &problem);
    if (!root)
        return FAIL(error, "%s:%d: %s", path, problem.line, problem.text);
    const json_t *matrix = json_object_get(root, "intrinsic_matrix");
    const bool has_matrix = json_array_size(matrix) == 9;
    double numbers[9];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = json_number_value(json_array_get(matrix, i));
    const float depth_scale = finite_or_zero(json_number_value(json_object_get(root, "depth_scale")));
    sequence->depth_scale = depth_scale >= 1 ? depth_scale : sequence->depth_scale;
    json_decref(root);
    return !has_matrix ||
           set_intrinsics(sequence, numbers, numbers[2] == 0 ? (size_t[]){0, 4, 6, 7} : (size_t[]){0, 4, 2, 5}, path,
                          error);
}

#else

static bool read_json(Sequence *sequence, const char *path, Error *error) {
    (void)sequence;
    return FAIL(
        error, "%s: this raytty was built without Jansson and reads no JSON; install libjansson-dev and rebuild", path);
}

#endif

bool calibration_read(Sequence *sequence, Error *error) {
    static const char *const INTRINSICS[] = {
        "*intrinsic*depth*.txt", "*depth*intrinsic*.txt", "*intrinsic*.txt",          "intrinsic/*depth*.txt",
        "*intrinsic*.json",      "camera*.json",          "../camera-intrinsics.txt", NULL};
    const char *gravity = sequence_find(sequence, (const char *[]){"gravity-direction.txt", NULL});
    double direction[3] = {0};
    size_t count = 0;
    if (gravity && numbers_read(gravity, direction, 3, &count, error))
        sequence->gravity = vec3_of_numbers(direction);
    const char *path = sequence_find(sequence, INTRINSICS);
    return !path || (path_has_extension(path, ".json") ? read_json : read_text)(sequence, path, error);
}
