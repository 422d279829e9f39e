/* Looks up baked light. */
#pragma once

#include "trace/kernel/surfaces.h"
#include "trace/light_store.h"

/* The four sites round each hit, and how much of each it takes. */
typedef struct SitePacket {
    LaneMask found; /* the other lanes are not in the store */
    LaneInts sites[4];
    Lanes weights[4];
} SitePacket;

#define light_store_sites WITH_SET(light_store_sites, KERNEL_SET)
void light_store_sites(const LightStore *store, const TraceScene *world, const SurfacePacket *surfaces, LaneMask mask,
                       SitePacket *sites_out);

/* What a white surface shows there. Returns the lanes of the mask that are in the store; the others get black. */
KERNEL_INLINE LaneMask light_store_at(const LightStore *store, const TraceScene *world, const SurfacePacket *surfaces,
                                      LaneMask mask, Lanes3 *light_out) {
    SitePacket blend;
    light_store_sites(store, world, surfaces, mask, &blend);
    Lanes3 sum = lanes3_grey(0);
    for (int i = 0; i < 4 && lanes_any(blend.found); i++)
        sum = lanes3_along(
            sum, lanes4_gather(store->lights.items, ints_select(blend.found, blend.sites[i], ints_splat(0))).xyz,
            blend.weights[i]);
    *light_out = lanes3_where(blend.found, sum);
    return blend.found;
}
