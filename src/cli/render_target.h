/* Where the frames of `render` and `banner` go, and in what form. */
#pragma once

#include "cli/options.h"
#include "output/formats.h"

/* Chooses the format, and fills in the output's settings that the user has left open. It may ask the terminal. A
 * failure is bad usage. */
const FileFormat *render_target_choose(Options *options, bool is_banner, Error *error);
