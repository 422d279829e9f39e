/* Reads PNG, JPEG, TGA, BMP, GIF, PNM and Radiance files through stb_image. Without it, each call fails and says so. */
#pragma once

#include "base/error.h"
#include "base/image.h"
#include "scene/mipmap.h"

bool image_read_texture(const char *path, Arena *arena, Mipmap *mipmap_out, Error *error);

/* In linear light, and not limited to the display's range. */
bool image_read_radiance(const char *path, Arena *arena, Image *image_out, Error *error);
