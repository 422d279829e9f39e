#include "trace/film.h"

#include "base/random.h"
#include "trace/shader.h"

enum { BLOCK_SIDE = 8, TURN_SAMPLES = 4, TURN_PATHS = BLOCK_SIDE * BLOCK_SIDE * TURN_SAMPLES };

typedef struct FilmJob {
    const Film *film;
    const TraceContext *context;
    int samples;
    const Image *picture;
} FilmJob;

void film_init(Film *film, int width, int height, Arena *arena) {
    *film = (Film){accumulator_create(arena, width, height), accumulator_create(arena, width, height), .next_turn = 0};
    caustic_map_init(&film->caustics, (size_t)width * (size_t)height, arena);
}

static size_t blocks_across(const Film *film) {
    return groups_of((size_t)film->sources.width, BLOCK_SIDE);
}

static size_t block_count(const Film *film) {
    return blocks_across(film) * groups_of((size_t)film->sources.height, BLOCK_SIDE);
}

int film_samples(const Film *film) {
    return (int)(film->next_turn / block_count(film)) * TURN_SAMPLES;
}

/* Lists a block's pixels in squares of four by four, which make good packets. Returns how many are on the film. */
static size_t list_block(const Film *film, size_t block, CameraSample *samples_out, size_t *places_out) {
    size_t count = 0;
    for (size_t i = 0; i < (size_t)BLOCK_SIDE * BLOCK_SIDE; i++) {
        const size_t x = block % blocks_across(film) * BLOCK_SIDE + i / (4 * BLOCK_SIDE) * 4 + i % 4;
        const size_t y = block / blocks_across(film) * BLOCK_SIDE + i / 4 % BLOCK_SIDE;
        if (x >= (size_t)film->sources.width || y >= (size_t)film->sources.height)
            continue;
        samples_out[count] = (CameraSample){{(float)x + 0.5F, (float)y + 0.5F}, hash_pair((uint32_t)x, (uint32_t)y), 0};
        places_out[count++] = y * (size_t)film->sources.width + x;
    }
    return count;
}

/* One path for each of the places. */
static void add_paths(const FilmJob *job, const size_t *places, const Rgb *radiances, size_t count) {
    const Film *film = job->film;
    Rgb shown[BLOCK_SIDE * BLOCK_SIDE];
    memcpy(shown, radiances, count * sizeof *shown);
    job->context->world->shader->display(job->context, shown, count, 1);
    for (size_t i = 0; i < count; i++) {
        const PathEnd end = path_end(radiances[i]);
        const Rgb seen = end == PATH_END_SURFACE ? radiances[i] : shown[i];
        const float transparency = (float)(end == PATH_END_NOTHING);
        accumulator_add(end == PATH_END_SURFACE ? &film->surfaces : &film->sources, places[i],
                        (Rgb){seen[0], seen[1], seen[2], transparency}, 1);
    }
}

static void accumulate_task(void *context, size_t index) {
    const FilmJob *job = context;
    const Film *film = job->film;
    const size_t first = (size_t)film_samples(film);
    const size_t turns = min_size(TURN_SAMPLES, (size_t)job->samples - first);
    CameraSample samples[TURN_PATHS];
    size_t places[BLOCK_SIDE * BLOCK_SIDE];
    const size_t count = list_block(film, (film->next_turn + index) % block_count(film), samples, places);
    for (size_t turn = 0; turn < turns; turn++)
        for (size_t i = 0; i < count; i++)
            samples[turn * count + i] = (CameraSample){samples[i].pixel, samples[i].seed, (uint32_t)(first + turn)};
    Rgb radiances[TURN_PATHS];
    const CausticGrid *caustics = caustic_map_grid(&film->caustics);
    const Transport transport = {job->context->world, .leaves_caustics = caustics, .caustics = caustics};
    job->context->world->shader->follow_from_camera(&(CameraPaths){job->context, samples, 1, 0.5F, transport},
                                                    turns * count, radiances);
    for (size_t i = 0; first == 0 && i < count; i++) {
        accumulator_clear(&film->sources, places[i]);
        accumulator_clear(&film->surfaces, places[i]);
    }
    for (size_t turn = 0; turn < turns; turn++)
        add_paths(job, places, &radiances[turn * count], count);
}

size_t film_accumulate(Film *film, const TraceContext *context, int samples, size_t most_paths, Pool *pool) {
    size_t paths = 0;
    while (film_samples(film) < samples && paths < most_paths) {
        if (!film->pass_has_begun)
            caustic_map_begin_pass(&film->caustics, context, (uint32_t)(film->next_turn / block_count(film)));
        film->pass_has_begun = true;
        const size_t photons = caustic_map_fill(&film->caustics, pool);
        paths += photons;
        if (photons > 0)
            continue;
        const size_t turn_paths = (size_t)min_i(samples - film_samples(film), TURN_SAMPLES) * BLOCK_SIDE * BLOCK_SIDE;
        const size_t turns =
            min_size(block_count(film) - film->next_turn % block_count(film), (most_paths - paths) / TURN_PATHS + 1);
        pool_run(pool, turns, accumulate_task, &(FilmJob){film, context, samples, NULL});
        film->next_turn += turns;
        film->pass_has_begun = film->next_turn % block_count(film) != 0;
        paths += turns * turn_paths;
    }
    return paths;
}

static void resolve_task(void *context, size_t row) {
    const FilmJob *job = context;
    const Film *film = job->film;
    const size_t first_block = row / BLOCK_SIDE * blocks_across(film);
    const size_t reached = film->next_turn > first_block ? (film->next_turn - first_block) * BLOCK_SIDE : 0;
    const size_t width = min_size(reached, (size_t)film->sources.width);
    const size_t first = row * (size_t)film->sources.width;
    Rgb *colors = image_row(job->picture, (int)row);
    for (size_t x = 0; x < width; x++)
        colors[x] = accumulator_mean(&film->surfaces, first + x);
    job->context->world->shader->display(job->context, colors, width, 1);
    for (size_t x = 0, pixel = first; x < width; x++, pixel++) {
        const float weight = film->surfaces.weights[pixel];
        colors[x][3] = 0;
        colors[x] = (film->sources.sums[pixel] + colors[x] * weight) / (film->sources.weights[pixel] + weight);
    }
}

void film_resolve(const Film *film, const TraceContext *context, const Image *picture, Pool *pool) {
    if (film->next_turn > 0)
        pool_run(pool, (size_t)picture->height, resolve_task, &(FilmJob){film, context, 0, picture});
}
