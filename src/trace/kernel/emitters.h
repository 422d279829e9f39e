/* Picks points on the surfaces that glow, in proportion to their power. The scene must have some. */
#pragma once

#include "trace/kernel/surfaces.h"

/* As EmitterPoint. */
typedef struct EmitterPacket {
    Lanes3 position, normal, radiance;
    Lanes pdf, ray_epsilon;
    LaneMask is_two_sided;
} EmitterPacket;

/* The emitter that each number from 0 to 1 falls on. What is left of the number is stretched back over that range. */
#define emitters_pick WITH_SET(emitters_pick, KERNEL_SET)
LaneInts emitters_pick(const Emitters *emitters, Lanes *number);

/* `at` is in the unit square. */
#define emitters_points WITH_SET(emitters_points, KERNEL_SET)
void emitters_points(const TraceScene *world, LaneInts picks, Lanes2 at, EmitterPacket *points_out);

/* The pdf of those two together, for each unit of area, at points that rays have hit. */
#define emitters_pdf WITH_SET(emitters_pdf, KERNEL_SET)
Lanes emitters_pdf(const TraceScene *world, const SurfacePacket *surfaces);
