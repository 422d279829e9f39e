#include "output/formats.h"

#include "base/file.h"

static const FileKind PNG_FILE = {"a PNG picture", "\x89PNG"};
static const FileKind PFM_FILE = {"a PFM picture", "PF\n"};
static const FileKind TEXT_FILE = {"a picture made of characters", NULL};
static const FileKind GIF_FILE = {"a GIF", "GIF8"};
static const FileKind BANNER_FILE = {"a banner", BANNER_SIGNATURE};

static const FileFormat FILE_FORMATS[] = {
    {".png", &PNG_FILE, png_output_create, FRAMES_ONE_EACH, .cells = {160, 48}},
    {".pfm", &PFM_FILE, pfm_output_create, FRAMES_ONE_EACH, .cells = {160, 48}},
    {".ans", &TEXT_FILE, ansi_output_create, FRAMES_APPENDED, .cells = {80, 24}},
    {".txt", &TEXT_FILE, ansi_output_create, FRAMES_APPENDED, .cells = {80, 24}, .color = COLOR_MONO},
    {".cast", &CAST_FILE, cast_output_create, FRAMES_ANIMATED, .cells = {100, 30}},
    {".gif", &GIF_FILE, gif_output_create, FRAMES_LOOPED, .cells = {80, 24}, .fps = 25, .turn_s = 4},
    {".sh", &BANNER_FILE, script_output_create, FRAMES_BANNER, .cells = {60, 12}, .fps = 20, .turn_s = 3},
};

const FileFormat BANNER_FORMAT = {"",        &BANNER_FILE, banner_output_create, FRAMES_BANNER, .cells = {60, 12},
                                  .fps = 20, .turn_s = 3};
const FileFormat INLINE_IMAGE_FORMAT = {"", &TEXT_FILE, inline_output_create, FRAMES_APPENDED, .cells = {80, 24}};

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
