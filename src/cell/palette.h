/* The colours that a terminal offers, and the choice among them by distance in L*a*b*. Safe for many threads. */
#pragma once

#include <stdatomic.h>

#include "cell/grid.h"

typedef enum ColorMode { COLOR_AUTO, COLOR_TRUE, COLOR_256, COLOR_16, COLOR_8, COLOR_MONO, COLOR_MODE_COUNT } ColorMode;

/* By ColorMode, then NULL. */
extern const char *const COLOR_NAMES[];

/* Two entries, and how much of the second makes them average, in linear light, to a wanted colour. */
typedef struct Mix {
    uint8_t first, second;
    float share;
} Mix;

typedef struct Palette {
    ColorMode mode;
    bool mixes_in_quarters;            /* as shade characters do; else in any share, over many cells */
    unsigned first_entry, entry_count; /* those that pictures may use; the first 16 of 256 follow the user's theme */
    Rgb colors[256];                   /* xterm's; in mono, black and white */
    Lab labs[256];
    _Atomic uint32_t *choices; /* for each small box of colours, filled in as it is first needed */
} Palette;

/* `mode` is not COLOR_AUTO. COLOR_TRUE has the entries of COLOR_256. If memory runs out, the arena says so. */
void palette_init(Palette *palette, ColorMode mode, bool mixes_in_quarters, Arena *arena);

uint8_t palette_nearest(const Palette *palette, Lab color);
Mix palette_mix(const Palette *palette, Lab color);

/* The nearest ink that the mode has. Mono has only INK_DEFAULT. */
Ink palette_ink(const Palette *palette, Lab color);

/* How an ink other than INK_DEFAULT looks. */
Lab palette_lab(const Palette *palette, Ink ink);

/* A threshold from 0 to 1 for ordered dither. It is fixed to the screen, so nothing crawls as the picture changes. */
static inline float dither_threshold(int x, int y) {
    static const uint8_t BAYER[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    return ((float)BAYER[y & 3][x & 3] + 0.5F) / 16;
}
