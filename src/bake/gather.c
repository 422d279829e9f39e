#include "bake/gather.h"

#include "base/random.h"
#include "trace/shader.h"

enum { PATH_BATCH = 512 };

/* Each round's store is nearer the truth than the last, so older paths count for less. */
static const float MEMORY = 0.5F;

/* Paths are shared out mostly by area. A small site gets more than its share, as it is small because the light changes
 * there. */
static const float LEAST_CLAIM = 0.02F;
static const float DARK_CLAIM = 1.0F / 16;

typedef struct GatherJob {
    const Tiling *tiling;
    Transport transport;

    float paths_a_claim;
} GatherJob;

static float claim_of(const Site *site) {
    const float claim = min_f(site->area / square(site->spacing), 1) + LEAST_CLAIM;
    return site->is_dark ? claim * DARK_CLAIM : claim;
}

static void follow(const GatherJob *job, const SurfaceSample *paths, Site *const *owners, size_t count) {
    Rgb radiances[PATH_BATCH];
    job->transport.world->shader->follow_from_surfaces(&job->transport, paths, count, radiances);
    for (size_t i = 0; i < count; i++) {
        Estimate *estimate = &owners[i]->gathered;
        estimate->sum += radiance_bounded(radiances[i]);
        estimate->weight++;
        estimate->squares += square(rgb_luminance(radiances[i]));
    }
}

static void gather(void *context, size_t first, size_t end) {
    const GatherJob *job = context;
    SurfaceSample paths[PATH_BATCH];
    Site *owners[PATH_BATCH];
    size_t count = 0;
    for (size_t index = first; index < end; index++) {
        Site *site = &job->tiling->sites.items[index];
        site->gathered =
            (Estimate){site->gathered.sum * MEMORY, site->gathered.weight * MEMORY, site->gathered.squares * MEMORY, 0};
        const Vec3 normal = vec3_normalize(normal_unpack(site->normal));
        const float rounding = job->transport.store ? 1 : unit_from_bits(hash_mix((uint32_t)index));
        const uint32_t wanted = (uint32_t)clamp_f(claim_of(site) * job->paths_a_claim + rounding, 0, 1 << 14);
        for (uint32_t i = 0; i < wanted; i++) {
            owners[count] = site;
            paths[count++] = (SurfaceSample){site->origin, hash_mix((uint32_t)index), normal, site->paths++};
            if (count == PATH_BATCH) {
                follow(job, paths, owners, count);
                count = 0;
            }
        }
    }
    if (count > 0)
        follow(job, paths, owners, count);
}

bool gather_light(Tiling *tiling, Transport transport, size_t paths, BakeLoop *loop) {
    double claims = 1e-9;
    for (size_t i = 0; i < tiling->sites.count; i++)
        claims += (double)claim_of(&tiling->sites.items[i]);
    return bake_loop_run(loop, tiling->sites.count, 16, gather,
                         &(GatherJob){tiling, transport, (float)((double)paths / claims)});
}
