#include "trace/environment.h"

#include "trace/shader.h"

static const float PEAK_OVER_MEAN = 2;

static Vec3 direction_at(const EnvironmentDistribution *peaks, float column, float height) {
    const float azimuth = 2 * PI * (column / (float)peaks->columns - 0.5F);
    const float ring = sqrtf(max_f(0, 1 - height * height));
    return vec3(ring * sinf(azimuth), height, -ring * cosf(azimuth));
}

static float height_of(const EnvironmentDistribution *peaks, int row) {
    return cosf(PI * (float)row / (float)peaks->rows);
}

static float cell_angle(const EnvironmentDistribution *peaks, int row) {
    return (height_of(peaks, row) - height_of(peaks, row + 1)) * 2 * PI / (float)peaks->columns;
}

static float *row_of(const EnvironmentDistribution *peaks, int row) {
    return peaks->cdf + (size_t)row * (size_t)(peaks->columns + 1);
}

/* At the corners of the cells, so that a cell also counts what filtering brings in from its neighbours. */
static float measure_corners(const EnvironmentDistribution *peaks, SkySource source) {
    double sum = 0;
    for (int row = 0; row <= peaks->rows; row++) {
        float *levels = row_of(peaks, row);
        const float height = height_of(peaks, row);
        const float angle = cell_angle(peaks, min_i(row, peaks->rows - 1));
        Vec3 directions[SKY_MAX_COLUMNS + 1];
        Rgb radiances[SKY_MAX_COLUMNS + 1];
        for (int column = 0; column <= peaks->columns; column++)
            directions[column] = direction_at(peaks, (float)column, height);
        source.shader->sky_radiances(source.sky, source.noise, directions, (size_t)peaks->columns + 1, radiances);
        for (int column = 0; column <= peaks->columns; column++) {
            levels[column] = clamp_f(rgb_luminance(radiances[column]), 0, 1e20F);
            sum += (double)(levels[column] * angle);
        }
    }
    return (float)sum / (4 * PI);
}

EnvironmentDistribution environment_distribution_create(SkySource source, Arena *arena) {
    const Sky *sky = source.sky;
    if (!sky->panorama.pixels && sky->softboxes[0] == 0)
        return (EnvironmentDistribution){0};
    EnvironmentDistribution peaks = {.columns = clamp_i(sky->panorama.width, 64, SKY_MAX_COLUMNS),
                                     .rows = clamp_i(sky->panorama.height, 32, 512)};
    peaks.cdf = ARENA_ARRAY(arena, float, (size_t)(peaks.rows + 1) * (size_t)(peaks.columns + 1));
    peaks.row_cdf = ARENA_ARRAY(arena, float, (size_t)peaks.rows + 1);
    if (arena->failed)
        return (EnvironmentDistribution){0};
    const float level = PEAK_OVER_MEAN * measure_corners(&peaks, source);
    for (int row = 0; row < peaks.rows; row++) {
        float *upper = row_of(&peaks, row);
        const float *lower = row_of(&peaks, row + 1);
        float sum = 0;
        for (int column = 0; column < peaks.columns; column++) {
            const float mean = (upper[column] + upper[column + 1] + lower[column] + lower[column + 1]) / 4;
            upper[column] = sum;
            sum += max_f(mean - level, 0);
        }
        upper[peaks.columns] = sum;
        peaks.row_cdf[row + 1] = peaks.row_cdf[row] + sum * cell_angle(&peaks, row);
    }
    peaks.excess = peaks.row_cdf[peaks.rows];
    return peaks.excess > 0 ? peaks : (EnvironmentDistribution){0};
}
