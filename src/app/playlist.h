/* The scenes or files that the live view steps through, each with its turn. */
#pragma once

#include "app/options.h"

/* Several files go round by themselves, as does a kiosk's one. Any other, or none, joins the built-in scenes. */
size_t playlist_count(const Options *options);
const char *playlist_name(const Options *options, size_t turn);

/* The turn to start with. */
size_t playlist_first(const Options *options);
