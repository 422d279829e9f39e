#include "trace/sky.h"

#include "trace/shader.h"

enum { BIN_COLUMNS = 64, BIN_ROWS = 32 };

static inline void harmonics(Vec3 d, float basis_out[9]) {
    basis_out[0] = 1;
    basis_out[1] = d.x;
    basis_out[2] = d.y;
    basis_out[3] = d.z;
    basis_out[4] = d.x * d.y;
    basis_out[5] = d.y * d.z;
    basis_out[6] = d.x * d.z;
    basis_out[7] = 3 * d.y * d.y - 1;
    basis_out[8] = d.x * d.x - d.z * d.z;
}

/* A row of the grid of longitude and latitude that the sky is summed over. */
typedef struct SkyRow {
    int columns;
    float solid_angle; /* of each cell */
    Vec3 directions[SKY_MAX_COLUMNS];
    Rgb radiances[SKY_MAX_COLUMNS];
} SkyRow;

/* Summing differences from `reference` keeps a plain sky exact. */
static void add_to_harmonics(const SkyRow *row, Rgb reference, SkyIrradiance *light) {
    /* Each harmonic's mean square, inverted, times what the cosine lobe leaves of its band: 1, 2/3 or 1/4. */
    static const float GAINS[9] = {1, 2, 2, 2, 3.75F, 3.75F, 3.75F, 0.3125F, 0.9375F};
    SkyIrradiance sum = {0};
    for (int column = 0; column < row->columns; column++) {
        float basis[9];
        harmonics(row->directions[column], basis);
        for (int i = 0; i < 9; i++)
            sum.terms[i] += (row->radiances[column] - reference) * basis[i];
    }
    for (int i = 0; i < 9; i++)
        light->terms[i] += sum.terms[i] * (row->solid_angle / (4 * PI) * GAINS[i]);
}

static void add_to_bins(const SkyRow *row, SkyBin bins[BIN_COLUMNS]) {
    for (int column = 0; column < row->columns; column++) {
        SkyBin *bin = &bins[column * BIN_COLUMNS / row->columns];
        bin->light += row->radiances[column] * row->solid_angle;
        bin->direction = vec3_along(bin->direction, row->directions[column], row->solid_angle);
        bin->solid_angle += row->solid_angle;
    }
}

/* The grid is a panorama's own, so that a small sun in it is not missed. */
SkyIrradiance sky_integrate(SkySource source, BlurredSky *blurred_out) {
    const int rows = clamp_i(source.sky->panorama.height, 2 * BIN_ROWS, SKY_MAX_COLUMNS / 2);
    SkyRow row;
    row.columns = clamp_i(source.sky->panorama.width, BIN_COLUMNS, SKY_MAX_COLUMNS);
    Vec2 ring[SKY_MAX_COLUMNS];
    for (int column = 0; column < row.columns; column++) {
        const float azimuth = 2 * PI * (((float)column + 0.5F) / (float)row.columns - 0.5F);
        ring[column] = (Vec2){sinf(azimuth), -cosf(azimuth)};
    }
    Rgb reference;
    source.shader->sky_radiances(source.sky, source.noise, &(Vec3){1, 0, 0}, 1, &reference);
    SkyIrradiance light = {{reference}};
    SkyBin bins[BIN_ROWS * BIN_COLUMNS] = {0};
    for (int y = 0; y < rows; y++) {
        const float polar = PI * ((float)y + 0.5F) / (float)rows;
        const Vec2 slant = {sinf(polar), cosf(polar)};
        row.solid_angle = 4 * PI * slant.x * sinf(PI / (float)(2 * rows)) / (float)row.columns;
        for (int column = 0; column < row.columns; column++)
            row.directions[column] = vec3(slant.x * ring[column].x, slant.y, slant.x * ring[column].y);
        source.shader->sky_radiances(source.sky, source.noise, row.directions, (size_t)row.columns, row.radiances);
        add_to_harmonics(&row, reference, &light);
        add_to_bins(&row, &bins[y * BIN_ROWS / rows * BIN_COLUMNS]);
    }
    for (size_t i = 0; i < COUNT_OF(bins); i++)
        bins[i].direction = vec3_normalize(bins[i].direction);
    if (blurred_out)
        source.shader->blur_sky(bins, COUNT_OF(bins), blurred_out);
    return light;
}
