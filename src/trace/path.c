#include "trace/path.h"

#include "base/random.h"
#include "trace/shader.h"

enum { PATHS_A_PIXEL = 4 };

static void trace_batch(const TraceContext *context, const Vec2 *pixels, size_t count, float footprint,
                        Rgb *colors_out) {
    CameraSample samples[PATHS_A_PIXEL * RAY_BATCH_SIZE];
    const Transport transport = {context->world, .leaves_caustics = true, .shadows_pass_glass = true};
    Rgb radiances[PATHS_A_PIXEL * RAY_BATCH_SIZE];
    for (size_t i = 0; i < count; i++) {
        const uint32_t seed = hash_pair(bits_of_float(pixels[i].x), bits_of_float(pixels[i].y));
        for (uint32_t turn = 0; turn < PATHS_A_PIXEL; turn++)
            samples[turn * count + i] = (CameraSample){pixels[i], seed, turn};
        colors_out[i] = float4_splat(0);
    }
    context->world->shader->follow_from_camera(&(CameraPaths){context, samples, 0, footprint, transport},
                                               PATHS_A_PIXEL * count, radiances);
    for (size_t turn = 0; turn < PATHS_A_PIXEL; turn++)
        for (size_t i = 0; i < count; i++) {
            const Rgb radiance = radiances[turn * count + i];
            colors_out[i] += (Rgb){radiance[0], radiance[1], radiance[2], path_end(radiance) == PATH_END_NOTHING};
        }
    context->world->shader->display(context, colors_out, count, 1.0F / PATHS_A_PIXEL);
}

void paths_trace(const TraceContext *context, const Vec2 *pixels, size_t count, float footprint, Rgb *colors_out) {
    for (size_t first = 0; first < count; first += RAY_BATCH_SIZE)
        trace_batch(context, pixels + first, min_size(count - first, RAY_BATCH_SIZE), footprint, colors_out + first);
}
