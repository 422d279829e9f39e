/* A TrueType file with one letter, H: a square of side 700 with a hole of side 300, which advances by 800. */
#pragma once

void tiny_font_write(const char *path);
