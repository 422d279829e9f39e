#include "ui/browser/thumbnail.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "ui/mode.h"

static const double RAYS_PER_PIXEL = 0.4;

typedef struct ThumbnailJob {
    Job job;
    LoadRequest request;
    char path[PATH_MAX];
} ThumbnailJob;

static void summarize(const Document *document, Thumbnail *thumbnail) {
    const InspectedModel *model = &document->inspection.model;
    const ElementCounts counts = inspected_count(model);
    const Vec3d size = file_box_size(model->frame.whole);
    const double resolution = 1e-2 * frame_size(&model->frame);
    if (document->kind == DOCUMENT_MODEL)
        snprintf(thumbnail->summary, sizeof thumbnail->summary, "%zu %s, %.16s x %.16s x %.16s",
                 counts.triangles ? counts.triangles : counts.points, counts.triangles ? "triangles" : "points",
                 decimal_of(size.x, resolution).text, decimal_of(size.y, resolution).text,
                 decimal_of(size.z, resolution).text);
}

static bool draw(Document *document, Thumbnail *thumbnail, Error *error) {
    static const OutputType NOTHING = {0};
    Output output = {.type = &NOTHING,
                     .format = {.width = THUMBNAIL_WIDTH, .height = THUMBNAIL_HEIGHT, .pixel_aspect = 1}};
    const Settings plain = {.light = LIGHTING_DIRECT};
    const FrameView view = MODES[mode_index_for(document)]->scripted_view(document, &plain, 0, false);
    Pipeline pipeline = pipeline_create(NULL, true);
    pipeline_connect(&pipeline, &output);
    const bool ok =
        pipeline_frame(&pipeline, &(FrameRequest){FRAME_RENDER, &view, .rays_per_pixel = RAYS_PER_PIXEL}, error);
    for (int y = 0; ok && y < THUMBNAIL_HEIGHT; y++)
        for (int x = 0; x < THUMBNAIL_WIDTH; x++)
            thumbnail->pixels.rows[y][x] = srgb8_from_rgb(image_row(&pipeline.renderer->frame.color, y)[x]);
    pipeline_free(&pipeline);
    return ok;
}

static void run(Job *job, Pool *pool) {
    LoadRequest *request = &((ThumbnailJob *)job)->request;
    request->import.pool = pool;
    request->import.progress = &job->progress;
    Document *document = document_load(*request, &job->error);
    Thumbnail *thumbnail = document ? calloc(1, sizeof *thumbnail) : NULL;
    if (document && (thumbnail || FAIL_MEMORY(&job->error)) && draw(document, thumbnail, &job->error)) {
        summarize(document, thumbnail);
        job_publish(job, thumbnail);
    } else {
        free(thumbnail);
    }
    document_free(document);
}

Job *thumbnail_start(const LoadRequest *request, Error *error) {
    static const JobType TYPE = {.run = run, .free_result = free, .has_low_priority = true};
    ThumbnailJob *job = calloc(1, sizeof *job);
    if (job) {
        snprintf(job->path, sizeof job->path, "%s", request->name);
        job->request = *request;
        job->request.name = job->path;
    }
    return job_start((Job *)job, &TYPE, 1, error) ? (Job *)job : NULL;
}
