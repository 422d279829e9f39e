#include "trace/caustic_map.h"

#include "base/random.h"
#include "trace/shader.h"

enum {
    PHOTONS_A_BATCH = 512,
    PHOTONS_A_VOLLEY = PHOTONS_A_BATCH * CAUSTIC_BATCHES,
    MOST_VOLLEYS = 16,
    PIXELS_A_PHOTON = 4,
    LANDINGS_A_PHOTON = 4, /* that there is room for, on average */
};

static const float FIRST_CELL_PIXELS = 4;
static const float NEAREST_SHARE = 0.25F; /* of the distance looked at; cells get no smaller nearer than that */

void caustic_map_init(CausticMap *map, size_t pixels, Arena *arena) {
    const size_t volleys = min_size(groups_of(pixels / PIXELS_A_PHOTON + 1, PHOTONS_A_VOLLEY), MOST_VOLLEYS);
    size_t slots = 1;
    while (slots < volleys * PHOTONS_A_VOLLEY * LANDINGS_A_PHOTON)
        slots *= 2;
    *map = (CausticMap){.grid = {.keys = ARENA_ARRAY(arena, uint32_t, slots),
                                 .lights = ARENA_ARRAY(arena, Rgb, slots),
                                 .slot_mask = (uint32_t)slots - 1},
                        .photons_a_pass = volleys * PHOTONS_A_VOLLEY};
    const size_t capacity = (size_t)PHOTONS_A_BATCH * LANDINGS_A_PHOTON;
    for (size_t i = 0; i < CAUSTIC_BATCHES; i++)
        map->batches[i] = (PhotonHits){{ARENA_ARRAY(arena, PhotonHit, capacity), 0, capacity}, .cannot_grow = true};
}

static Vec3 random_in_cube(Random *random, float low) {
    const float x = random_between(random, low, 1);
    const float y = random_between(random, low, 1);
    return vec3(x, y, random_between(random, low, 1));
}

/* A cell's area falls with the cube root of the number of passes, which balances blur against noise. */
void caustic_map_begin_pass(CausticMap *map, const TraceContext *context, uint32_t pass) {
    const CameraRays *camera = &context->camera;
    const Pose start = context->world->scene->camera.start;
    const float distance = vec3_length(vec3_sub(start.position, start.look_at));
    if (pass == 0)
        photon_source_init(&map->source, context->world, (Focus){start.look_at, distance / 2});
    map->pass = pass;
    map->photons_shot = map->source.has_work ? 0 : map->photons_a_pass;
    if (!map->source.has_work)
        return;
    CausticGrid *grid = &map->grid;
    Random random = {pass, 0};
    const float size = FIRST_CELL_PIXELS * camera->step.y * powf((float)pass + 1, -1.0F / 6);
    grid->eye = camera->position;
    grid->least_size = size * (camera->parallel_scale > 0 ? camera->parallel_scale : NEAREST_SHARE * distance);
    grid->size_per_distance = camera->parallel_scale > 0 ? 0 : size;
    grid->offset = random_in_cube(&random, 0);
    grid->side_axis = random_in_cube(&random, -1);
    grid->level_offset = random_between(&random, 0, 1);
    memset(grid->keys, 0, (grid->slot_mask + (size_t)1) * sizeof *grid->keys);
}

static void fly_batch(void *context, size_t index) {
    CausticMap *map = context;
    const PhotonFlight flight = {
        .world = map->source.world,
        .width = map->grid.least_size,
        .first_index = (uint32_t)(map->pass * map->photons_a_pass + map->photons_shot + index * PHOTONS_A_BATCH),
        .grid = &map->grid};
    Photon photons[PHOTONS_A_BATCH];
    photons_emit(&map->source, flight.seed, flight.first_index, PHOTONS_A_BATCH, photons);
    map->batches[index].landed.count = 0;
    flight.world->shader->fly_photons(&flight, photons, PHOTONS_A_BATCH, &map->batches[index]);
}

static void add_light(const CausticGrid *grid, uint32_t key, Rgb light) {
    for (uint32_t probe = 0; probe < CAUSTIC_MAX_PROBES; probe++) {
        const uint32_t slot = (key + probe) & grid->slot_mask;
        if (grid->keys[slot] != 0 && grid->keys[slot] != key)
            continue;
        grid->lights[slot] = grid->keys[slot] == key ? grid->lights[slot] + light : light;
        grid->keys[slot] = key;
        return;
    }
}

/* The batches are added up in order, so that no sum depends on the threads' timing. */
size_t caustic_map_fill(CausticMap *map, Pool *pool) {
    if (map->photons_shot == map->photons_a_pass)
        return 0;
    pool_run(pool, CAUSTIC_BATCHES, fly_batch, map);
    for (const PhotonHits *batch = map->batches; batch < map->batches + CAUSTIC_BATCHES; batch++)
        for (size_t i = 0; i < batch->landed.count; i++) {
            const PhotonHit *hit = &batch->landed.items[i];
            const Rgb light = hit->power / (float)map->photons_a_pass;
            add_light(&map->grid, hit->cells[0], light);
            add_light(&map->grid, hit->cells[1], light / (float)(1 << 2 * CAUSTIC_COARSE_LEVELS));
        }
    map->photons_shot += PHOTONS_A_VOLLEY;
    return PHOTONS_A_VOLLEY;
}
