#include "output/formats.h"

#include "base/file.h"

static const FileKind PNG_FILE = {"a PNG picture", "\x89PNG"};
static const FileKind PFM_FILE = {"a PFM picture", "PF\n"};
static const FileKind TEXT_FILE = {"a picture made of characters", NULL};

static const FileFormat FILE_FORMATS[] = {
    {".png", &PNG_FILE, png_output_create, FRAMES_ONE_EACH, {160, 48}, COLOR_AUTO},
    {".pfm", &PFM_FILE, pfm_output_create, FRAMES_ONE_EACH, {160, 48}, COLOR_AUTO},
    {".ans", &TEXT_FILE, ansi_output_create, FRAMES_APPENDED, {80, 24}, COLOR_AUTO},
    {".txt", &TEXT_FILE, ansi_output_create, FRAMES_APPENDED, {80, 24}, COLOR_MONO},
    {".cast", &CAST_FILE, cast_output_create, FRAMES_ANIMATED, {100, 30}, COLOR_AUTO},
};

const FileFormat *file_format_for(const char *path, Error *error) {
    const size_t count = COUNT_OF(FILE_FORMATS);
    for (size_t i = 0; i < count; i++)
        if (path_has_extension(path, FILE_FORMATS[i].extension))
            return &FILE_FORMATS[i];
    error_format(error, "%s: expected a name that ends in", path);
    for (size_t i = 0; i < count; i++)
        error_format(error, "%s%s %s", error->message,
                     i == 0          ? ""
                     : i + 1 < count ? ","
                                     : " or",
                     FILE_FORMATS[i].extension);
    return NULL;
}
