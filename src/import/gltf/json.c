#ifdef HAVE_JANSSON

#include "import/gltf/json.h"

#include "import/fields.h"
#include "import/numbers.h"

float json_float_or(const json_t *object, const char *key, float otherwise) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? (float)fmin(fmax(json_number_value(value), -1e18), 1e18) : otherwise;
}

bool json_read_numbers(const json_t *object, const char *key, size_t count, double *numbers) {
    const json_t *array = json_object_get(object, key);
    if (json_array_size(array) < count)
        return false;
    for (size_t i = 0; i < count; i++)
        numbers[i] = json_number_value(json_array_get(array, i));
    return true;
}

Rgb json_color_or(const json_t *object, const char *key, float grey_otherwise, double most) {
    double numbers[3];
    return json_read_numbers(object, key, 3, numbers) ? color_of_numbers(numbers, most) : rgb_grey(grey_otherwise);
}

const char *json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

bool json_read_size(const json_t *object, const char *key, size_t *size_out, Error *error) {
    const json_t *value = json_object_get(object, key);
    const double number = json_number_value(value);
    const bool is_whole = (!value || json_is_number(value)) && is_index(number, min_size(SIZE_MAX / 256, 1ULL << 48));
    *size_out = is_whole ? (size_t)number : 0;
    return is_whole || FAIL(error, "expected '%s' to be a whole number from 0 to 2^48", key);
}

bool json_lists(const json_t *array, const char *text) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));
        if (item && strcmp(item, text) == 0)
            return true;
    }
    return false;
}

bool json_read_index(const json_t *owner, const char *list, const json_t *index, size_t *index_out, Error *error) {
    const size_t count = json_array_size(json_object_get(owner, list));
    *index_out = 0;
    if (!json_is_number(index))
        return FAIL(error, "expected the number of one of the %s", list);
    if (!is_index(json_number_value(index), count))
        return FAIL(error, "it uses %s[%.15g], but there are %zu, counted from 0", list, json_number_value(index),
                    count);
    *index_out = (size_t)json_number_value(index);
    return true;
}

#endif
