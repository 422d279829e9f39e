#include "trace/exposure.h"

#include "base/sort.h"
#include "trace/path.h"

enum { COLUMNS = 24, ROWS = 18, POINTS = COLUMNS * ROWS, PATHS = 16 };

/* The upper quartile of the lit surfaces is brought to TARGET, unless it is near enough to be meant as it is. */
static const float TARGET = 0.4F;
static const float DIMMEST_MEANT = 0.2F;
static const float BRIGHTEST_MEANT = 1;
static const float USUAL_ALBEDO = 0.6F;

/* Of the points of the view that show a surface which does not glow. */
typedef struct Reading {
    size_t count;
    float levels[POINTS];
    float missing[POINTS]; /* under direct light */
} Reading;

static void meter_point(const Shot *shot, Vec2 point, uint32_t seed, Reading *reading) {
    Walker walkers[PATHS];
    for (uint32_t i = 0; i < PATHS; i++)
        walkers[i] = walker_from_eye(&shot->lens, point, 1, (Dice){seed, i, 0});
    paths_follow(&(Transport){.stage = shot->stage}, walkers, PATHS);
    if (walkers[0].saw_source)
        return;
    float level = 0;
    for (size_t i = 0; i < PATHS; i++)
        level += rgb_luminance(walkers[i].radiance) / PATHS;
    Rgb direct;
    tracer_trace(shot, &point, 1, 1, &direct);
    reading->missing[reading->count] = max_f(level - rgb_luminance(direct), 0);
    reading->levels[reading->count++] = level;
}

void exposure_meter(Stage *stage) {
    const Scene *scene = stage->scene;
    if (!scene->sky.bounce && !stage_is_lit_by_surfaces(stage))
        return;
    const Shot shot = {.stage = stage, .lens = lens_create(scene->camera.start, COLUMNS, ROWS, 1)};
    Reading reading;
    reading.count = 0;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            meter_point(&shot, (Vec2){(float)column + 0.5F, (float)row + 0.5F},
                        hash_pair((uint32_t)row, (uint32_t)column), &reading);
    if (reading.count < POINTS / 20)
        return;
    sort_floats(reading.levels, reading.count);
    sort_floats(reading.missing, reading.count);
    const float level = reading.levels[reading.count * 3 / 4];
    if (scene->sky.bounce)
        stage->sky_light.terms[0] += rgb_grey(reading.missing[reading.count / 2] / USUAL_ALBEDO);
    if (level > 0 && (scene->sky.bounce || level < DIMMEST_MEANT || level > BRIGHTEST_MEANT))
        stage->exposure = TARGET / level;
}
