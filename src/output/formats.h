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
} FrameLayout;

typedef struct FileFormat {
    const char *extension;
    const FileKind *kind;
    OutputFactory *create;
    FrameLayout layout;
    Size cells;      /* unless the user chooses a size */
    ColorMode color; /* that it must have, or COLOR_AUTO */
} FileFormat;

/* NULL, with an error that lists the extensions, if no format has the path's. */
const FileFormat *file_format_for(const char *path, Error *error);

OutputFactory png_output_create, pfm_output_create, ansi_output_create, cast_output_create;

/* The error gives the reason without the file's name. */
bool write_png(int fd, const Image *picture, Error *error);
