#include "peer.h"

#include "base/clock.h"
#include "support/check.h"

const Call CALLS[CALL_COUNT] = {
    {"single", 1, false, false},
    {"single, coherent", 1, false, true},
    {"4", 4, false, false},
    {"4, coherent", 4, false, true},
    {"8", 8, false, false},
    {"8, coherent", 8, false, true},
    {"16", 16, false, false},
    {"16, coherent", 16, false, true},
#if RTC_VERSION_MAJOR == 3
    {"stream", 1, true, false},
    {"stream, coherent", 1, true, true},
    {"stream of 8s", 8, true, false},
    {"stream of 8s, coherent", 8, true, true},
    {"stream of 16s", 16, true, false},
    {"stream of 16s, coherent", 16, true, true},
#endif
};

double peer_build(RTCDevice device, const Export *mesh, RTCScene *scene_out) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3),
                                   mesh->vertex_count),
           mesh->positions, mesh->vertex_count * sizeof(Vec3));
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(Triangle),
                                   mesh->triangle_count),
           mesh->triangles, mesh->triangle_count * sizeof(Triangle));
    rtcCommitGeometry(geometry);
    *scene_out = rtcNewScene(device);
    rtcAttachGeometry(*scene_out, geometry);
    rtcReleaseGeometry(geometry);
    const double start_s = clock_now_s();
    rtcCommitScene(*scene_out);
    const double took_s = clock_now_s() - start_s;
    CHECK(rtcGetDeviceError(device) == RTC_ERROR_NONE, "Embree could not build its tree");
    return took_s;
}

/* Each of Embree's packets is these rows, with a value for each ray. */
enum { ORIGIN = 0, DIRECTION = 4, REACH = 8, MASK = 9, GEOMETRY = 18, ROWS = sizeof(struct RTCRayHit) / sizeof(float) };

_Static_assert(sizeof(struct RTCRayHit16) <= ROWS * 16 * sizeof(float) &&
                   offsetof(struct RTCRayHit16, hit.geomID) == GEOMETRY * 16 * sizeof(float),
               "the rows are as rtcore_ray.h has them");

#define SPECIALIZED static inline __attribute__((always_inline))

alignas(64) static const int ALL[16] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

#if RTC_VERSION_MAJOR == 3

typedef struct RTCIntersectContext PeerOptions;

static PeerOptions options_for(Call call) {
    PeerOptions context;
    rtcInitIntersectContext(&context);
    context.flags = call.is_coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    return context;
}

SPECIALIZED void trace_packet(RTCScene scene, PeerOptions *context, void *rays, int width, bool any) {
    if (width == 1)
        any ? rtcOccluded1(scene, context, rays) : rtcIntersect1(scene, context, rays);
    else if (width == 4)
        any ? rtcOccluded4(ALL, scene, context, rays) : rtcIntersect4(ALL, scene, context, rays);
    else if (width == 8)
        any ? rtcOccluded8(ALL, scene, context, rays) : rtcIntersect8(ALL, scene, context, rays);
    else
        any ? rtcOccluded16(ALL, scene, context, rays) : rtcIntersect16(ALL, scene, context, rays);
}

SPECIALIZED void trace_stream(RTCScene scene, PeerOptions *context, void *rays, int width, bool any) {
    const size_t stride = sizeof(float) * ROWS * width;
    if (width == 1 && any)
        rtcOccluded1M(scene, context, rays, RAY_BATCH_SIZE, stride);
    else if (width == 1)
        rtcIntersect1M(scene, context, rays, RAY_BATCH_SIZE, stride);
    else if (any)
        rtcOccludedNM(scene, context, rays, width, RAY_BATCH_SIZE / width, stride);
    else
        rtcIntersectNM(scene, context, rays, width, RAY_BATCH_SIZE / width, stride);
}

#else

typedef struct PeerOptions {
    struct RTCIntersectArguments nearest;
    struct RTCOccludedArguments any;
} PeerOptions;

static PeerOptions options_for(Call call) {
    PeerOptions options;
    rtcInitIntersectArguments(&options.nearest);
    rtcInitOccludedArguments(&options.any);
    options.nearest.flags = options.any.flags =
        call.is_coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    options.nearest.feature_mask = options.any.feature_mask = RTC_FEATURE_FLAG_TRIANGLE;
    return options;
}

SPECIALIZED void trace_packet(RTCScene scene, PeerOptions *options, void *rays, int width, bool any) {
    if (width == 1)
        any ? rtcOccluded1(scene, rays, &options->any) : rtcIntersect1(scene, rays, &options->nearest);
    else if (width == 4)
        any ? rtcOccluded4(ALL, scene, rays, &options->any) : rtcIntersect4(ALL, scene, rays, &options->nearest);
    else if (width == 8)
        any ? rtcOccluded8(ALL, scene, rays, &options->any) : rtcIntersect8(ALL, scene, rays, &options->nearest);
    else
        any ? rtcOccluded16(ALL, scene, rays, &options->any) : rtcIntersect16(ALL, scene, rays, &options->nearest);
}

#endif

/* With a constant width, the copies are a few vector moves, as in a renderer written for that width. */
SPECIALIZED void trace_all(RTCScene scene, Call call, size_t width, const Workload *workload, size_t step,
                           float *distances) {
    const bool any = workload->kind == RAYS_SHADOW;
    PeerOptions options = options_for(call);
    alignas(64) float rays[ROWS * RAY_BATCH_SIZE] = {0};
    for (size_t first = 0; first < RAY_BATCH_SIZE; first += width)
        memset(&rays[first * ROWS + MASK * width], 0xFF, width * sizeof(float));
    for (size_t index = 0; index < workload->count; index += step) {
        const RayBatch *batch = workload_batch(workload, index, step);
        for (size_t first = 0; first < RAY_BATCH_SIZE; first += width) {
            float *packet = &rays[first * ROWS];
            for (size_t axis = 0; axis < 3; axis++) {
                memcpy(&packet[(ORIGIN + axis) * width], &batch->origin[axis][first], width * sizeof(float));
                memcpy(&packet[(DIRECTION + axis) * width], &batch->direction[axis][first], width * sizeof(float));
            }
            memcpy(&packet[REACH * width], &batch->distance[first], width * sizeof(float));
            memset(&packet[GEOMETRY * width], 0xFF, width * sizeof(float));
        }
#if RTC_VERSION_MAJOR == 3
        if (call.is_stream)
            trace_stream(scene, &options, rays, (int)width, any);
#endif
        for (size_t first = 0; first < RAY_BATCH_SIZE && !call.is_stream; first += width)
            trace_packet(scene, &options, &rays[first * ROWS], (int)width, any);
        for (size_t first = 0; first < RAY_BATCH_SIZE; first += width)
            memcpy(&distances[index * RAY_BATCH_SIZE + first], &rays[first * ROWS + REACH * width],
                   width * sizeof(float));
    }
}

void peer_trace(RTCScene scene, Call call, const Workload *workload, size_t step, float *distances_out) {
    switch (call.width) {
    case 1: trace_all(scene, call, 1, workload, step, distances_out); break;
    case 4: trace_all(scene, call, 4, workload, step, distances_out); break;
    case 8: trace_all(scene, call, 8, workload, step, distances_out); break;
    default: trace_all(scene, call, 16, workload, step, distances_out);
    }
}
