/* One step of Lloyd's algorithm: with the glyphs fixed, each colour's least-squares value has a closed form. */
#include "cell/refine_colors.h"

/* A cell that is to be written, and the least-squares terms of its background (0) and foreground (1). */
typedef struct InkUse {
    Cell *cell;
    Lab sums[2];
    float weights[2];
} InkUse;

static InkUse use_of(const RowTask *task, int column, Cell *cell) {
    const Fitter *fitter = task->fitter;
    const size_t index = task->first_cell + (size_t)column;
    const GlyphPlace place = mosaic_find(&fitter->mosaic, cell->code);
    InkUse use = {.cell = cell};
    if (place.glyph < 0 || task->states[column].is_text)
        return use;
    const float weight = task->states[column].weight;
    const float cover = fitter->mosaic.cover[place.glyph / 4][place.glyph % 4];
    const float cover2 = fitter->mosaic.cover2[place.glyph / 4][place.glyph % 4];
    const Lab moment = moment_of(fitter_moments(fitter, index), place.glyph);
    const Lab mean = fitter->means[index];
    /* Where a glyph covers points in part, the two colours depend on each other; take the cell's own best pair. */
    const Lab contrast = moment * fitter->mosaic.inverse_spread[place.glyph / 4][place.glyph % 4];
    const Lab off = mean - contrast * (cover / CELL_POINTS);
    const int on = !place.inverted;
    use.weights[on] = weight * cover2;
    use.weights[!on] = weight * (CELL_POINTS - 2 * cover + cover2);
    use.sums[on] = (off + contrast) * use.weights[on];
    use.sums[!on] = off * use.weights[!on];
    return use;
}

static Ink *ink_in(const InkUse *use, int role) {
    return role ? &use->cell->fg : &use->cell->bg;
}

/* Follows a colour from one cell for as long as the terminal's pen keeps it, and replaces it by the best colour for all
 * those cells. */
static void refine_color(const Palette *palette, InkUse *uses, int count, int role) {
    const Ink ink = *ink_in(uses, role);
    Lab sum = {0};
    float weight = 0;
    int end = 0;
    for (; end < count; end++) {
        const Cell *cell = uses[end].cell;
        const bool as_fg = cell->fg == ink && cell->code != ' ';
        if (!as_fg && cell->bg != ink && (cell->code != ' ' || role == 0))
            break;
        for (int r = 0; r <= as_fg; r++)
            if (*ink_in(&uses[end], r) == ink) {
                sum += uses[end].sums[r];
                weight += uses[end].weights[r];
                uses[end].weights[r] = 0;
                role = as_fg || (cell->code == ' ' && role == 1);
            }
    }
    const Ink better = end > 1 ? palette_ink(palette, sum / weight) : ink;
    if (ansi_ink_bytes(better, false) > ansi_ink_bytes(ink, false))
        return;
    for (int i = 0; i < end; i++)
        for (int r = 0; r < 2; r++)
            if (*ink_in(&uses[i], r) == ink)
                *ink_in(&uses[i], r) = better;
}

void refine_row_colors(const RowTask *task, Cell *row) {
    if (task->fitter->style.color != COLOR_TRUE || !glyphs_are_mosaic(task->fitter->style.glyphs))
        return;
    InkUse uses[GRID_MAX_SIDE];
    int count = 0;
    for (int column = 0; column < task->columns; column++)
        if (!cell_looks_same(row[column], task->shown[column]))
            uses[count++] = use_of(task, column, &row[column]);
    for (int i = 0; i < count; i++)
        for (int role = 0; role < 2; role++)
            if (uses[i].weights[role] > 0 && *ink_in(&uses[i], role) < INK_INDEXED)
                refine_color(&task->fitter->palette, uses + i, count - i, role);
}
