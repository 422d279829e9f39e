/* Embree 3, on one thread, with its default tree and each of its ways to trace. */
#pragma once

#include <embree3/rtcore.h>

#include "workload.h"

typedef struct Call {
    const char *name;
    int width;      /* of a packet */
    bool is_stream; /* a batch's packets go in one call */
    bool is_coherent;
} Call;

enum { CALL_COUNT = 14 };
extern const Call CALLS[CALL_COUNT];

/* Returns the seconds that the tree took. */
double peer_build(RTCDevice device, const Export *mesh, RTCScene *scene_out);

/* Traces each `step`-th batch. A distance is the ray's reach for a miss, and negative for a shadow ray's hit. */
void peer_trace(RTCScene scene, Call call, const Workload *workload, size_t step, float *distances_out);
