/* Makes a small picture of a file, in the background. */
#pragma once

#include "content/document.h"
#include "content/job.h"
#include "render/contact_sheet.h"

typedef struct Thumbnail {
    ThumbnailPixels pixels;
    char summary[96]; /* what it holds, and its size */
} Thumbnail;

/* Its result is a Thumbnail, which free releases. If there is none, the job's error says why. The request's name is
 * copied. NULL on failure. */
Job *thumbnail_start(const LoadRequest *request, Error *error);
