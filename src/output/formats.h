/* The kinds of file that frames can be written to. A new one is a file in this folder and a row in FILE_FORMATS. */
#pragma once

#include "output/overwrite.h"
#include "output/settings.h"

/* `settings` has its size in cells and its style filled in. If memory runs out, the arena says so. */
typedef Output *OutputFactory(const OutputSettings *settings, Pool *pool, Arena *arena);

typedef enum FrameLayout {
    FRAMES_ONE_EACH, /* a file holds one frame */
    FRAMES_APPENDED, /* frames follow each other in a file, or get one each */
    FRAMES_ANIMATED, /* one file plays them all */
    FRAMES_LOOPED,   /* and then starts over */
    FRAMES_BANNER,   /* they play in place, and the last one stays */
} FrameLayout;

typedef struct FileFormat {
    const char *extension;
    const FileKind *kind;
    OutputFactory *create;
    FrameLayout layout;
    Size cells;      /* unless the user chooses a size */
    ColorMode color; /* that it must have, or COLOR_AUTO */
    double fps;      /* unless the user chooses; 0 for the usual */
    double turn_s;   /* how long a circle round a model takes, likewise */
} FileFormat;

/* NULL, with an error that lists the extensions, if no format has the path's. */
const FileFormat *file_format_for(const char *path, Error *error);

OutputFactory png_output_create, pfm_output_create, ansi_output_create, cast_output_create, gif_output_create,
    script_output_create;

/* For standard output: a banner that plays at once, and an image in the protocol of `settings->graphics`. */
extern const FileFormat BANNER_FORMAT, INLINE_IMAGE_FORMAT;
OutputFactory banner_output_create, inline_output_create;

#define BANNER_SIGNATURE "#!/bin/sh\n# A banner made by raytty."

/* The error gives the reason without the file's name. */
bool write_png(int fd, const Image *picture, bool has_alpha, Error *error);
