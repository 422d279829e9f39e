#include "cell/offer.h"

/* With many colours and a mosaic, any cell can be priced against the picture itself. The other styles are an art of
 * their own, with boosted colours and dither, and are priced by how far a cell is from the best fit. */
static bool is_priced_exactly(const Fitter *fitter) {
    const ColorMode color = fitter->style.color;
    return glyphs_are_mosaic(fitter->style.glyphs) && (color == COLOR_TRUE || color == COLOR_256);
}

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

static float distance_from_best(const Fitter *fitter, const Offer *best, uint32_t code, const Brush *brush) {
    const float cover = cover_of(fitter, code);
    const float best_cover = cover_of(fitter, best->code);
    if (cover < 0)
        return FOREIGN_ERROR;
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
        return FOREIGN_ERROR;
    return mosaic_error(&fitter->mosaic, fitter_moments(fitter, index), mean, place.glyph,
                        place.inverted ? brush->bg : brush->fg, place.inverted ? brush->fg : brush->bg);
}

static Brush brush_of(const Palette *palette, Cell cell) {
    const Lab bg = cell.bg == INK_DEFAULT ? (Lab){0} : palette_look(palette, cell.bg);
    const Lab fg = cell.code == ' ' ? bg : cell.fg == INK_DEFAULT ? (Lab){90, 0, 0, 0} : palette_look(palette, cell.fg);
    return (Brush){fg, bg, {cell.fg, cell.bg}};
}

Offer offer_of_cell(const Fitter *fitter, size_t index, Cell cell) {
    Offer offer = {brush_of(&fitter->palette, cell), cell.code, 0};
    const Cell best = fitter->best.cells[index];
    if (cell.code == CELL_UNKNOWN || (cell.bg == INK_DEFAULT) != (best.bg == INK_DEFAULT))
        offer.error = FOREIGN_ERROR;
    else if (is_priced_exactly(fitter))
        offer.error = exact_error(fitter, index, cell.code, &offer.brush);
    else if (!cell_looks_same(cell, best))
        offer.error = distance_from_best(fitter, &(Offer){brush_of(&fitter->palette, best), best.code, 0}, cell.code,
                                         &offer.brush);
    return offer;
}

static Offer priced(const Fitter *fitter, size_t index, const Offer *best, uint32_t code, Brush brush) {
    return (Offer){brush, code,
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

size_t offers_with_new_inks(const Fitter *fitter, size_t index, const Offer *best, Offer *offers_out) {
    const Palette *palette = &fitter->palette;
    size_t count = 0;
    if (fitter->style.color == COLOR_TRUE) {
        const Brush short_bg = with_entry_near(palette, best->brush, false, best->brush.bg);
        offers_out[count++] = priced(fitter, index, best, best->code, short_bg);
        if (best->code != ' ') {
            offers_out[count++] =
                priced(fitter, index, best, best->code, with_entry_near(palette, short_bg, true, best->brush.fg));
            offers_out[count++] =
                priced(fitter, index, best, best->code, with_entry_near(palette, best->brush, true, best->brush.fg));
        }
    }
    if (is_priced_exactly(fitter) && best->code != ' ') {
        const Lab mean = fitter->means[index];
        offers_out[count++] = priced(fitter, index, best, ' ', with_entry_near(palette, best->brush, false, mean));
        if (fitter->style.color == COLOR_TRUE)
            offers_out[count++] = (Offer){with_ink(best->brush, false, palette_ink(palette, mean), mean), ' ', 0};
    }
    return count;
}

static size_t offers_keeping_one(const Fitter *fitter, size_t index, const Brush *brush, bool keep_fg,
                                 float error_limit, Offer *offers_out) {
    const Palette *palette = &fitter->palette;
    const Mosaic *mosaic = &fitter->mosaic;
    const Moments *moments = fitter_moments(fitter, index);
    const Lab mean = fitter->means[index];
    Lab other;
    const Choice choice = mosaic_best_with_one(mosaic, moments, mean, keep_fg ? brush->fg : brush->bg, keep_fg, &other);
    if (!(choice.error < error_limit))
        return 0;
    size_t count = 0;
    offers_out[count++] = (Offer){.brush = with_entry_near(palette, *brush, !keep_fg, other)};
    if (fitter->style.color == COLOR_TRUE) {
        const Rgb color = rgb_from_lab(other);
        const Rgb shown = float4_min(float4_max(color, rgb_grey(0)), rgb_grey(1));
        const Lab look = float4_max3(float4_abs(color - shown)) > 0 ? lab_from_rgb(shown) : other;
        offers_out[count++] = (Offer){.brush = with_ink(*brush, !keep_fg, ink_from_srgb8(srgb8_from_rgb(shown)), look)};
    }
    const bool inverted = choice.place.inverted;
    for (Offer *offer = offers_out; offer < offers_out + count; offer++) {
        offer->code = mosaic_code(mosaic, choice.place);
        offer->error =
            mosaic_error(mosaic, moments, mean, choice.place.glyph, inverted ? offer->brush.bg : offer->brush.fg,
                         inverted ? offer->brush.fg : offer->brush.bg);
    }
    return count;
}

static size_t offers_of_best_glyph(const Fitter *fitter, size_t index, const Offer *best, const Brush *brush,
                                   Offer *offers_out) {
    const bool has_fg = brush->pen.fg != INK_UNKNOWN && best->code != ' ';
    const bool has_bg = brush->pen.bg != INK_UNKNOWN;
    size_t count = 0;
    if (has_bg)
        offers_out[count++] =
            priced(fitter, index, best, best->code, with_ink(best->brush, false, brush->pen.bg, brush->bg));
    if (has_fg)
        offers_out[count++] =
            priced(fitter, index, best, best->code, with_ink(best->brush, true, brush->pen.fg, brush->fg));
    if (has_fg && has_bg)
        offers_out[count++] = priced(fitter, index, best, best->code, *brush);
    return count;
}

size_t offers_with_brush(const Fitter *fitter, size_t index, const Offer *best, const Brush *brush, float byte_price,
                         float error_limit, Offer *offers_out) {
    if (!is_priced_exactly(fitter))
        return offers_of_best_glyph(fitter, index, best, brush, offers_out);
    const bool has_fg = brush->pen.fg != INK_UNKNOWN;
    const bool has_bg = brush->pen.bg != INK_UNKNOWN;
    size_t count = is_shade(best->code) ? offers_of_best_glyph(fitter, index, best, brush, offers_out) : 0;
    if (has_bg) {
        const Choice choice =
            mosaic_best_with_both(&fitter->mosaic, fitter_moments(fitter, index), fitter->means[index],
                                  has_fg ? brush->fg : brush->bg, brush->bg, has_fg ? 2 * byte_price : INFINITY);
        offers_out[count++] = (Offer){*brush, mosaic_code(&fitter->mosaic, choice.place), choice.error};
        error_limit = min_f(error_limit, choice.error - SHORTEST_NEW_INK * byte_price);
    }
    if (has_bg && best->error < error_limit)
        count += offers_keeping_one(fitter, index, brush, false, error_limit, offers_out + count);
    if (has_fg && best->error < error_limit)
        count += offers_keeping_one(fitter, index, brush, true, error_limit, offers_out + count);
    return count;
}
