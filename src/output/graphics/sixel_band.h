/* One band of a sixel image: six rows of pixels, which are sent as a layer for each colour. */
#pragma once

#include "output/quantizer.h"

enum { SIXEL_ROWS = 6, SIXEL_CLEAR = QUANTIZER_MAX_COLORS };

/* The palette entry of each pixel from the top down, or SIXEL_CLEAR. */
typedef struct SixelColumn {
    uint16_t entries[SIXEL_ROWS];
} SixelColumn;

/* Gives the band's pixels their entries, for the least error + `lambda` * bytes. The band may have fewer than six rows.
 */
void sixel_choose_entries(const Quantizer *quantizer, const Bitmap *band, float lambda, SixelColumn *columns_out);
