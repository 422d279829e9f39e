/* What meshes hold at their vertices, interpolated at hits. */
#pragma once

#include "trace/kernel/footprint.h"

/* `w` says how far a mesh has a colour there, and the colour is multiplied by it. */
#define vertex_colors_at WITH_SET(vertex_colors_at, KERNEL_SET)
Lanes4 vertex_colors_at(const TraceScene *world, const SurfacePacket *surfaces, LaneMask mask);

/* 1 where a mesh has none. */
#define vertex_alphas_at WITH_SET(vertex_alphas_at, KERNEL_SET)
Lanes vertex_alphas_at(const TraceScene *world, const SurfacePacket *surfaces, LaneMask mask);

/* The space of a normal map: toward greater u, toward greater v, and the shading normal. Where a mesh has no tangents,
 * they come from `uv`. From behind, all three are turned round. */
#define tangent_frames_at WITH_SET(tangent_frames_at, KERNEL_SET)
LaneMatrix tangent_frames_at(const TraceScene *world, const SurfacePacket *surfaces, const UvPacket *uv, LaneMask mask);
