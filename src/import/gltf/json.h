/* Reading values out of jansson's tree. Every function takes NULL, or a value of the wrong type, for what is not
 * there, so that a path needs only one check. All numbers in the tree are reals. */
#pragma once

#include <jansson.h>

#include "base/color.h"
#include "base/error.h"

/* From -1e18 to 1e18. */
float json_float_or(const json_t *object, const char *key, float otherwise);

/* Leaves `numbers` as they are, and returns false, unless the array has at least that many. */
bool json_read_numbers(const json_t *object, const char *key, size_t count, double *numbers);

/* With each channel from 0 to `most`. */
Rgb json_color_or(const json_t *object, const char *key, float grey_otherwise, double most);

/* Empty if there is none. */
const char *json_text(const json_t *object, const char *key);

/* A whole number that is not negative; 0 if there is none. */
bool json_read_size(const json_t *object, const char *key, size_t *size_out, Error *error);

static inline const json_t *json_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

/* Whether the array holds that string. */
bool json_lists(const json_t *array, const char *text);

/* Checks that `index` names an item of the array `list` in `owner`. */
bool json_read_index(const json_t *owner, const char *list, const json_t *index, size_t *index_out, Error *error);
