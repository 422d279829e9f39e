/* Samples of the lights, for callers that take them one by one. */
#include "trace/kernel/entries.h"
#include "trace/kernel/lights.h"
#include "trace/kernel/sampling.h"

void shader_sobol_points(uint32_t seed, uint32_t first_index, int dimension, size_t count, Vec2 *points_out) {
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const SobolPacket sequence = {seed + (LaneUints){0}, first_index + (uint32_t)first + (LaneUints)lanes_index()};
        const Lanes2 points = sobol_2d(&sequence, ints_splat(dimension));
        for (size_t lane = 0; lane < min_size(count - first, LANE_COUNT); lane++)
            points_out[first + lane] = (Vec2){points.x[lane], points.y[lane]};
    }
}

void shader_sample_emitters(const TraceScene *world, const float *picks, const Vec2 *places, size_t count,
                            EmitterPoint *points_out) {
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const int used = (int)min_size(count - first, LANE_COUNT);
        Lanes2 at = lanes2_load(&places[first], count - first);
        Lanes pick = {0};
        for (int lane = 0; picks && lane < used; lane++)
            pick[lane] = picks[first + (size_t)lane];
        EmitterPacket points;
        const LaneInts chosen = emitters_pick(&world->emitters, picks ? &pick : &at.x);
        emitters_points(world, chosen, at, &points);
        for (int lane = 0; lane < used; lane++)
            points_out[first + (size_t)lane] = (EmitterPoint){lanes3_lane(points.position, lane),
                                                              lanes3_lane(points.normal, lane),
                                                              lanes3_lane_rgb(points.radiance, lane),
                                                              points.pdf[lane],
                                                              points.ray_epsilon[lane],
                                                              lanes_bits(points.is_two_sided) >> lane & 1};
    }
}

void shader_sample_sky(const TraceScene *world, const Vec2 *places, size_t count, SkySample *samples_out) {
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const LightPacket light = sample_environment(world, lanes2_load(&places[first], count - first));
        const Lanes lamp_share = environment_lamp_share(light.pdf);
        for (int lane = 0; lane < (int)min_size(count - first, LANE_COUNT); lane++)
            samples_out[first + (size_t)lane] =
                (SkySample){lanes3_lane(light.direction, lane), lanes3_lane_rgb(light.irradiance, lane) / PI,
                            light.pdf[lane], lamp_share[lane]};
    }
}
