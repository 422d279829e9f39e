#include "trace/kernel/whitted.h"

#include "base/tone_map.h"
#include "trace/kernel/entries.h"
#include "trace/kernel/sampling.h"
#include "trace/kernel/sky.h"
#include "trace/kernel/splats.h"
#include "trace/kernel/store_lookup.h"

enum {
    RAYS_A_PIXEL = 96, /* a heap of glass doubles the rays at each bounce; this bounds the time of a frame */
    MOST_WAITING = WHITTED_MAX_PENDING / 6,
};

static void add_sky(const TraceContext *context, const WhittedRays *rays, LaneMask mask, Lanes4 *radiance) {
    if (context->hides_sky) {
        const LaneMask is_unturned = mask & ints_equal(rays->bounces, 0);
        radiance->w = lanes_where(is_unturned, lanes3_sum(rays->weight) * (1.0F / 3));
        mask &= ~is_unturned;
    }
    const Lanes3 *direction = &rays->cone.axis.direction;
    const Lanes3 sky = sky_or_backdrop(&context->world->scene->sky,
                                       sky_blurred(context->world, direction, rays->cone.spread, rays->blur, mask),
                                       direction->y, ints_equal(rays->bounces, 0));
    radiance->xyz = lanes3_where(mask, lanes3_mul(rays->weight, sky));
}

/* The store knows nothing of a normal map, so its light is shaded as the sky's would be. */
static Lanes bump_shading(const TraceScene *world, const SurfacePacket *surfaces, Lanes3 open_sky) {
    const Lanes smooth = lanes3_luminance(sky_irradiance(&world->sky_irradiance, surfaces->shading_normal));
    return lanes_select(lanes_positive(smooth), lanes_clamp(lanes3_luminance(open_sky) / smooth, 0.5F, 2),
                        lanes_splat(1));
}

static AmbientLight find_ambient(const TraceContext *context, const SurfacePacket *surfaces,
                                 const MaterialPacket *materials, WhittedHits *hits) {
    const TraceScene *world = context->world;
    const Bsdf *bsdf = &hits->points.bsdf;
    if (!context->store) {
        const Lanes3 sky = sky_irradiance(&world->sky_irradiance, bsdf->normal);
        return (AmbientLight){sky, sky, materials->occlusion};
    }
    const LaneMask mask = surfaces->active & lanes3_nonzero(bsdf->matte_albedo);
    Lanes3 stored;
    hits->is_baked = light_store_at(context->store, world, surfaces, mask, &stored);
    if (!lanes_any(mask & ~hits->is_baked) && context->unbaked_share == 0 &&
        !(bsdf->features & (FEATURE_ROUGH | FEATURE_NORMAL_MAP)))
        return (AmbientLight){stored, stored, materials->occlusion};
    const Lanes3 sky = sky_irradiance(&world->sky_irradiance, bsdf->normal);
    if (bsdf->features & FEATURE_NORMAL_MAP)
        stored = lanes3_scale(stored, bump_shading(world, surfaces, sky));
    const Lanes3 baked =
        lanes3_select(hits->is_baked, stored, lanes3_max(sky, lanes3_from_rgb(context->store->ambient)));
    return (AmbientLight){lanes3_lerp(baked, sky, lanes_splat(context->unbaked_share)), sky, materials->occlusion};
}

/* A lamp that a highlight shows is not shown again by a blurred ray. */
static LaneMask shows_emission(const WhittedRays *rays, const SurfacePacket *surfaces,
                               const MaterialPacket *materials) {
    const LaneMask is_lamp =
        ints_have(rays->flags, WHITTED_SKIPS_LAMPS) & ints_have(surfaces->flags, INSTANCE_IS_EMITTER);
    return surfaces->active & ~is_lamp & ~(materials->is_bulb & lanes_positive(rays->blur));
}

static void shade(Whitted *tracer, WhittedRays *rays, const HitPacket *found, LaneMask mask, WhittedHits *hits) {
    const TraceScene *world = tracer->context->world;
    ShadingPoints *points = &hits->points;
    Lanes3 *radiance = &points->radiance.xyz;
    SurfacePacket surfaces;
    MaterialPacket materials;
    surfaces_at(world, &rays->cone.axis, found, mask, &surfaces);
    points->width = rays->cone.width += rays->cone.spread * surfaces.hits.distance;
    points->weight = rays->weight;
    if (world->scene->fog.density > 0)
        lanes3_accumulate(radiance, mask, fog_along(world, surfaces.hits.distance, &points->weight));
    materials_at(world, &surfaces, points->width, mask, &materials);
    shading_points_init(points, world, &surfaces, &materials, ints_have(rays->flags, WHITTED_IN_GLASS));
    hits->is_baked = lanes_none();
    hits->blur = rays->blur;
    hits->lamp_gloss = lanes_splat(0);

    if (materials.features & FEATURE_EMISSION)
        lanes3_accumulate(radiance, shows_emission(rays, &surfaces, &materials),
                          lanes3_mul(points->weight, materials.emit));
    const AmbientLight ambient = find_ambient(tracer->context, &surfaces, &materials, hits);
    const Lanes3 matte = lanes3_mul(points->weight, points->bsdf.matte_albedo);
    lanes3_accumulate(radiance, mask, lanes3_mul(matte, lanes3_scale(ambient.total, ambient.occlusion)));
    if (bsdf_has_choice(&points->bsdf))
        whitted_branch(tracer, rays, &surfaces, &ambient, hits);
    points->active = shading_points_take_lights(points);
}

/* What the eye sees directly is kept apart, to be laid over the finished colour. */
static void pass_splats(Whitted *tracer, WhittedRays *rays, const LaneMask *active, const RayBatch *batch) {
    const TraceScene *world = tracer->context->world;
    SplatPacket splats[WAVE_PACKETS];
    splats_along(world, batch, tracer->context->quality == QUALITY_PREVIEW ? SPLATS_FOR_PREVIEW : SPLATS_FOR_PICTURE,
                 splats);
    for (size_t i = 0; i * LANE_COUNT < batch->count; i++) {
        const LaneMask is_direct = active[i] & ints_equal(rays[i].bounces, 0);
        lanes4_scatter_add(tracer->overlays, rays[i].pixel, is_direct,
                           (Lanes4){splats[i].color, 1 - splats[i].transmittance});
        splats[i].transmittance = lanes_select(is_direct, lanes_splat(1), splats[i].transmittance);
        if (lanes_any(active[i] & ~is_direct))
            lanes4_scatter_add(
                tracer->colors, rays[i].pixel, active[i] & ~is_direct,
                (Lanes4){splats_radiance(world, &splats[i], lanes_none(), &rays[i].weight), lanes_splat(0)});
    }
}

static void run_wave(Whitted *tracer, WhittedRays *rays, const LaneMask *active, size_t packet_count) {
    const TraceScene *world = tracer->context->world;
    RayBatch batch;
    batch.count = 0;
    for (size_t i = 0; i < packet_count; i++)
        batch_set_packet(&batch, i, &rays[i].cone.axis, lanes_splat(RAY_T_MAX), active[i]);
    world->kernel->nearest(&world->tlas, &batch);
    if (tlas_has_splats(&world->tlas))
        pass_splats(tracer, rays, active, &batch);
    surfaces_prefetch(world, &batch);
    WhittedHits wave[WAVE_PACKETS];
    for (size_t i = 0; i < packet_count; i++) {
        const HitPacket found = batch_hits(&batch, i);
        const LaneMask escapes = active[i] & ~hits_found(&found);
        ShadingPoints *points = &wave[i].points;
        points->active = lanes_none();
        points->slot = rays[i].pixel;
        points->radiance = (Lanes4){lanes3_grey(0), lanes_splat(0)};
        if (lanes_any(escapes))
            add_sky(tracer->context, &rays[i], escapes, &points->radiance);
        if (lanes_any(hits_found(&found)))
            shade(tracer, &rays[i], &found, hits_found(&found), &wave[i]);
    }
    whitted_light(tracer, wave, packet_count);
    for (size_t i = 0; i < packet_count; i++)
        lanes4_scatter_add(tracer->colors, rays[i].pixel, active[i], wave[i].points.radiance);
}

/* Takes a wave's worth of rays. Each kind starts a packet of its own. Returns the number of packets. */
static size_t pop_wave(Whitted *tracer, Generation *generation, WhittedRays *rays_out, LaneMask *active_out) {
    LaneStack *stacks[2] = {&generation->passed, &generation->mirrored};
    size_t packets = 0;
    for (int kind = 0; kind < 2; kind++) {
        const size_t room = (WAVE_PACKETS - packets) * LANE_COUNT;
        if (packets > 0 && stacks[kind]->count > room)
            break;
        const size_t count = lane_stack_pop(stacks[kind], room, &rays_out[packets], sizeof *rays_out);
        for (size_t first = 0; first < count; first += LANE_COUNT, packets++) {
            unsigned allowed = 0;
            for (size_t lane = 0; lane < min_size(count - first, LANE_COUNT); lane++)
                allowed |= (unsigned)(tracer->rays_left[rays_out[packets].pixel[lane]]-- > 0) << lane;
            active_out[packets] = lanes_of_bits(allowed);
        }
    }
    return packets;
}

static size_t generation_size(const Generation *generation) {
    return generation->mirrored.count + generation->passed.count;
}

/* A generation at a time. If the next one grows too large to wait, its rays are followed depth first. */
static void run_pending(Whitted *tracer, size_t most_left) {
    Generation *current = &tracer->generations[tracer->next == tracer->generations];
    while (generation_size(current) + generation_size(tracer->next) > most_left) {
        if (generation_size(current) == 0) {
            Generation *empty = current;
            current = tracer->next;
            tracer->next = empty;
        }
        WhittedRays rays[WAVE_PACKETS];
        LaneMask active[WAVE_PACKETS];
        Generation *source = generation_size(tracer->next) > MOST_WAITING ? tracer->next : current;
        run_wave(tracer, rays, active, pop_wave(tracer, source, rays, active));
    }
}

/* A sunflower's spiral, turned by a hash of the pixel's place, so that finer sampling of the picture evens it out. */
static Lanes2 lens_place(Lanes2 pixel, int sample, int sample_count) {
    const LaneUints bits = lanes_hash(lanes_hash((LaneUints)pixel.x) + (LaneUints)pixel.y);
    return (Lanes2){((float)sample + lanes_unit_from_bits(bits << 16)) / (float)sample_count,
                    (float)sample * 0.381966F + lanes_unit_from_bits(bits)};
}

static void trace_from_camera(Whitted *tracer, const Vec2 *pixels, size_t count, float footprint, int sample,
                              int sample_count) {
    const CameraRays *camera = &tracer->context->camera;
    for (size_t i = 0; i < count; i++)
        tracer->rays_left[i] = RAYS_A_PIXEL;
    for (size_t first = 0; first < count;) {
        WhittedRays rays[WAVE_PACKETS];
        LaneMask active[WAVE_PACKETS];
        size_t packet = 0;
        for (; packet < WAVE_PACKETS && first < count; packet++, first += LANE_COUNT) {
            const Lanes2 pixel = lanes2_load(&pixels[first], count - first);
            rays[packet] = (WhittedRays){camera_cones(camera, pixel, footprint), lanes3_grey(1), lanes_splat(0),
                                         lanes_index() + (int32_t)first,         ints_splat(0),  ints_splat(0)};
            if (camera->lens_radius > 0)
                camera_defocus(camera, lens_place(pixel, sample, sample_count), &rays[packet].cone.axis);
            active[packet] = lanes_leading(count - first);
        }
        run_wave(tracer, rays, active, packet);
        run_pending(tracer, MOST_WAITING);
    }
    run_pending(tracer, 0);
}

void shader_display(const TraceContext *context, Rgb *colors, size_t count, float scale) {
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const Lanes4 sum = lanes4_load(&colors[first], count - first);
        const Lanes3 radiance = lanes3_scale(lanes3_bounded(sum.xyz), lanes_splat(scale));
        const Lanes3 shown = context->tone_mapped
                                 ? lanes_tone_map(lanes3_scale(radiance, lanes_splat(context->world->exposure)))
                                 : radiance;
        lanes4_store(&colors[first], count - first, (Lanes4){shown, sum.w * scale});
    }
}

void shader_trace(const TraceContext *context, const Vec2 *pixels, size_t count, float footprint, Rgb *colors_out) {
    Whitted tracer;
    tracer.context = context;
    tracer.colors = colors_out;
    for (int i = 0; i < 2; i++)
        tracer.generations[i] = (Generation){{tracer.storage[2 * i], WHITTED_MAX_PENDING, 0},
                                             {tracer.storage[2 * i + 1], WHITTED_MAX_PENDING, 0}};
    tracer.next = tracer.generations;
    shadow_queue_init(&tracer.shadows, context->world, colors_out);
    memset(colors_out, 0, count * sizeof *colors_out);
    const bool has_splats = tlas_has_splats(&context->world->tlas);
    memset(tracer.overlays, 0, has_splats ? count * sizeof *tracer.overlays : 0);
    const int samples = context->camera.lens_radius == 0 ? 1 : trace_limits(context->quality).lens_samples;
    for (int sample = 0; sample < samples; sample++)
        trace_from_camera(&tracer, pixels, count, footprint, sample, samples);
    shadow_queue_finish(&tracer.shadows);
    shader_display(context, colors_out, count, 1 / (float)samples);
    if (has_splats)
        splats_lay_over(tracer.overlays, 1 / (float)samples, context->tone_mapped, count, colors_out);
}
