/* Letters from a TrueType or OpenType file. All lengths are shares of a capital's height. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "import/lettering/outline.h"

typedef struct FontFile FontFile;

/* It lives in the arena. NULL on failure. */
const FontFile *font_file_open(const char *path, Arena *arena, Error *error);

bool font_file_has(const FontFile *font, uint32_t code);

/* Adds a letter's outline. Returns how far the next letter is. */
float font_file_draw(const FontFile *font, uint32_t code, Outline *outline);

/* What to add to that distance between these two letters. */
float font_file_kerning(const FontFile *font, uint32_t code, uint32_t next);
