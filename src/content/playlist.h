/* The scenes or files that the live view steps through. */
#pragma once

#include "base/array.h"

typedef struct Playlist {
    ARRAY_OF(const char *) names;
    size_t first; /* to be shown */
    bool has_builtins;
    bool has_folder; /* the first name is a folder's, and the browser keeps the rest */
} Playlist;

/* Whether the command line named it or its folder, so that the options about a model are meant for it. */
static inline bool playlist_was_given(const Playlist *playlist, size_t index) {
    return !playlist->has_builtins || index == playlist->first;
}

/* The place of the next name or, in the other direction, of the one before. It passes over a folder. */
size_t playlist_step(const Playlist *playlist, size_t index, int direction);

/* With `add_builtins`, the one given name, unless it is a folder, joins the built-in scenes. False if memory ran out.
 */
bool playlist_init(Playlist *playlist, const char *const *given, size_t count, bool add_builtins);
