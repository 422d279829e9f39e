#include "trace/tracer.h"

#include "trace/shader.h"

void tracer_trace(const TraceContext *context, const Vec2 *pixels, size_t count, float footprint, Rgb *colors_out) {
    for (size_t first = 0; first < count; first += TRACER_MAX_PIXELS)
        context->world->shader->trace(context, pixels + first, min_size(count - first, TRACER_MAX_PIXELS), footprint,
                                      colors_out + first);
}
