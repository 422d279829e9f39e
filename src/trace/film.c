#include "trace/film.h"

#include "trace/path.h"

enum { BLOCK_SIDE = 8, TURN_SAMPLES = 4, TURN_PATHS = BLOCK_SIDE * BLOCK_SIDE * TURN_SAMPLES };

typedef struct FilmJob {
    const Film *film;
    const TraceContext *context;
    int samples;
    const Image *picture;
} FilmJob;

void film_init(Film *film, int width, int height, Arena *arena) {
    *film = (Film){image_create(arena, width, height), image_create(arena, width, height), 0};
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

static void expose_block(const FilmJob *job, int left, int top, uint32_t sample) {
    const Film *film = job->film;
    const int width = min_i(BLOCK_SIDE, film->sources.width - left);
    const int count = width * min_i(BLOCK_SIDE, film->sources.height - top);
    PathState paths[RAY_BATCH_SIZE];
    for (int i = 0; i < count; i++) {
        const int x = left + i % width;
        const int y = top + i / width;
        SobolSequence sequence = {hash_pair((uint32_t)x, (uint32_t)y), sample, 0};
        const Vec2 within = sobol_next_2d(&sequence);
        paths[i] =
            path_from_camera(&job->context->camera, (Vec2){(float)x + within.x, (float)y + within.y}, 0.5F, sequence);
    }
    paths_follow(&(Transport){.world = job->context->world}, paths, (size_t)count);
    for (int i = 0; i < count; i++) {
        Rgb *source = &image_row(&film->sources, top + i / width)[left + i % width];
        Rgb *surface = &image_row(&film->surfaces, top + i / width)[left + i % width];
        if (sample == 0)
            *source = *surface = float4_splat(0);
        Rgb seen = paths[i].saw_source ? display_color(job->context, paths[i].radiance) : paths[i].radiance;
        seen[3] = 1;
        *(paths[i].saw_source ? source : surface) += seen;
    }
}

static void expose_task(void *context, size_t index) {
    const FilmJob *job = context;
    const size_t block = (job->film->next_turn + index) % block_count(job->film);
    const size_t across = blocks_across(job->film);
    const int first = film_samples(job->film);
    for (int sample = first; sample < min_i(first + TURN_SAMPLES, job->samples); sample++)
        expose_block(job, (int)(block % across) * BLOCK_SIDE, (int)(block / across) * BLOCK_SIDE, (uint32_t)sample);
}

size_t film_accumulate(Film *film, const TraceContext *context, int samples, size_t most_paths, Pool *pool) {
    size_t paths = 0;
    while (film_samples(film) < samples && paths < most_paths) {
        const size_t turn_paths = (size_t)min_i(samples - film_samples(film), TURN_SAMPLES) * BLOCK_SIDE * BLOCK_SIDE;
        const size_t turns =
            min_size(block_count(film) - film->next_turn % block_count(film), (most_paths - paths) / TURN_PATHS + 1);
        pool_run(pool, turns, expose_task, &(FilmJob){film, context, samples, NULL});
        film->next_turn += turns;
        paths += turns * turn_paths;
    }
    return paths;
}

static void resolve_task(void *context, size_t row) {
    const FilmJob *job = context;
    const Film *film = job->film;
    const size_t first_block = row / BLOCK_SIDE * blocks_across(film);
    const size_t exposed = film->next_turn > first_block ? (film->next_turn - first_block) * BLOCK_SIDE : 0;
    for (size_t x = 0; x < min_size(exposed, (size_t)film->sources.width); x++) {
        const Rgb source = image_row(&film->sources, (int)row)[x];
        const Rgb surface = image_row(&film->surfaces, (int)row)[x];
        Rgb color = (source + display_color(job->context, surface / max_f(surface[3], 1)) * surface[3]) /
                    (source[3] + surface[3]);
        color[3] = 0;
        image_row(job->picture, (int)row)[x] = color;
    }
}

void film_resolve(const Film *film, const TraceContext *context, const Image *picture, Pool *pool) {
    if (film->next_turn > 0)
        pool_run(pool, (size_t)picture->height, resolve_task, &(FilmJob){film, context, 0, picture});
}
