/* How much of a light gets past the things in its way. Light goes straight through panes and nets. It does so through
 * solid glass too, unless what such glass bends is counted elsewhere, as a caustic. */
#pragma once

#include "base/lane_stack.h"
#include "trace/kernel/packets.h"

typedef struct ShadowPacket {
    RayPacket rays;
    Lanes t_max;
    Lanes3 light;
    Lanes width;           /* which filters the textures of nets */
    LaneInts slot;         /* among the sums */
    LaneInts has_caustics; /* 0 or 1 */
    LaneInts layers;       /* that it has passed */
} ShadowPacket;

typedef struct ShadowWave {
    size_t count;
    LaneMask active[WAVE_PACKETS];
    ShadowPacket packets[WAVE_PACKETS]; /* set only where some lane is active */
} ShadowWave;

enum { SHADOW_QUEUE_CAPACITY = 2 * RAY_BATCH_SIZE };

/* Rays that meet something that passes light. They are rare, and wait here for a full wave. What they bring is added to
 * their slots of `sums` by the time of shadow_queue_finish. */
typedef struct ShadowQueue {
    const TraceScene *world;
    Rgb *sums;
    LaneStack waiting;
    float storage[LANE_STACK_FLOATS(ShadowPacket, SHADOW_QUEUE_CAPACITY)];
} ShadowQueue;

KERNEL_INLINE void shadow_queue_init(ShadowQueue *queue, const TraceScene *world, Rgb *sums) {
    queue->world = world;
    queue->sums = sums;
    queue->waiting = (LaneStack){queue->storage, SHADOW_QUEUE_CAPACITY, 0};
}

/* Leaves active the lanes that have nothing in their way, whose light the caller then adds. */
#define shadows_cast WITH_SET(shadows_cast, KERNEL_SET)
void shadows_cast(ShadowQueue *queue, ShadowWave *wave);

#define shadow_queue_finish WITH_SET(shadow_queue_finish, KERNEL_SET)
void shadow_queue_finish(ShadowQueue *queue);
