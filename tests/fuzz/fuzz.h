/* What the libFuzzer targets share. Each runs in a folder of its own, and first puts its seeds in corpus/ there. */
#pragma once

#include "content/document.h"
#include "support/check.h"
#include "support/export.h"
#include "trace/tracer.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void trace_across(const TraceScene *world, const LightStore *store) {
    const TraceContext shot = {
        .world = world, .camera = camera_rays_create(world->scene->camera.start, 8, 8, 1), .store = store};
    Vec2 points[RAY_BATCH_SIZE];
    Rgb colors[RAY_BATCH_SIZE];
    for (int i = 0; i < RAY_BATCH_SIZE; i++)
        points[i] = (Vec2){(float)(i & 7) + 0.5F, (float)(i >> 3) + 0.5F};
    tracer_trace(&shot, points, RAY_BATCH_SIZE, 1, colors);
}

/* What a reader lets through must also be safe to trace. That is slow, so only some inputs go so far. */
static inline void load_and_trace(const char *path, size_t size) {
    Error error = {""};
    const Kernel *kernel = size % 8 == 0 ? kernel_find(KERNEL_AUTO) : NULL;
    Document *document = document_load((LoadRequest){.name = path, .kernel = kernel}, &error);
    CHECK(document || *error.message, "it was refused with no message");
    if (document && kernel && !document->workbench)
        trace_across(&document->world, NULL);
    document_free(document);
}
