#include "content/playlist.h"

#include "content/builtin.h"
#include "content/folder.h"

size_t playlist_step(const Playlist *playlist, size_t index, int direction) {
    const size_t count = playlist->names.count;
    const size_t step = direction > 0 ? 1 : count - 1;
    const size_t next = (index + step) % count;
    return playlist->has_folder && next == 0 ? step % count : next;
}

bool playlist_init(Playlist *playlist, const char *const *given, size_t count, bool add_builtins) {
    const bool has_folder = count == 1 && !builtin_find(given[0]) && folder_is_browsed(given[0]);
    add_builtins &= !has_folder;
    *playlist = (Playlist){.has_builtins = add_builtins, .has_folder = has_folder};
    bool ok = true;
    for (const BuiltinScene *builtin = BUILTIN_SCENES; ok && add_builtins && builtin->name; builtin++)
        ok = ARRAY_PUSH(playlist->names, builtin->name);
    const BuiltinScene *named = add_builtins && count > 0 ? builtin_find(given[0]) : NULL;
    playlist->first = named ? (size_t)(named - BUILTIN_SCENES) : count > 0 ? playlist->names.count : 0;
    for (size_t i = 0; ok && !named && i < count; i++)
        ok = ARRAY_PUSH(playlist->names, given[i]);
    return ok;
}
