#include "sample/variance.h"

/* Not zero: a ramp that fits five samples may still be an edge that happens to pass between them. */
static const float RAMP_WEIGHT = 0.45F;

static uint64_t packed_rows(const Lattice *lattice, Region region, int top, int most_rows) {
    uint64_t bits = 0;
    for (int y = min_i(top + most_rows - 1, region.height); y >= top; y--)
        bits = bits << (region.width + 1) | lattice_row(lattice, region.x, region.y + y, region.width + 1);
    return bits;
}

RegionVariance region_variance(const Lattice *lattice, Region region, Fill fill) {
    const int right = region.x + region.width;
    const int bottom = region.y + region.height;
    /* Colours are taken from the first corner's, which keeps the sums small. */
    const Lab origin = lattice_lab(lattice, region.x, region.y);
    const Lab across = lattice_lab(lattice, right, region.y) - origin;
    const Lab down = lattice_lab(lattice, region.x, bottom) - origin;
    const Lab twist = lattice_lab(lattice, right, bottom) - origin - across - down;
    const Vec2 step = {1 / (float)region.width, 1 / (float)region.height};
    Lab sum = {0};
    Lab squares = {0};
    float off_ramp = 0;
    uint32_t worst = 0; /* a distance's bits, which sort as it does, with the sample's place in the low twelve */
    float count = 0;
    /* As many rows as fit are packed in a word: a loop for each row would mostly be a mispredicted branch. */
    const int row_bits = region.width + 1;
    const int word_rows = 64 / row_bits;
    const int inverse_row_bits = 4096 / row_bits + 1;
    for (int top = 0; top <= region.height; top += word_rows)
        for (uint64_t bits = packed_rows(lattice, region, top, word_rows); bits; bits &= bits - 1) {
            const int row = __builtin_ctzll(bits) * inverse_row_bits >> 12;
            const int x = __builtin_ctzll(bits) - row * row_bits;
            const int y = top + row;
            const float v = (float)y * step.y;
            const Lab color = lattice_lab(lattice, region.x + x, region.y + y) - origin;
            const Lab residue = color - down * v - (across + twist * v) * ((float)x * step.x);
            sum += color;
            squares += color * color;
            const float distance2 = float4_dot3(residue, residue);
            const uint32_t marked = (bits_of_float(distance2) & ~0xFFFU) | (uint32_t)(y << 6 | x);
            worst = marked > worst ? marked : worst;
            off_ramp += distance2;
            count++;
        }
    const float variance = max_f(0, float4_sum3(squares - sum * sum / count) / count);
    return (RegionVariance){fill == FILL_FLAT ? variance : lerp(off_ramp / count, variance, RAMP_WEIGHT),
                            {worst & 63, worst >> 6 & 63},
                            float_of_bits(worst & ~0xFFFU)};
}
