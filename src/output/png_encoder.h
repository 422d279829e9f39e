/* Writes PNG files into memory, exactly or near-losslessly. Nothing allocates after png_encoder_create. For one thread.
 *
 * PNG stores each pixel as its difference from a prediction. Leaving out small differences makes the file far smaller.
 * The prediction is made from what the reader will have, so errors do not add up, as in JPEG-LS (Weinberger et al.,
 * 2000). */
#pragma once

#include "base/text.h"
#include "output/bitmap.h"

#ifdef HAVE_ZLIB
enum { PNG_IS_BUILT_IN = 1 };
#else
enum { PNG_IS_BUILT_IN = 0 };
#endif

typedef struct PngEncoder PngEncoder;

/* The most bytes that a picture of this size can take. */
size_t png_capacity(int width, int height);

/* For pictures up to that size. NULL if memory runs out, which the arena then says, or if there is no zlib. */
PngEncoder *png_encoder_create(Arena *arena, int width, int height);

/* `tolerance` is how far a channel may be off. The file has alpha only if the bitmap needs that, and lasts until the
 * next call. */
Span png_encode(PngEncoder *encoder, const Bitmap *bitmap, int tolerance);
