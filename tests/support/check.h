/* cmocka, and the assertions that it lacks. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka's failures do not return, but it does not tell the compiler so. */
#define CHECK(condition, ...)                                                                                          \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fail_msg(__VA_ARGS__);                                                                                     \
            abort();                                                                                                   \
        }                                                                                                              \
    } while (0)

#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *name, const char *file,
                              int line) {
    CHECK(fabs(actual - expected) <= tolerance, "%s:%d: %s is %.9g, not within %g of %.9g", file, line, name, actual,
          tolerance, expected);
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
    CHECK(strstr(text, part), "%s:%d: expected \"%s\" in:\n%s", file, line, part, text);
}
