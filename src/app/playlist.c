#include "app/playlist.h"

#include <string.h>

#include "app/builtin.h"

static size_t builtin_count(void) {
    size_t count = 0;
    while (BUILTIN_SCENES[count].name)
        count++;
    return count;
}

static bool has_only_given(const Options *options) {
    return options->scenes.count > (options->kiosk ? 0 : 1);
}

size_t playlist_count(const Options *options) {
    return has_only_given(options) ? options->scenes.count
                                   : builtin_count() + (options->scene && !builtin_find(options->scene));
}

const char *playlist_name(const Options *options, size_t turn) {
    return has_only_given(options)  ? options->scenes.items[turn]
           : turn < builtin_count() ? BUILTIN_SCENES[turn].name
                                    : options->scene;
}

size_t playlist_first(const Options *options) {
    size_t turn = 0;
    while (options->scene && strcmp(options->scene, playlist_name(options, turn)) != 0)
        turn++;
    return turn;
}
