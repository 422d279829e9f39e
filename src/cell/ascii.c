#include "cell/ascii.h"

#include <stdlib.h>

/* Characters with their ink spread about the middle, which read as a tone and not as a direction. */
static const char RAMP[] = " .:+oX#@";
static const char EDGES[] = "_-=.,'`\"^/\\|()[]LJ7YPFbdpqjwgM";

/* The spread of levels in a cell from which its shape is drawn. */
static const float EDGE_SPREAD = 0.09F;

/* Blurring lets a line match a stroke that is a little to one side of it. Returns the spread before scaling. */
static float shape_vector_of(const Float4 rows[CELL_HEIGHT], ShapeVector *outline_out) {
    Float4 sum = {0};
    for (int band = 0; band < ASCII_BANDS; band++) {
        const Float4 v = (rows[2 * band] + rows[2 * band + 1]) * 0.4F +
                         (rows[max_i(2 * band - 1, 0)] + rows[min_i(2 * band + 2, CELL_HEIGHT - 1)]) * 0.1F;
        sum += outline_out->bands[band] =
            v * 0.6F + ((Float4){v[1], v[0], v[1], v[2]} + (Float4){v[0], v[2], v[3], v[3]}) * 0.2F;
    }
    const float mean = (float4_sum3(sum) + sum[3]) / (4 * ASCII_BANDS);
    Float4 squares = {0};
    for (int band = 0; band < ASCII_BANDS; band++) {
        outline_out->bands[band] -= mean;
        squares += outline_out->bands[band] * outline_out->bands[band];
    }
    const float length = sqrtf(float4_sum3(squares) + squares[3]);
    for (int band = 0; band < ASCII_BANDS; band++)
        outline_out->bands[band] *= 1 / max_f(length, 1e-9F);
    return length / 4;
}

static float mean_of(const Float4 rows[CELL_HEIGHT]) {
    Float4 sum = {0};
    for (int y = 0; y < CELL_HEIGHT; y++)
        sum += rows[y];
    return (float4_sum3(sum) + sum[3]) / CELL_POINTS;
}

static AsciiGlyph measure(char character, float full_ink) {
    const char *digits = INK_TABLE[character - ' '];
    Float4 rows[CELL_HEIGHT];
    for (int point = 0; point < CELL_POINTS; point++, digits += 2)
        rows[point / CELL_WIDTH][point % CELL_WIDTH] =
            (float)strtol((const char[]){digits[0], digits[1], 0}, NULL, 16) / 255;
    AsciiGlyph glyph = {.character = character, .ink = mean_of(rows) / full_ink};
    shape_vector_of(rows, &glyph.shape);
    return glyph;
}

void ascii_font_init(AsciiFont *font) {
    const float full_ink = measure('@', 1).ink;
    font->ramp_count = font->edge_count = 0;
    for (int i = 0; i < INK_CHARACTERS; i++)
        font->cover[i] = measure((char)(' ' + i), 1).ink;
    for (const char *character = RAMP; *character; character++) {
        const AsciiGlyph glyph = measure(*character, full_ink);
        int place = font->ramp_count++;
        for (; place > 0 && font->ramp[place - 1].ink > glyph.ink; place--)
            font->ramp[place] = font->ramp[place - 1];
        font->ramp[place] = glyph;
    }
    for (const char *character = EDGES; *character; character++)
        font->edges[font->edge_count++] = measure(*character, full_ink);
}

static const AsciiGlyph *pick_by_ink(const AsciiFont *font, float level) {
    const AsciiGlyph *glyph = font->ramp;
    while (glyph + 1 < font->ramp + font->ramp_count && level > (glyph[0].ink + glyph[1].ink) / 2)
        glyph++;
    return glyph;
}

char ascii_pick(const AsciiFont *font, const Float4 levels[CELL_HEIGHT]) {
    const float level = mean_of(levels);
    ShapeVector shape;
    const float spread = shape_vector_of(levels, &shape);
    const AsciiGlyph *best = pick_by_ink(font, level);
    if (spread < EDGE_SPREAD)
        return best->character;
    /* The stronger the edge, the more its shape counts against its tone. */
    const float tone_weight = 0.2F / spread;
    float best_score = 0.3F;
    for (const AsciiGlyph *glyph = font->edges; glyph < font->edges + font->edge_count; glyph++) {
        Float4 products = {0};
        for (int band = 0; band < ASCII_BANDS; band++)
            products += shape.bands[band] * glyph->shape.bands[band];
        const float score = float4_sum3(products) + products[3] - tone_weight * square(glyph->ink - level);
        if (score > best_score) {
            best_score = score;
            best = glyph;
        }
    }
    return best->character;
}
