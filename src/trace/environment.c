#include "trace/environment.h"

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
static float measure_corners(const EnvironmentDistribution *peaks, const Sky *sky, const Noise *noise) {
    double sum = 0;
    for (int row = 0; row <= peaks->rows; row++) {
        float *levels = row_of(peaks, row);
        const float height = height_of(peaks, row);
        const float angle = cell_angle(peaks, min_i(row, peaks->rows - 1));
        for (int column = 0; column <= peaks->columns; column++) {
            const Rgb radiance = sky_radiance(sky, noise, direction_at(peaks, (float)column, height), 0);
            levels[column] = clamp_f(rgb_luminance(radiance), 0, 1e20F);
            sum += (double)(levels[column] * angle);
        }
    }
    return (float)sum / (4 * PI);
}

EnvironmentDistribution environment_distribution_create(const Sky *sky, const Noise *noise, Arena *arena) {
    if (!sky->panorama.pixels && sky->softboxes[0] == 0)
        return (EnvironmentDistribution){0};
    EnvironmentDistribution peaks = {.columns = clamp_i(sky->panorama.width, 64, 1024),
                                     .rows = clamp_i(sky->panorama.height, 32, 512)};
    peaks.cdf = ARENA_ARRAY(arena, float, (size_t)(peaks.rows + 1) * (size_t)(peaks.columns + 1));
    peaks.row_cdf = ARENA_ARRAY(arena, float, (size_t)peaks.rows + 1);
    if (arena->failed)
        return (EnvironmentDistribution){0};
    const float level = PEAK_OVER_MEAN * measure_corners(&peaks, sky, noise);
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

/* Finds the step of a running sum that holds that share of it, and leaves in `share` how far into the step it is. */
static int find_step(const float *cdf, int count, float *share) {
    const float wanted = min_f(*share, 1 - 0x1p-22F) * cdf[count];
    int low = 0;
    for (int high = count; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(cdf[middle] <= wanted ? &low : &high) = middle;
    }
    *share = saturate((wanted - cdf[low]) / (cdf[low + 1] - cdf[low]));
    return low;
}

static float pdf_in(const EnvironmentDistribution *peaks, int column, int row) {
    return (row_of(peaks, row)[column + 1] - row_of(peaks, row)[column]) / peaks->excess;
}

EnvironmentSample environment_sample(const EnvironmentDistribution *peaks, Vec2 at) {
    const int row = find_step(peaks->row_cdf, peaks->rows, &at.y);
    const int column = find_step(row_of(peaks, row), peaks->columns, &at.x);
    const float height = lerp(height_of(peaks, row), height_of(peaks, row + 1), at.y);
    return (EnvironmentSample){direction_at(peaks, (float)column + at.x, height), pdf_in(peaks, column, row)};
}

float environment_pdf(const EnvironmentDistribution *peaks, Vec3 direction) {
    if (peaks->rows == 0)
        return 0;
    const int column = floor_to_int((0.5F + atan2f(direction.x, -direction.z) / (2 * PI)) * (float)peaks->columns);
    const int row = floor_to_int(acosf(clamp_f(direction.y, -1, 1)) / PI * (float)peaks->rows);
    return pdf_in(peaks, clamp_i(column, 0, peaks->columns - 1), clamp_i(row, 0, peaks->rows - 1));
}
