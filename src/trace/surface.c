#include "trace/surface.h"

#include "trace/kernel/surfaces.h"

void surface_at(const TraceScene *world, const Ray *ray, Hit hit, Surface *surface_out) {
    const RayPacket rays = {lanes3_splat(ray->origin), lanes3_splat(ray->direction)};
    const HitPacket hits = {ints_splat((int32_t)hit.instance), ints_splat((int32_t)hit.triangle),
                            lanes_splat(hit.distance), lanes_splat(hit.u), lanes_splat(hit.v)};
    SurfacePacket surfaces;
    surfaces_at(world, &rays, &hits, lanes_leading(1), &surfaces);
    *surface_out = surfaces_lane(world, &surfaces, 0);
}
