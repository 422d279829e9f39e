#include "trace/exposure.h"

#include "base/sort.h"
#include "trace/tracer.h"

enum { COLUMNS = 32, ROWS = 24, POINTS = COLUMNS * ROWS };

/* The upper quartile of the lit surfaces is brought to TARGET, unless it is near enough to be meant as it is. */
static const float TARGET = 0.4F;
static const float DIMMEST_MEANT = 0.2F;
static const float BRIGHTEST_MEANT = 1;

/* The luminance of those points of the view that show a surface which does not glow, in rising order. */
static size_t meter_view(const Stage *stage, float levels_out[POINTS]) {
    const Shot shot = {.stage = stage, .lens = lens_create(stage->scene->camera.start, COLUMNS, ROWS, 1)};
    size_t count = 0;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            const Vec2 point = {(float)column + 0.5F, (float)row + 0.5F};
            const Ray ray = {shot.lens.position, lens_direction(&shot.lens, point), RAY_ENDLESS};
            const Hit hit = stage->kernel->nearest_one(&stage->world, ray);
            if (hit.instance == NO_INSTANCE ||
                float4_max3(stage_material_at(stage, hit.instance, hit.triangle)->emit) > 0)
                continue;
            Rgb color;
            tracer_trace(&shot, &point, 1, 1, &color);
            levels_out[count++] = rgb_luminance(color);
        }
    sort_floats(levels_out, count);
    return count;
}

void exposure_meter(Stage *stage) {
    const Scene *scene = stage->scene;
    const bool has_own_unit =
        scene->contents.lights.count == 0 && (stage->emitters.count > 0 || scene->sky.panorama.pixels);
    float levels[POINTS];
    const size_t count = has_own_unit || scene->sky.bounce > 0 ? meter_view(stage, levels) : 0;
    if (count < POINTS / 20)
        return;
    const float ambient = levels[count * 3 / 4] * scene->sky.bounce;
    const float level = levels[count * 3 / 4] + ambient * 0.6F; /* a usual albedo */
    stage->sky_light.terms[0] += rgb_grey(ambient);
    if (level > 0 && (scene->sky.bounce > 0 || level < DIMMEST_MEANT || level > BRIGHTEST_MEANT))
        stage->exposure = TARGET / level;
}
