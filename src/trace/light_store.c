#include "trace/light_store.h"

#include <stdlib.h>

Ray ray_to_site(const Surface *surface, Vec3 origin) {
    const Vec3 gap = vec3_sub(origin, surface->position);
    const float bulge = surface->on_back ? 0 : surface->curvature * vec3_dot(gap, gap);
    const Vec3 start = vec3_along(surface->position, surface->normal, surface->ray_epsilon + bulge);
    return (Ray){start, vec3_sub(origin, start), 1};
}

static SiteWeights blend_divided(const TraceScene *world, const Surface *surface, const OccludedCell *divide,
                                 Float4 weights) {
    RayBatch batch;
    batch.count = 0;
    for (int i = 0; i < 4; i++)
        ray_batch_add(&batch, ray_to_site(surface, divide->origins[i]));
    world->kernel->any(&world->tlas, &batch);
    float sum = 0;

    for (int i = 0; i < 4; i++) {
        weights[i] = batch.instance[i] == NO_INSTANCE ? weights[i] + 1e-4F : 0;
        sum += weights[i];
    }
    return (SiteWeights){divide->sites,
                         sum > 0 ? weights / sum : weights}; /* what sees no site is walled in, and dark */
}

static inline uint32_t fixed_place(float place) {
    return (uint32_t)(int32_t)(clamp_f(place, 0, 1 - 0x1p-24F) * (1 << STORE_PLACE_BITS));
}

static inline float within_rectangle(uint32_t place, unsigned bits) {
    return (float)(int32_t)(place << bits & ((1U << STORE_PLACE_BITS) - 1)) * (1.0F / (1 << STORE_PLACE_BITS));
}

SiteWeights light_store_weights(const LightStore *store, const TraceScene *world, const Surface *surface) {
    const uint32_t first = store->first_cell.items[surface->hit.instance];
    if (first == NO_PATCHES)
        return (SiteWeights){0};
    const StoreCell *cell = &store->cells.items[first + patch_index_of(surface)];
    const Vec2 place = patch_place_of(surface, cell->apex, store->focus);
    const uint32_t s = fixed_place(place.x);
    const uint32_t t = fixed_place(place.y);
    while (cell->kind == STORE_GRID) {
        const uint32_t column = s >> (STORE_PLACE_BITS - cell->bits[0]) & ((1U << cell->at[1]) - 1);
        const uint32_t row = t >> (STORE_PLACE_BITS - cell->bits[1]) & ((1U << cell->at[2]) - 1);
        cell = &store->cells.items[cell->at[0] + column + (row << cell->at[1])];
    }
    const float x = within_rectangle(s, cell->bits[0]);
    const float y = within_rectangle(t, cell->bits[1]);
    const Float4 weights = (Float4){1 - x, x, 1 - x, x} * (Float4){1 - y, 1 - y, y, y};
    if (cell->kind == STORE_OCCLUDED)
        return blend_divided(world, surface, &store->divides.items[cell->at[0]], weights);
    return (SiteWeights){cell->kind == STORE_SMOOTH ? cell->at : NULL, weights};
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
