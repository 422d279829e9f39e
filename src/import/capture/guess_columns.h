/* Names the columns of a table of points that has no header, by the numbers in them. */
#pragma once

#include "import/capture/column.h"

/* `rows` has `width` doubles for each row, with NaN for text. Fills in x, y and z, then any normal and colour, and then
 * an intensity. False if there are not three columns of numbers. */
bool guess_columns(const double *rows, size_t row_count, size_t width, Column *columns_out);
