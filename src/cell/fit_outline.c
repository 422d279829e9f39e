/* Canny's edge detector ("A Computational Approach to Edge Detection", 1986), on colour by Di Zenzo's structure tensor,
 * so that a green tree stands out against a brown fence of the same lightness. */
#include "cell/fit_outline.h"

enum { WINDOW_ACROSS = BLOCKS_ACROSS + 2, WINDOW_DOWN = BLOCKS_DOWN + 2 };

/* The least step in ΔE that is drawn. */
static const float LEAST_STEP = 18;

/* From 0, where the edges in a cell run every way, to 1, where they are parallel. Clutter is not drawn. */
static const float LEAST_COHERENCE = 0.55F;

/* Products of the colour's slopes to the right and downward. */
typedef struct Tensor {
    float xx, yy, xy;
} Tensor;

void outline_store_blocks(const Fitter *fitter, const CellPixels *pixels) {
    const int width = fitter->best.columns * BLOCKS_ACROSS;
    for (int y = 0; y < BLOCKS_DOWN; y++)
        for (int x = 0; x < BLOCKS_ACROSS; x++) {
            const Lab *corner = &pixels->points[2 * y * CELL_WIDTH + 2 * x];
            fitter->blocks[(pixels->row * BLOCKS_DOWN + y) * width + pixels->column * BLOCKS_ACROSS + x] =
                pixels->mean + (corner[0] + corner[1] + corner[CELL_WIDTH] + corner[CELL_WIDTH + 1]) * 0.25F;
        }
}

/* Sobel's slopes, scaled so that a step has its own height. */
static Tensor tensor_at(const Fitter *fitter, int x, int y) {
    const int width = fitter->best.columns * BLOCKS_ACROSS;
    const int height = fitter->best.rows * BLOCKS_DOWN;
    Lab near[3][3];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            near[i][j] = fitter->blocks[clamp_i(y + i - 1, 0, height - 1) * width + clamp_i(x + j - 1, 0, width - 1)];
    const Lab right = (near[0][2] - near[0][0] + 2 * (near[1][2] - near[1][0]) + near[2][2] - near[2][0]) * 0.25F;
    const Lab down = (near[2][0] - near[0][0] + 2 * (near[2][1] - near[0][1]) + near[2][2] - near[0][2]) * 0.25F;
    return (Tensor){float4_dot3(right, right), float4_dot3(down, down), float4_dot3(right, down)};
}

static float energy(Tensor tensor) {
    return tensor.xx + tensor.yy;
}

/* Only the steepest block across an edge counts, so that a line is one character thick. */
static bool is_crest(Tensor window[WINDOW_DOWN][WINDOW_ACROSS], int x, int y) {
    const Tensor own = window[y][x];
    const int across = own.xx > own.yy;
    return energy(own) > square(LEAST_STEP) && energy(own) >= energy(window[y - !across][x - across]) &&
           energy(own) > energy(window[y + !across][x + across]);
}

/* `slope` is the edge's, in degrees up to the right, and `depth` is how far down the cell it lies, from 0 to 1. */
static char stroke_for(float slope, float depth) {
    const float steepness = fabsf(slope);
    if (steepness > 76)
        return '|';
    if (steepness > 48 || (steepness > 32 && depth > 0.3F && depth < 0.7F))
        return slope > 0 ? '/' : '\\';
    if (steepness > 20)
        return depth < 0.35F ? (slope > 0 ? '\'' : '`') : depth < 0.6F ? '-' : '.';
    return depth < 0.25F ? '"' : depth < 0.7F ? '-' : '_';
}

char outline_stroke(const Fitter *fitter, int column, int row) {
    Tensor window[WINDOW_DOWN][WINDOW_ACROSS];
    for (int y = 0; y < WINDOW_DOWN; y++)
        for (int x = 0; x < WINDOW_ACROSS; x++)
            window[y][x] = tensor_at(fitter, column * BLOCKS_ACROSS + x - 1, row * BLOCKS_DOWN + y - 1);
    Tensor sum = {0};
    float depth = 0;
    int crests = 0;
    for (int y = 1; y <= BLOCKS_DOWN; y++)
        for (int x = 1; x <= BLOCKS_ACROSS; x++)
            if (is_crest(window, x, y)) {
                const Tensor own = window[y][x];
                sum = (Tensor){sum.xx + own.xx, sum.yy + own.yy, sum.xy + own.xy};
                depth += energy(own) * ((float)y - 0.5F) / BLOCKS_DOWN;
                crests++;
            }
    /* A line that only clips a corner is left to the cells that it crosses. */
    if (crests < (sum.xx > 2 * sum.yy ? 3 : 2))
        return 0;
    if (square(sum.xx - sum.yy) + 4 * square(sum.xy) < square(LEAST_COHERENCE * energy(sum)))
        return 0;
    return stroke_for(atan2f(2 * sum.xy, sum.yy - sum.xx) * (90 / PI), depth / energy(sum));
}
