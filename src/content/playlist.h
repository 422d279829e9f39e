/* The scenes or files that the live view steps through. */
#pragma once

#include "base/array.h"

typedef struct Playlist {
    ARRAY_OF(const char *) names;
    size_t first; /* to be shown */
    bool has_builtins;
} Playlist;

/* With `add_builtins`, the one given name, if there is one, joins the built-in scenes. False if memory ran out. */
bool playlist_init(Playlist *playlist, const char *const *given, size_t count, bool add_builtins);
