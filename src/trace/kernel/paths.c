#include "trace/kernel/paths.h"

#include "trace/kernel/caustic_lookup.h"
#include "trace/kernel/entries.h"
#include "trace/kernel/sky.h"
#include "trace/kernel/splats.h"
#include "trace/kernel/store_lookup.h"

enum { MAX_PENDING = 2 * RAY_BATCH_SIZE };

/* Radians. After a matte bounce, textures need no detail. */
static const float MATTE_SPREAD = 0.1F;

/* No path could find a sun or a point through glass, so there each is a disc of this solid angle, 2.5 degrees in radius
 * (Kaplanyan and Dachsbacher, "Path Space Regularization", 2013). */
static const float DISC_ANGLE = 0.006F;

typedef struct PathWaves {
    const Transport *transport;
    bool hides_sky;
    Rgb *radiances;
    LaneStack pending;
    ShadowQueue shadows;
    float storage[LANE_STACK_FLOATS(PathPacket, MAX_PENDING)];
} PathWaves;

static inline LaneMask photons_carry(const Transport *transport, LaneInts kind) {
    return lanes_all_if(transport->leaves_caustics) & ints_equal(kind, PATH_CAUSTIC);
}

/* After a glossy lobe that is not perfectly sharp. */
static inline LaneInts kind_after_gloss(LaneInts kind, const Bsdf *bsdf) {
    const LaneMask may_focus = ints_equal(kind, PATH_FROM_MATTE) | ints_equal(kind, PATH_CAUSTIC);
    return ints_either(may_focus & bsdf_makes_caustics(bsdf), PATH_CAUSTIC, PATH_BLURRED);
}

static void add_sky(const PathWaves *waves, const PathPacket *paths, LaneMask mask, Lanes4 *radiance) {
    const TraceScene *world = waves->transport->world;
    const Lanes3 *direction = &paths->cone.axis.direction;
    const LaneMask from_camera = ints_equal(paths->kind, PATH_FROM_CAMERA);
    lanes_set(&radiance->w, mask & ints_equal(paths->bounces, 0), lanes_splat(PATH_END_SOURCE));
    if (waves->hides_sky) {
        const LaneMask is_unturned = mask & from_camera & ints_equal(paths->turns, 0) &
                                     lanes_over(lanes3_largest(paths->weight), 0.5F); /* and not behind splats */
        lanes_set(&radiance->w, is_unturned, lanes_splat(PATH_END_NOTHING));
        mask &= ~is_unturned;
    }
    Lanes share = lanes_splat(1);
    if (world->environment.rows > 0 && lanes_any(mask & ~from_camera)) {
        const Lanes pdf = environment_pdf(&world->environment, direction);
        share = power_heuristic(paths->pdf, pdf) *
                (1 - lanes_where(photons_carry(waves->transport, paths->kind), environment_lamp_share(pdf)));
    }
    const Lanes3 sky = sky_or_backdrop(
        &world->scene->sky, sky_radiance(&world->scene->sky, world->noise, direction, paths->cone.spread, mask),
        direction->y, from_camera & ints_equal(paths->turns, 0));
    lanes3_accumulate(&radiance->xyz, mask, lanes3_scale(lanes3_mul(paths->weight, sky), share));
}

static void add_emission(const Transport *transport, const PathPacket *paths, const SurfacePacket *surfaces,
                         const MaterialPacket *materials, ShadingPoints *points) {
    const LaneMask is_hidden_bulb = materials->is_bulb & ~ints_equal(paths->kind, PATH_FROM_CAMERA);
    LaneMask mask = surfaces->active & lanes3_nonzero(materials->emit) & ~is_hidden_bulb;
    const Lanes area_pdf = emitters_pdf(transport->world, surfaces);
    mask &= ~(lanes_positive(area_pdf) & photons_carry(transport, paths->kind));
    const Lanes cosine = lanes_at_least(-lanes3_dot(surfaces->normal, surfaces->direction), 1e-6F);
    const Lanes share = power_heuristic(paths->pdf, area_pdf * lanes_square(paths->travelled) / cosine);
    lanes3_accumulate(&points->radiance.xyz, mask, lanes3_scale(lanes3_mul(points->weight, materials->emit), share));
    lanes_set(&points->radiance.w, mask & ints_equal(paths->bounces, 0), lanes_splat(PATH_END_SOURCE));
}

static void add_light_discs(const Transport *transport, const PathPacket *paths, LaneMask mask, Lanes clear_distance,
                            Lanes3 *radiance) {
    const RayPacket *rays = &paths->cone.axis;
    mask &= ~lanes_positive(paths->pdf) & ~ints_equal(paths->kind, PATH_FROM_CAMERA);
    if (transport->leaves_caustics || !lanes_any(mask))
        return;
    for (size_t i = 0; i < transport->world->lights.own_count; i++) {
        const LightPacket light = sample_light(&transport->world->lights.own[i], rays->origin, rays->origin);
        const LaneMask is_met = lanes_under(1 - lanes3_dot(light.direction, rays->direction), DISC_ANGLE / (2 * PI)) &
                                lanes_at_most(light.t_max, clear_distance);
        lanes3_accumulate(radiance, mask & is_met,
                          lanes3_scale(lanes3_mul(paths->weight, light.irradiance), lanes_splat(1 / DISC_ANGLE)));
    }
}

static void add_stored_light(const Transport *transport, const SurfacePacket *surfaces, PathVertices *vertices) {
    ShadingPoints *points = &vertices->points;
    Bsdf *bsdf = &points->bsdf;
    Lanes3 stored;
    bsdf->skips_matte = light_store_at(transport->store, transport->world, surfaces,
                                       surfaces->active & lanes3_nonzero(bsdf->matte_albedo), &stored);
    const Lanes3 share = lanes3_scale(lanes3_mul(points->weight, bsdf->matte_albedo), vertices->occlusion);
    lanes3_accumulate(&points->radiance.xyz, bsdf->skips_matte, lanes3_mul(share, stored));
}

static void add_caustics(const CausticGrid *grid, const SurfacePacket *surfaces, LaneMask from_camera,
                         ShadingPoints *points) {
    const LaneMask is_matte = surfaces->active & lanes3_nonzero(points->bsdf.matte_albedo);
    if (lanes_any(is_matte))
        lanes3_accumulate(&points->radiance.xyz, is_matte,
                          lanes3_mul(lanes3_mul(points->weight, points->bsdf.matte_albedo),
                                     caustics_at(grid, surfaces, is_matte, ~from_camera)));
}

static void scatter(PathWaves *waves, const SurfacePacket *surfaces, const PathVertices *vertices) {
    const PathPacket *paths = vertices->paths;
    const Bsdf *bsdf = &vertices->points.bsdf;
    if (!bsdf_has_choice(bsdf) && !lanes_any(surfaces->active & ~bsdf->skips_matte))
        return;
    const Lanes2 at = sobol_2d(&paths->sequence, path_dimension(paths, CHOICE_DIRECTION));
    const Lanes2 choice = bsdf_has_choice(bsdf) ? sobol_2d(&paths->sequence, path_dimension(paths, CHOICE_LOBE)) : at;
    const BsdfSample sample = bsdf_sample(bsdf, choice, at, ~lanes_positive(paths->pdf));
    const LaneMask is_straight = sample.is_straight;
    const LaneMask has_pdf = lanes_positive(sample.pdf);
    const LaneMask keeps_kind = is_straight | (~has_pdf & ints_equal(paths->kind, PATH_FROM_CAMERA));
    const Lanes spread = paths->cone.spread + lanes_where(~is_straight, surfaces->curvature * paths->cone.width);
    const LaneMask passes = is_straight | sample.is_refracted;
    const Lanes3 direction = lanes3_select(passes, sample.direction, folded_toward(sample.direction, surfaces->normal));
    PathPacket next = {
        .cone = {{surfaces_exit(surfaces, lanes_either(passes, -1, 1)), direction},
                 paths->cone.width,
                 lanes_select(sample.is_matte, lanes_splat(MATTE_SPREAD), spread)},
        .weight = lanes3_scale(lanes3_mul(vertices->points.weight, sample.weight),
                               lanes_select(has_pdf, vertices->occlusion, lanes_splat(1))),
        .pdf = lanes_select(is_straight, paths->pdf, sample.pdf),
        .travelled = lanes_where(is_straight, paths->travelled),
        .sequence = paths->sequence,
        .slot = paths->slot,
        .kind =
            ints_select(keeps_kind, paths->kind,
                        ints_select(sample.is_matte, ints_splat(PATH_FROM_MATTE), kind_after_gloss(paths->kind, bsdf))),
        .bounces = paths->bounces + 1,
        .turns = paths->turns + ints_either(is_straight, 0, 1),
        .in_glass = ints_select(sample.is_refracted,
                                ints_either(surfaces_leave_glass(surfaces, ints_have(paths->in_glass, 1)), 0, 1),
                                paths->in_glass)};
    const LaneMask survives = russian_roulette(&next.weight, &paths->sequence, path_dimension(paths, CHOICE_SURVIVAL));
    lane_stack_push(&waves->pending, &next, sizeof next,
                    surfaces->active & survives & ints_under(next.bounces, MAX_SCATTERINGS));
}

static void shade(PathWaves *waves, PathPacket *paths, const HitPacket *hits, PathVertices *vertices) {
    const Transport *transport = waves->transport;
    const TraceScene *world = transport->world;
    const LaneMask from_camera = hits_found(hits) & ints_equal(paths->kind, PATH_FROM_CAMERA);
    ShadingPoints *points = &vertices->points;
    SurfacePacket surfaces;
    MaterialPacket materials;
    surfaces_at(world, &paths->cone.axis, hits, hits_found(hits), &surfaces);
    paths->travelled += surfaces.hits.distance;
    points->width = paths->cone.width += paths->cone.spread * surfaces.hits.distance;
    points->weight = paths->weight;
    if (world->scene->fog.density > 0 && lanes_any(from_camera))
        lanes3_accumulate(&points->radiance.xyz, from_camera,
                          fog_along(world, lanes_where(from_camera, surfaces.hits.distance), &points->weight));
    materials_at(world, &surfaces, points->width, from_camera, &materials);
    shading_points_init(points, world, &surfaces, &materials, ints_have(paths->in_glass, 1));
    bsdf_release_trapped(&points->bsdf, ~ints_under(paths->bounces, MAX_SCATTERINGS / 2));
    vertices->paths = paths;
    vertices->glass_blocks_shadows = lanes_all_if(!transport->shadows_pass_glass);
    vertices->occlusion = materials.occlusion;
    vertices->leaves_gloss = photons_carry(transport, kind_after_gloss(paths->kind, &points->bsdf));
    if (materials.features & FEATURE_EMISSION)
        add_emission(transport, paths, &surfaces, &materials, points);
    if (transport->store)
        add_stored_light(transport, &surfaces, vertices);
    if (transport->caustics)
        add_caustics(transport->caustics, &surfaces, from_camera, points);
    scatter(waves, &surfaces, vertices);
    points->active = shading_points_take_lights(points);
}

/* Splats glow with their trained colours, and so light what is near them. */
static void pass_splats(PathWaves *waves, PathPacket *paths, size_t count, const RayBatch *batch) {
    const TraceScene *world = waves->transport->world;
    SplatPacket splats[WAVE_PACKETS];
    splats_along(world, batch, SPLATS_FOR_PICTURE, splats);
    for (size_t i = 0; i * LANE_COUNT < count; i++) {
        const Lanes3 radiance = splats_radiance(world, &splats[i], ints_equal(paths[i].bounces, 0), &paths[i].weight);
        lanes4_scatter_add(waves->radiances, paths[i].slot, packet_lanes(i, count), (Lanes4){radiance, lanes_splat(0)});
    }
}

static void run_wave(PathWaves *waves, PathPacket *paths, size_t count) {
    const TraceScene *world = waves->transport->world;
    const size_t packet_count = groups_of(count, LANE_COUNT);
    RayBatch batch;
    batch.count = 0;
    for (size_t i = 0; i < packet_count; i++)
        batch_set_packet(&batch, i, &paths[i].cone.axis, lanes_splat(RAY_T_MAX), packet_lanes(i, count));
    world->kernel->nearest(&world->tlas, &batch);
    if (tlas_has_splats(&world->tlas))
        pass_splats(waves, paths, count, &batch);
    surfaces_prefetch(world, &batch);
    PathVertices wave[WAVE_PACKETS];
    for (size_t i = 0; i < packet_count; i++) {
        const HitPacket hits = batch_hits(&batch, i);
        const LaneMask escapes = packet_lanes(i, count) & ~hits_found(&hits);
        ShadingPoints *points = &wave[i].points;
        points->active = lanes_none();
        points->slot = paths[i].slot;
        points->radiance = (Lanes4){lanes3_grey(0), lanes_splat(0)};
        add_light_discs(waves->transport, &paths[i], packet_lanes(i, count),
                        lanes_select(escapes, lanes_splat(RAY_T_MAX), hits.distance), &points->radiance.xyz);
        if (lanes_any(escapes))
            add_sky(waves, &paths[i], escapes, &points->radiance);
        if (lanes_any(hits_found(&hits)))
            shade(waves, &paths[i], &hits, &wave[i]);
    }
    paths_light(&waves->shadows, wave, packet_count);
    for (size_t i = 0; i < packet_count; i++)
        lanes4_scatter_add(waves->radiances, paths[i].slot, packet_lanes(i, count), wave[i].points.radiance);
}

/* Follows pending paths for as long as there are that many. */
static void run_pending(PathWaves *waves, size_t least) {
    while (waves->pending.count >= least) {
        PathPacket paths[WAVE_PACKETS];
        run_wave(waves, paths, lane_stack_pop(&waves->pending, RAY_BATCH_SIZE, paths, sizeof *paths));
    }
}

/* Makes the packet of paths that begins at `first`, of `count` in all. */
typedef PathPacket PathStarter(const void *starts, size_t first, size_t count);

KERNEL_INLINE void follow(const Transport *transport, bool hides_sky, PathStarter *start, const void *starts,
                          size_t count, Rgb *radiances_out) {
    PathWaves waves;
    waves.transport = transport;
    waves.hides_sky = hides_sky;
    waves.radiances = radiances_out;
    waves.pending = (LaneStack){waves.storage, MAX_PENDING, 0};
    shadow_queue_init(&waves.shadows, transport->world, radiances_out);
    memset(radiances_out, 0, count * sizeof *radiances_out);
    for (size_t first = 0; first < count; first += RAY_BATCH_SIZE) {
        PathPacket paths[WAVE_PACKETS];
        const size_t wave_size = min_size(count - first, RAY_BATCH_SIZE);
        for (size_t i = 0; i * LANE_COUNT < wave_size; i++)
            paths[i] = start(starts, first + i * LANE_COUNT, count);
        run_wave(&waves, paths, wave_size);
        run_pending(&waves, RAY_BATCH_SIZE);
    }
    run_pending(&waves, 1);
    shadow_queue_finish(&waves.shadows);
    for (size_t i = 0; i < count; i++)
        radiances_out[i] = float4_min(float4_max(radiances_out[i], float4_splat(0)), float4_splat(MAX_RADIANCE));
}

static PathPacket start_at_camera(const void *starts, size_t first, size_t count) {
    const CameraPaths *job = starts;
    const CameraRays *camera = &job->context->camera;
    const Lanes4 sample = lanes4_load(&job->samples[first], count - first);
    const SobolPacket sequence = {(LaneUints)sample.xyz.z, (LaneUints)sample.w};
    const Lanes2 within = sobol_2d(&sequence, ints_splat(0));
    const Lanes2 pixel = {sample.xyz.x + job->jitter * (within.x - 0.5F),
                          sample.xyz.y + job->jitter * (within.y - 0.5F)};
    PathPacket paths = {.cone = camera_cones(camera, pixel, job->footprint),
                        .weight = lanes3_grey(1),
                        .sequence = sequence,
                        .slot = lanes_index() + (int32_t)first};
    if (camera->lens_radius > 0)
        camera_defocus(camera, sobol_2d(&sequence, ints_splat(1)), &paths.cone.axis);
    return paths;
}

void shader_follow_from_camera(const CameraPaths *paths, size_t count, Rgb *radiances_out) {
    follow(&paths->transport, paths->context->hides_sky, start_at_camera, paths, count, radiances_out);
}

static PathPacket start_at_surface(const void *starts, size_t first, size_t count) {
    const LaneRecords records = lane_records_from(starts, sizeof(SurfaceSample), first, count);
    const Lanes4 origin = records_float4(&records, offsetof(SurfaceSample, origin));
    const Lanes4 normal = records_float4(&records, offsetof(SurfaceSample, normal));
    const SobolPacket sequence = {(LaneUints)origin.w, (LaneUints)normal.w};
    const Lanes3 direction = sample_cosine_hemisphere(normal.xyz, sobol_2d(&sequence, ints_splat(0)));
    return (PathPacket){.cone = {{origin.xyz, direction}, lanes_splat(0), lanes_splat(MATTE_SPREAD)},
                        .weight = lanes3_grey(1),
                        .pdf = lanes_at_least(lanes3_dot(direction, normal.xyz), 1e-6F) * (1 / PI),
                        .sequence = sequence,
                        .slot = lanes_index() + (int32_t)first,
                        .kind = ints_splat(PATH_FROM_MATTE)};
}

void shader_follow_from_surfaces(const Transport *transport, const SurfaceSample *samples, size_t count,
                                 Rgb *radiances_out) {
    follow(transport, false, start_at_surface, samples, count, radiances_out);
}
