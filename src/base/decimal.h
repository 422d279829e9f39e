/* Measured numbers as people like to read them. */
#pragma once

typedef struct Decimal {
    char text[32];
} Decimal;

/* Rounded to the power of ten at or below `resolution`, without trailing zeros. With a resolution of 0 it keeps six
 * digits. It is also a number in JSON. */
Decimal decimal_of(double number, double resolution);

/* The largest of 1, 2 and 5 times a power of ten that is no more than a positive number. */
double round_number_below(double number);
