#include "cell/candidate.h"

static bool is_shade(uint32_t code) {
    return code >= LIGHT_SHADE && code <= DARK_SHADE;
}

static float shade_cover(uint32_t code) {
    return (float)(code - LIGHT_SHADE + 1) / 4;
}

/* The share of the cell that a character inks, or a negative number if the style has no such character. */
static float cover_of(const Fitter *fitter, uint32_t code) {
    if (fitter->style.glyphs == GLYPHS_ASCII)
        return code >= ' ' && code <= '~' ? fitter->font.cover[code - ' '] : -1;
    if (fitter->style.glyphs == GLYPHS_BRAILLE)
        return code == ' ' ? 0 : code >> 8 == BRAILLE_BLANK >> 8 ? (float)__builtin_popcount(code & 0xFF) / 32 : -1;
    if (is_shade(code))
        return shade_cover(code);
    const GlyphPlace place = mosaic_find(&fitter->mosaic, code);
    if (place.glyph < 0)
        return -1;
    const float cover = fitter->mosaic.cover[place.glyph / 4][place.glyph % 4] / CELL_POINTS;
    return place.inverted ? 1 - cover : cover;
}

static float distance_from_best(const Fitter *fitter, const Candidate *best, uint32_t code, const Brush *brush) {
    const float cover = cover_of(fitter, code);
    const float best_cover = cover_of(fitter, best->code);
    if (cover < 0)
        return UNRELATED_CELL_ERROR;
    const Brush *wanted = &best->brush;
    if (code == best->code) /* thin strokes catch the eye more than their area would say */
        return CELL_POINTS *
               lerp(lab_distance2(brush->bg, wanted->bg), lab_distance2(brush->fg, wanted->fg), sqrtf(cover));
    const float tone =
        lab_distance2(float4_lerp(brush->bg, brush->fg, cover), float4_lerp(wanted->bg, wanted->fg, best_cover));
    const float shape = cover * (1 - cover) * lab_distance2(brush->fg, brush->bg) +
                        best_cover * (1 - best_cover) * lab_distance2(wanted->fg, wanted->bg);
    const float hue = sqrtf(min_f(cover, best_cover)) * lab_distance2(brush->fg, wanted->fg);
    return CELL_POINTS * (tone + 0.1F * shape + (glyphs_are_mosaic(fitter->style.glyphs) ? 0 : hue));
}

static float exact_error(const Fitter *fitter, size_t index, uint32_t code, const Brush *brush) {
    const Lab mean = fitter->means[index];
    if (is_shade(code)) {
        const Rgb *colors = fitter->palette.colors;
        const Rgb mixed = float4_lerp(colors[brush->pen.bg & 0xFF], colors[brush->pen.fg & 0xFF], shade_cover(code));
        return CELL_POINTS * lab_distance2(lab_from_rgb(mixed), mean);
    }
    const GlyphPlace place = mosaic_find(&fitter->mosaic, code);
    if (place.glyph < 0)
        return UNRELATED_CELL_ERROR;
    return mosaic_error(&fitter->mosaic, fitter_moments(fitter, index), mean, place.glyph,
                        place.inverted ? brush->bg : brush->fg, place.inverted ? brush->fg : brush->bg);
}

static Brush brush_of(const Palette *palette, Cell cell) {
    const Lab bg = cell.bg == INK_DEFAULT ? (Lab){0} : palette_lab(palette, cell.bg);
    const Lab fg = cell.code == ' ' ? bg : cell.fg == INK_DEFAULT ? (Lab){90, 0, 0, 0} : palette_lab(palette, cell.fg);
    return (Brush){fg, bg, {cell.fg, cell.bg}};
}

bool cell_mean_lab(const Fitter *fitter, Cell cell, Lab *mean_out) {
    const float cover = cover_of(fitter, cell.code);
    const Brush brush = brush_of(&fitter->palette, cell);
    *mean_out = float4_lerp(brush.bg, brush.fg, cover);
    return cover >= 0;
}

float cell_variance(const Fitter *fitter, Cell cell) {
    if (cell.code == ' ' || is_shade(cell.code))
        return 0;
    const float cover = saturate(cover_of(fitter, cell.code));
    const Brush brush = brush_of(&fitter->palette, cell);
    return cover * (1 - cover) * lab_distance2(brush.fg, brush.bg);
}

Candidate candidate_of_cell(const Fitter *fitter, size_t index, Cell cell) {
    Candidate candidate = {brush_of(&fitter->palette, cell), cell.code, 0};
    const Cell best = fitter->best.cells[index];
    if (cell.code == CELL_UNKNOWN || (cell.bg == INK_DEFAULT) != (best.bg == INK_DEFAULT))
        candidate.error = UNRELATED_CELL_ERROR;
    else if (is_priced_exactly(fitter))
        candidate.error = exact_error(fitter, index, cell.code, &candidate.brush);
    else if (!cell_looks_same(cell, best))
        candidate.error = distance_from_best(fitter, &(Candidate){brush_of(&fitter->palette, best), best.code, 0},
                                             cell.code, &candidate.brush);
    return candidate;
}

static Candidate priced(const Fitter *fitter, size_t index, const Candidate *best, uint32_t code, Brush brush) {
    return (Candidate){brush, code,
                       is_priced_exactly(fitter) ? exact_error(fitter, index, code, &brush)
                                                 : distance_from_best(fitter, best, code, &brush)};
}

static Brush with_ink(Brush brush, bool foreground, Ink ink, Lab look) {
    *(foreground ? &brush.pen.fg : &brush.pen.bg) = ink;
    *(foreground ? &brush.fg : &brush.bg) = look;
    return brush;
}

static Brush with_entry_near(const Palette *palette, Brush brush, bool foreground, Lab color) {
    const uint8_t entry = palette_nearest(palette, color);
    return with_ink(brush, foreground, ink_indexed(entry), palette->labs[entry]);
}

/* A palette entry is six to eight bytes shorter than a 24-bit colour. But a colour is reused by later cells, and where
 * two near misses alternate, a plain area turns blotchy. So an entry is used only if it is almost exact. */
static bool will_do(const Fitter *fitter, Lab entry, Lab color) {
    return fitter->style.color != COLOR_TRUE || lab_distance2(entry, color) < square(4.5F);
}

static Brush shortened(const Fitter *fitter, Brush brush, bool foreground) {
    const Lab color = foreground ? brush.fg : brush.bg;
    const Brush shorter = with_entry_near(&fitter->palette, brush, foreground, color);
    return will_do(fitter, foreground ? shorter.fg : shorter.bg, color) ? shorter : brush;
}

size_t candidates_with_new_inks(const Fitter *fitter, size_t index, const Candidate *best, Candidate *candidates_out) {
    size_t count = 0;
    if (fitter->style.color == COLOR_TRUE) {
        const Brush shorter = shortened(fitter, shortened(fitter, best->brush, false), true);
        if (ink_is_indexed(shorter.pen.fg) || ink_is_indexed(shorter.pen.bg))
            candidates_out[count++] = priced(fitter, index, best, best->code, shorter);
    }
    if (is_priced_exactly(fitter) && best->code != ' ') {
        const Lab mean = fitter->means[index];
        const Brush plain = with_ink(best->brush, false, palette_ink(&fitter->palette, mean), mean);
        candidates_out[count++] = priced(fitter, index, best, ' ', shortened(fitter, plain, false));
    }
    return count;
}

static Candidate candidate_of_choice(const Fitter *fitter, size_t index, GlyphPlace place, Brush brush) {
    const Brush swapped = {brush.bg, brush.fg, {brush.pen.bg, brush.pen.fg}};
    const Brush *upright = place.inverted ? &swapped : &brush;
    const float error = mosaic_error(&fitter->mosaic, fitter_moments(fitter, index), fitter->means[index], place.glyph,
                                     upright->fg, upright->bg);
    const uint32_t code = mosaic_code(&fitter->mosaic, place);
    return code ? (Candidate){brush, code, error}
                : (Candidate){swapped, fitter->mosaic.glyphs[place.glyph].code, error};
}

/* The ink with the shortest escape sequence that is close enough, and the colour that the terminal will really show for
 * it. */
static Brush with_color(const Fitter *fitter, Brush brush, bool foreground, Lab color) {
    const Brush with_entry = with_entry_near(&fitter->palette, brush, foreground, color);
    if (will_do(fitter, foreground ? with_entry.fg : with_entry.bg, color))
        return with_entry;
    const Rgb light = rgb_from_lab(color);
    const Rgb shown = float4_min(float4_max(light, rgb_grey(0)), rgb_grey(1));
    return with_ink(brush, foreground, ink_from_srgb8(srgb8_from_rgb(shown)),
                    float4_max3(float4_abs(light - shown)) > 0 ? lab_from_rgb(shown) : color);
}

static size_t candidates_keeping_one(const Fitter *fitter, size_t index, const Brush *brush, bool keep_fg, float lambda,
                                     float error_limit, Candidate *candidates_out) {
    Lab other;
    const Choice choice = mosaic_best_with_one(&fitter->mosaic, fitter_moments(fitter, index), fitter->means[index],
                                               keep_fg ? brush->fg : brush->bg, keep_fg, 3 * lambda, &other);
    if (!(choice.error < error_limit))
        return 0;
    *candidates_out = candidate_of_choice(fitter, index, choice.place, with_color(fitter, *brush, !keep_fg, other));
    return 1;
}

static size_t candidates_of_best_glyph(const Fitter *fitter, size_t index, const Candidate *best, const Brush *brush,
                                       Candidate *candidates_out) {
    const bool has_fg = brush->pen.fg != INK_UNKNOWN && best->code != ' ';
    const bool has_bg = brush->pen.bg != INK_UNKNOWN;
    size_t count = 0;
    if (has_bg)
        candidates_out[count++] =
            priced(fitter, index, best, best->code, with_ink(best->brush, false, brush->pen.bg, brush->bg));
    if (has_fg)
        candidates_out[count++] =
            priced(fitter, index, best, best->code, with_ink(best->brush, true, brush->pen.fg, brush->fg));
    if (has_fg && has_bg)
        candidates_out[count++] = priced(fitter, index, best, best->code, *brush);
    return count;
}

size_t candidates_with_brush(const Fitter *fitter, size_t index, const Candidate *best, const Brush *brush,
                             float lambda, float error_limit, Candidate *candidates_out) {
    if (!is_priced_exactly(fitter))
        return candidates_of_best_glyph(fitter, index, best, brush, candidates_out);
    const bool has_fg = brush->pen.fg < INK_DEFAULT;
    const bool has_bg = brush->pen.bg < INK_DEFAULT;
    size_t count = is_shade(best->code) ? candidates_of_best_glyph(fitter, index, best, brush, candidates_out) : 0;
    if (has_bg) {
        const Choice choice = mosaic_best_with_both(&fitter->mosaic, fitter_moments(fitter, index),
                                                    fitter->means[index], has_fg ? brush->fg : brush->bg, brush->bg,
                                                    has_fg ? 2 * lambda : INFINITY, 5 * lambda);
        candidates_out[count++] = candidate_of_choice(fitter, index, choice.place, *brush);
        error_limit = min_f(error_limit, choice.error - SHORTEST_NEW_INK * lambda);
    }
    if (has_bg && best->error < error_limit)
        count += candidates_keeping_one(fitter, index, brush, false, lambda, error_limit, candidates_out + count);
    if (has_fg && best->error < error_limit)
        count += candidates_keeping_one(fitter, index, brush, true, lambda, error_limit, candidates_out + count);
    return count;
}
