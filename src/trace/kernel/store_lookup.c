#include "trace/kernel/store_lookup.h"

#include "trace/kernel/patches.h"

/* As StoreCell. */
typedef struct CellPacket {
    LaneInts at[4];
    LaneInts kind, bits[2], apex;
} CellPacket;

static inline CellPacket load_cells(const LightStore *store, LaneInts indices) {
    const LaneRecords records = lane_records(store->cells.items, sizeof(StoreCell), indices);
    const Lanes4 at = records_float4(&records, offsetof(StoreCell, at));
    const LaneInts bytes = (LaneInts)records_float4(&records, offsetof(StoreCell, at[1])).w;
    return (CellPacket){{(LaneInts)at.xyz.x, (LaneInts)at.xyz.y, (LaneInts)at.xyz.z, (LaneInts)at.w},
                        ints_byte(bytes, 0),
                        {ints_byte(bytes, 1), ints_byte(bytes, 2)},
                        ints_byte(bytes, 3)};
}

static inline LaneInts fixed_place(Lanes place) {
    return ints_from_lanes(lanes_clamp(place, 0, 1 - 0x1p-24F) * (1 << STORE_PLACE_BITS));
}

/* The column or row of a grid that has 2^`grid_bits` of them, each 2^-`cell_bits` of the patch. */
static inline LaneInts within_grid(LaneInts place, LaneInts cell_bits, LaneInts grid_bits) {
    return place >> (STORE_PLACE_BITS - cell_bits) & ((1 << grid_bits) - 1);
}

static inline Lanes within_rectangle(LaneInts place, LaneInts bits) {
    const LaneUints fraction = (LaneUints)place << (LaneUints)bits & ((1U << STORE_PLACE_BITS) - 1);
    return lanes_from_ints((LaneInts)fraction) * (1.0F / (1 << STORE_PLACE_BITS));
}

/* Where a wall stands on the rectangle, a hit takes only the sites that it can see. What sees none is walled in, and
 * dark. */
static void keep_visible_sites(const LightStore *store, const TraceScene *world, const SurfacePacket *surfaces,
                               LaneMask mask, SitePacket *blend) {
    RayBatch batch;
    batch.count = 0;
    for (unsigned bits = lanes_bits(mask); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const OccludedCell *cell = &store->divides.items[blend->sites[0][lane]];
        const Surface surface = surfaces_lane(world, surfaces, lane);
        for (int i = 0; i < 4; i++) {
            ray_batch_add(&batch, ray_to_site(&surface, cell->origins[i]));
            blend->sites[i][lane] = (int32_t)cell->sites[i];
        }
    }
    world->kernel->any(&world->tlas, &batch);
    const uint32_t *blocker = batch.instance;
    for (unsigned bits = lanes_bits(mask); bits; bits &= bits - 1)
        for (int i = 0; i < 4; i++) {
            const int lane = __builtin_ctz(bits);
            blend->weights[i][lane] = *blocker++ == NO_INSTANCE ? blend->weights[i][lane] + 1e-4F : 0;
        }
    const Lanes sum = blend->weights[0] + blend->weights[1] + blend->weights[2] + blend->weights[3];
    for (int i = 0; i < 4; i++)
        lanes_set(&blend->weights[i], mask & lanes_positive(sum), blend->weights[i] / sum);
}

void light_store_sites(const LightStore *store, const TraceScene *world, const SurfacePacket *surfaces, LaneMask mask,
                       SitePacket *sites_out) {
    const LaneInts first = ints_gather(store->first_cell.items, surfaces->hits.instance);
    sites_out->found = mask &= ~ints_equal(first, (int32_t)NO_PATCHES);
    if (!lanes_any(mask))
        return;
    const PatchPacket patches = patches_at(surfaces, mask, store->focus);
    LaneInts index = ints_filled(mask, first + 2 * patches.face + ints_either(surfaces->on_back, 1, 0));
    CellPacket cell = load_cells(store, index);
    const Lanes2 on_mesh = triangle_places(&surfaces->hits, cell.apex);
    const LaneInts s = fixed_place(lanes_select(surfaces->on_shape, patches.place.x, on_mesh.x));
    const LaneInts t = fixed_place(lanes_select(surfaces->on_shape, patches.place.y, on_mesh.y));
    for (LaneMask is_grid; lanes_any(is_grid = mask & ints_equal(cell.kind, STORE_GRID));) {
        const LaneInts across = ints_select(is_grid, cell.at[1], ints_splat(0));
        const LaneInts down = ints_select(is_grid, cell.at[2], ints_splat(0));
        const LaneInts inner = within_grid(s, cell.bits[0], across) + (within_grid(t, cell.bits[1], down) << across);
        index = ints_select(is_grid, cell.at[0] + inner, index);
        cell = load_cells(store, index);
    }
    const Lanes x = within_rectangle(s, cell.bits[0]);
    const Lanes y = within_rectangle(t, cell.bits[1]);
    *sites_out = (SitePacket){mask & ~ints_equal(cell.kind, STORE_EMPTY),
                              {cell.at[0], cell.at[1], cell.at[2], cell.at[3]},
                              {(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y}};
    const LaneMask is_occluded = mask & ints_equal(cell.kind, STORE_OCCLUDED);
    if (lanes_any(is_occluded))
        keep_visible_sites(store, world, surfaces, is_occluded, sites_out);
}
