#include "trace/light_store.h"

#include <stdlib.h>

Ray ray_to_site(const Surface *surface, Vec3 origin) {
    const Vec3 gap = vec3_sub(origin, surface->position);
    const float bulge = surface->on_back ? 0 : surface->curvature * vec3_dot(gap, gap);
    const Vec3 start = vec3_along(surface->position, surface->normal, surface->ray_epsilon + bulge);
    return (Ray){start, vec3_sub(origin, start), 1};
}

size_t light_store_bytes(const LightStore *store) {
    return store->first_cell.count * sizeof(uint32_t) + store->cells.count * sizeof(StoreCell) +
           store->divides.count * sizeof(OccludedCell) + store->lights.count * sizeof(Rgb);
}

void light_store_free(LightStore *store) {
    if (!store)
        return;
    free(store->first_cell.items);
    free(store->cells.items);
    free(store->divides.items);
    free(store->lights.items);
    free(store);
}
