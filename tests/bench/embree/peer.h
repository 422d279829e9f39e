/* Embree 3 or, with -DWITH_EMBREE4, Embree 4: on one thread, with its default tree and each of its ways to trace. */
#pragma once

#ifdef WITH_EMBREE4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "workload.h"

typedef struct Call {
    const char *name;
    int width;      /* of a packet */
    bool is_stream; /* a batch's packets go in one call */
    bool is_coherent;
} Call;

enum { CALL_COUNT = RTC_VERSION_MAJOR == 3 ? 14 : 8 }; /* Embree 4 has no streams */
extern const Call CALLS[CALL_COUNT];

/* Returns the seconds that the tree took. */
double peer_build(RTCDevice device, const Export *mesh, RTCScene *scene_out);

/* Traces each `step`-th batch. A distance is the ray's reach for a miss, and negative for a shadow ray's hit. */
void peer_trace(RTCScene scene, Call call, const Workload *workload, size_t step, float *distances_out);
