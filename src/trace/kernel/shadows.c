#include "trace/kernel/shadows.h"

#include "trace/kernel/entries.h"
#include "trace/kernel/materials.h"
#include "trace/kernel/microfacet.h"
#include "trace/kernel/splats.h"

enum { MAX_LAYERS = 16, INSTANCE_WORDS = sizeof(Instance) / sizeof(uint32_t) };

/* Those of the mask's hits that are on a material that passes light. */
static LaneMask find_translucent(const TraceScene *world, const HitPacket *hits, LaneMask mask) {
    if (!world->has_translucency || !lanes_any(mask))
        return lanes_none();
    const LaneInts flags =
        ints_gather(&world->instances->summary.flags, ints_filled(mask, hits->instance) * INSTANCE_WORDS);
    mask &= ints_have(flags, INSTANCE_PASSES_LIGHT);
    unsigned opaque = 0;
    for (unsigned bits = lanes_bits(mask & ints_have(flags, INSTANCE_HAS_SUBMESHES)); bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const Material *material =
            trace_scene_material_at(world, (uint32_t)hits->instance[lane], (uint32_t)hits->element[lane]);
        opaque |= (unsigned)!material_passes_light(material) << lane;
    }
    return mask & ~lanes_of_bits(opaque);
}

/* A solid's two faces share a pane's loss and tint. That is exact for a slab, and gives a ball a dark rim. */
static Lanes3 share_passed(const SurfacePacket *surfaces, const MaterialPacket *materials, LaneMask has_caustics) {
    const Lanes3 through_holes = lanes3_all(1 - materials->opacity);
    if (!(materials->features & FEATURE_GLASS))
        return through_holes;
    const GlassParams *glass = &materials->glass;
    const Lanes cosine = lanes_clamp(-lanes3_dot(surfaces->direction, surfaces->shading_normal), 1e-6F, 1);
    const Lanes clear = materials->opacity * glass->transmission * (1 - pane_reflectance(cosine, glass->ior));
    const Lanes3 pane = lanes3_along(through_holes, materials->color, clear);
    const Lanes3 solid = lanes3_mul(
        lanes3_sqrt(pane), materials_transmittance(materials, surfaces->hits.distance, surfaces_are_inside(surfaces)));
    const LaneMask is_solid = ~glass->is_pane & lanes_positive(glass->transmission);
    return lanes3_select(is_solid, lanes3_select(has_caustics, through_holes, solid), pane);
}

static void pass_surfaces(ShadowQueue *queue, ShadowPacket *packet, const HitPacket *hits, LaneMask mask) {
    SurfacePacket surfaces;
    MaterialPacket materials;
    surfaces_at(queue->world, &packet->rays, hits, mask, &surfaces);
    materials_at(queue->world, &surfaces, packet->width, lanes_none(), &materials);
    packet->light = lanes3_mul(packet->light, share_passed(&surfaces, &materials, ints_have(packet->has_caustics, 1)));
    packet->rays.origin = surfaces_exit(&surfaces, lanes_splat(-1));
    packet->t_max -= hits->distance;
    packet->layers += 1;
    lane_stack_push(&queue->waiting, packet, sizeof *packet,
                    mask & lanes3_nonzero(packet->light) & ints_under(packet->layers, MAX_LAYERS));
}

/* Takes a wave of the waiting rays through one more surface each. */
static void pass_layer(ShadowQueue *queue) {
    const TraceScene *world = queue->world;
    ShadowPacket packets[WAVE_PACKETS];
    const size_t count = lane_stack_pop(&queue->waiting, RAY_BATCH_SIZE, packets, sizeof *packets);
    RayBatch batch;
    batch.count = 0;
    for (size_t i = 0; i * LANE_COUNT < count; i++)
        batch_set_packet(&batch, i, &packets[i].rays, packets[i].t_max, packet_lanes(i, count));
    world->kernel->nearest(&world->tlas, &batch);
    for (size_t i = 0; i * LANE_COUNT < count; i++) {
        const HitPacket hits = batch_hits(&batch, i);
        lanes4_scatter_add(queue->sums, packets[i].slot, packet_lanes(i, count) & ~hits_found(&hits),
                           (Lanes4){packets[i].light, lanes_splat(0)});
        const LaneMask translucent = find_translucent(world, &hits, hits_found(&hits));
        if (lanes_any(translucent))
            pass_surfaces(queue, &packets[i], &hits, translucent);
    }
}

static void dim_by_splats(const TraceScene *world, const RayBatch *batch, const size_t *sources, ShadowWave *wave) {
    SplatPacket splats[WAVE_PACKETS];
    splats_along(world, batch, SPLATS_FOR_SHADOW, splats);
    for (size_t i = 0; i * LANE_COUNT < batch->count; i++)
        wave->packets[sources[i]].light = lanes3_scale(wave->packets[sources[i]].light, splats[i].transmittance);
}

void shadows_cast(ShadowQueue *queue, ShadowWave *wave) {
    const TraceScene *world = queue->world;
    RayBatch batch;
    size_t sources[WAVE_PACKETS];
    size_t count = 0;
    for (size_t i = 0; i < wave->count; i++)
        if (lanes_any(wave->active[i])) {
            batch_set_packet(&batch, count, &wave->packets[i].rays, wave->packets[i].t_max, wave->active[i]);
            sources[count++] = i;
        }
    if (count == 0)
        return;
    if (tlas_has_splats(&world->tlas))
        dim_by_splats(world, &batch, sources, wave);
    world->kernel->any(&world->tlas, &batch);
    for (size_t i = 0; i < count; i++) {
        const HitPacket hits = batch_hits(&batch, i);
        wave->active[sources[i]] &= ~hits_found(&hits);
        lane_stack_push(&queue->waiting, &wave->packets[sources[i]], sizeof(ShadowPacket),
                        find_translucent(world, &hits, hits_found(&hits)));
    }
    while (queue->waiting.count >= RAY_BATCH_SIZE)
        pass_layer(queue);
}

void shadow_queue_finish(ShadowQueue *queue) {
    while (queue->waiting.count > 0)
        pass_layer(queue);
}

void shader_transmittances(const TraceScene *world, const Ray *rays, size_t count, float width, Rgb *shares_out) {
    ShadowQueue queue;
    shadow_queue_init(&queue, world, shares_out);
    memset(shares_out, 0, count * sizeof *shares_out);
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const LaneRecords records = lane_records_from(rays, sizeof *rays, first, count);
        const Lanes4 onward = records_float4(&records, offsetof(Ray, direction));
        ShadowWave wave;
        wave.count = 1;
        wave.active[0] = lanes_leading(count - first);
        wave.packets[0] = (ShadowPacket){.rays = {records_vec3(&records, offsetof(Ray, origin)), onward.xyz},
                                         .t_max = onward.w,
                                         .light = lanes3_grey(1),
                                         .width = lanes_splat(width),
                                         .slot = lanes_index() + (int32_t)first};
        shadows_cast(&queue, &wave);
        lanes4_scatter_add(shares_out, wave.packets[0].slot, wave.active[0],
                           (Lanes4){wave.packets[0].light, lanes_splat(0)});
    }
    shadow_queue_finish(&queue);
}
