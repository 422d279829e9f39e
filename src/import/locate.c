#include "import/locate.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"

/* Respells the last name in the path as its folder has it. */
static bool match_case(char *path) {
    struct stat status;
    if (stat(path, &status) == 0)
        return true;
    char *name = path + (path_name(path) - path);
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    DIR *listing = opendir(folder);
    const struct dirent *entry = NULL;
    while (listing && (entry = readdir(listing)) && !span_is(span_of(entry->d_name), name))
        continue;
    if (entry)
        memcpy(name, entry->d_name, strlen(name));
    if (listing)
        closedir(listing);
    return entry;
}

static bool try_path(Span folder, const char *subfolder, const char *rest, char path_out[PATH_MAX]) {
    if (snprintf(path_out, PATH_MAX, "%.*s%s%s", (int)folder.length, folder.start, subfolder, rest) >= PATH_MAX)
        return false;
    bool found = true;
    for (char *slash = path_out + folder.length; found && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        found = match_case(path_out);
        *slash = '/';
    }
    struct stat status;
    return found && match_case(path_out) && stat(path_out, &status) == 0 && S_ISREG(status.st_mode);
}

static bool try_endings(const char *from, const char *reference, char path_out[PATH_MAX]) {
    const Span folder = {from, (size_t)(path_name(from) - from)};
    if (try_path(*reference == '/' ? span_of("") : folder, "", reference, path_out))
        return true;
    for (const char *slash = reference; (slash = strchr(slash, '/'));)
        if (try_path(folder, "", ++slash, path_out))
            return true;
    return try_path(folder, "textures/", path_name(reference), path_out) ||
           try_path(folder, "../textures/", path_name(reference), path_out);
}

void uri_decode(char *text) {
    const char *in = text + (strncmp(text, "file://", 7) == 0 ? 7 : 0);
    while (*in) {
        const bool is_escape = in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2]);
        *text++ = (char)(is_escape ? strtol((char[]){in[1], in[2], 0}, NULL, 16) : *in);
        in += is_escape ? 3 : 1;
    }
    *text = 0;
}

bool locate_file(const char *from, Span reference, char path_out[PATH_MAX]) {
    char wanted[PATH_MAX] = "";
    if (reference.length == 0 || reference.length >= sizeof wanted)
        return false;
    for (size_t i = 0; i < reference.length; i++)
        wanted[i] = (char)(reference.start[i] == '\\' ? '/' : reference.start[i]);
    if (try_endings(from, wanted, path_out))
        return true;
    uri_decode(wanted);
    return try_endings(from, wanted, path_out);
}
