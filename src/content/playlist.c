#include "content/playlist.h"

#include "content/builtin.h"

bool playlist_init(Playlist *playlist, const char *const *given, size_t count, bool add_builtins) {
    *playlist = (Playlist){.has_builtins = add_builtins};
    bool ok = true;
    for (const BuiltinScene *builtin = BUILTIN_SCENES; ok && add_builtins && builtin->name; builtin++)
        ok = ARRAY_PUSH(playlist->names, builtin->name);
    const BuiltinScene *named = add_builtins && count > 0 ? builtin_find(given[0]) : NULL;
    playlist->first = named ? (size_t)(named - BUILTIN_SCENES) : count > 0 ? playlist->names.count : 0;
    for (size_t i = 0; ok && !named && i < count; i++)
        ok = ARRAY_PUSH(playlist->names, given[i]);
    return ok;
}
