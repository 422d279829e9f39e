#include "trace/exposure.h"

#include "base/random.h"
#include "base/sort.h"
#include "trace/scene_lights.h"
#include "trace/shader.h"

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

static void meter_point(const TraceContext *context, Vec2 point, uint32_t seed, Reading *reading) {
    CameraSample samples[PATHS];
    Rgb radiances[PATHS];
    for (uint32_t i = 0; i < PATHS; i++)
        samples[i] = (CameraSample){point, seed, i};
    context->world->shader->follow_from_camera(&(CameraPaths){context, samples, 0, 1, {.world = context->world}}, PATHS,
                                               radiances);
    if (path_end(radiances[0]) != PATH_END_SURFACE)
        return;
    float level = 0;
    for (size_t i = 0; i < PATHS; i++)
        level += rgb_luminance(radiances[i]) / PATHS;
    Rgb direct;
    tracer_trace(context, &point, 1, 1, &direct);
    reading->missing[reading->count] = max_f(level - rgb_luminance(direct), 0);
    reading->levels[reading->count++] = level;
}

void exposure_meter(TraceScene *world) {
    const Scene *scene = world->scene;
    if (!scene->sky.bounce && !scene_is_lit_by_surfaces(world))
        return;
    const TraceContext context = {.world = world, .camera = camera_rays_create(scene->camera.start, COLUMNS, ROWS, 1)};
    Reading reading;
    reading.count = 0;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            meter_point(&context, (Vec2){(float)column + 0.5F, (float)row + 0.5F},
                        hash_pair((uint32_t)row, (uint32_t)column), &reading);
    if (reading.count < POINTS / 20)
        return;
    sort_floats(reading.levels, reading.count);
    sort_floats(reading.missing, reading.count);
    const float level = reading.levels[reading.count * 3 / 4];
    if (scene->sky.bounce) {
        world->bounced_light = rgb_grey(reading.missing[reading.count / 2] / USUAL_ALBEDO);
        world->sky_irradiance.terms[0] += world->bounced_light;
    }
    if (level > 0 && (scene->sky.bounce || level < DIMMEST_MEANT || level > BRIGHTEST_MEANT))
        world->exposure = TARGET / level;
}
