#include "import/maps.h"

#include <stdio.h>
#include <stdlib.h>

#include "import/locate.h"
#include "import/map_pixels.h"

enum { MOST_AT_ONCE = 8, KEY_BYTES = 3 * PATH_MAX };

static const uint32_t UNREADABLE = LOOKUP_NONE - 1;

/* One image on its way into the scene. Decoding it and halving it may be done on any thread. */
typedef struct ImageJob {
    MapSource source;
    const char *key, *path; /* the path is NULL if it has its bytes, or is missing */
    Pixels pixels;
    Error cause;
    uint32_t index; /* among the scene's images, or UNREADABLE */
    Arena arena;
    Mipmap mipmap;
} ImageJob;

/* NULL if it is missing. */
static const char *locate_image(Model *model, const char *from, Span name, Error *error) {
    char path[PATH_MAX];
    const char *kept = locate_file(from, name, path) ? model_keep_name(model, span_of(path)) : NULL;
    if (kept && ARRAY_PUSH(model->scene->image_paths, kept))
        return kept;
    error_format(error, "'%.*s' is missing", SPAN_ARGS(name));
    return NULL;
}

bool maps_have_room(const Scene *scene, const Pixels *pixels, Error *error) {
    size_t texels = pixels_count(pixels);
    for (size_t i = 0; i < scene->images.count; i++) {
        const MipLevel *level = scene->images.items[i].mipmap.levels;
        texels += (size_t)level->width * (size_t)level->height;
    }
    return texels <= MAPS_MAX_TEXELS || FAIL(error, "the limit is %d pixels in all images", MAPS_MAX_TEXELS);
}

static void decode_task(void *context, size_t index) {
    ImageJob *job = (ImageJob *)context + index;
    char name[80];
    snprintf(name, sizeof name, "%.*s", SPAN_ARGS(job->source.name));
    if (job->source.bytes.size ? image_decode(name, job->source.bytes, &job->pixels, &job->cause)
                               : job->path && image_read(job->path, &job->pixels, &job->cause))
        pixels_adapt(&job->pixels, job->source.use);
}

static void merge_second(Model *model, ImageJob *job) {
    const MapSource source = job->source;
    Pixels second = {0};
    const char *path = locate_image(model, source.from, source.second, &job->cause);
    if (path && image_read(path, &second, &job->cause))
        pixels_merge(&job->pixels, source.use, &second, span_equal(source.second, source.name));
    else
        model_warn(model, "a texture's %s not shown: %s", source.use == MAP_USE_ROUGHNESS ? "metal is" : "holes are",
                   job->cause.message);
    free(second.rgba);
}

/* Its place in the list has its size from now on, so that the next image's room is known. */
static bool reserve_place(Scene *scene, ImageJob *job) {
    if (scene->images.count >= SCENE_MAX_FILES)
        return FAIL(&job->cause, "the limit is %d images", SCENE_MAX_FILES);
    const ImageFile image = {.mipmap.levels = {{.width = job->pixels.width, .height = job->pixels.height}}};
    return maps_have_room(scene, &job->pixels, &job->cause) &&
           (ARRAY_PUSH(scene->images, image) || FAIL_MEMORY(&job->cause));
}

static void halve_task(void *context, size_t index) {
    ImageJob *job = (ImageJob *)context + index;
    if (job->index != UNREADABLE)
        (job->source.use >= MAP_USE_NUMBERS ? mipmap_build_numbers : mipmap_build)(
            job->pixels.rgba, job->pixels.width, job->pixels.height, &job->arena, &job->mipmap);
    free(job->pixels.rgba);
}

/* Running out of memory shows in the scene's arena. */
static void run_jobs(Model *model, ImageJob *jobs, size_t count) {
    Scene *scene = model->scene;
    pool_run(model->pool, count, decode_task, jobs);
    for (ImageJob *job = jobs; job != END_OF(jobs, count); job++) {
        if (job->pixels.rgba && job->source.second.length)
            merge_second(model, job);
        job->index = job->pixels.rgba && reserve_place(scene, job) ? (uint32_t)scene->images.count - 1 : UNREADABLE;
        if (job->index == UNREADABLE)
            model_warn(model, "a texture is not shown: %s", job->cause.message);
    }
    pool_run(model->pool, count, halve_task, jobs);
    for (ImageJob *job = jobs; job != END_OF(jobs, count); job++) {
        if (job->index != UNREADABLE)
            scene->images.items[job->index].mipmap = job->mipmap;
        arena_adopt(&scene->arena, &job->arena);
        scene->arena.failed |= !lookup_add(&model->images, span_of(job->key), job->index);
    }
}

static Span key_of(MapSource source, char key_out[KEY_BYTES]) {
    snprintf(key_out, KEY_BYTES, "%d %.*s\n%.*s\n%s", source.use, (int)source.name.length, source.name.start,
             (int)source.second.length, source.second.length ? source.second.start : "",
             source.from ? source.from : "");
    return span_of(key_out);
}

static bool is_wanted(const Model *model, const ImageJob *jobs, size_t job_count, Span key) {
    for (size_t i = 0; i < job_count; i++)
        if (strcmp(jobs[i].key, key.start) == 0)
            return false;
    return lookup_find(&model->images, key) == LOOKUP_NONE;
}

void maps_preload(Model *model, const MapSource *sources, size_t count) {
    const size_t at_once = model->pool ? min_size(2 * (size_t)pool_threads(model->pool), MOST_AT_ONCE) : 1;
    for (size_t next = 0; next < count;) {
        ImageJob jobs[MOST_AT_ONCE];
        size_t job_count = 0;
        if (!progress_report(model->progress, "reading textures", count > 1 ? (double)next / (double)count : -1))
            return;
        for (; next < count && job_count < at_once; next++) {
            char text[KEY_BYTES];
            const Span key = key_of(sources[next], text);
            ImageJob *job = &jobs[job_count];
            if (sources[next].name.length == 0 || !is_wanted(model, jobs, job_count, key))
                continue;
            *job = (ImageJob){sources[next], .key = model_keep_name(model, key)};
            job->path =
                job->source.bytes.size ? NULL : locate_image(model, job->source.from, job->source.name, &job->cause);
            job_count += job->key != NULL;
        }
        run_jobs(model, jobs, job_count);
    }
}

Texture *maps_texture(Model *model, MapSource source) {
    char key[KEY_BYTES];
    if (source.name.length == 0)
        return NULL;
    maps_preload(model, &source, 1);
    const uint32_t image = lookup_find(&model->images, key_of(source, key));
    Texture *texture = image >= UNREADABLE ? NULL : ARENA_ARRAY(&model->scene->arena, Texture, 1);
    if (texture)
        *texture = (Texture){.kind = TEXTURE_IMAGE, .color = rgb_grey(1), .strength = 1, .image = image};
    return texture;
}

void maps_cover(const Model *model, Material *material, Texture *texture) {
    if (!texture)
        return;
    texture->color = material->color;
    texture->strength = material->opacity;
    if (material->opacity < 1 || model->scene->images.items[texture->image].mipmap.has_holes)
        material->opacity = 0;
    if (material->vertex_colors == VERTEX_COLORS_REPLACE) /* a scan that has both has the same colours twice */
        material->vertex_colors = VERTEX_COLORS_IGNORED;
    material->textures = texture;
    material->texture_count = 1;
}
