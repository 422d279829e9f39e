/* Arithmetic on single numbers. Unlike fminf and floorf, these compile to a few instructions on every target. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PI 3.14159265358979323846F
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Just past the last item. The items of an empty list may be NULL, to which C11 does not even allow 0 to be added. */
#define END_OF(items, count) ((count) > 0 ? (items) + (count) : (items))

/* Both give `b` if either is NaN. */
static inline float min_f(float a, float b) {
    return a < b ? a : b;
}

static inline float max_f(float a, float b) {
    return a > b ? a : b;
}

/* Gives `low` for NaN. */
static inline float clamp_f(float x, float low, float high) {
    return min_f(max_f(x, low), high);
}

static inline float saturate(float x) {
    return clamp_f(x, 0, 1);
}

static inline float lerp(float a, float b, float t) {
    return a + (b - a) * t;
}

static inline float square(float x) {
    return x * x;
}

static inline float smoothstep(float from, float to, float x) {
    const float t = saturate((x - from) / (to - from));
    return t * t * (3 - 2 * t);
}

static inline float radians(float degrees) {
    return degrees * (PI / 180);
}

static inline uint32_t bits_of_float(float x) {
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float float_of_bits(uint32_t bits) {
    float x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Saturates at a billion, so that no input overflows. */
static inline int floor_to_int(float x) {
    const float bounded = clamp_f(x, -1e9F, 1e9F);
    const int truncated = (int)bounded;
    return truncated - (bounded < (float)truncated);
}

static inline int min_i(int a, int b) {
    return a < b ? a : b;
}

static inline int max_i(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_i(int x, int low, int high) {
    return min_i(max_i(x, low), high);
}

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

/* How many groups of `size` it takes to hold `count` things. */
static inline size_t groups_of(size_t count, size_t size) {
    return (count + size - 1) / size;
}
