#include "import/capture/laszip.h"

#ifdef HAVE_DLOPEN

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/scalar.h"

#ifdef __APPLE__
#define LIBRARY "liblaszip.8.dylib"
#else
#define LIBRARY "liblaszip.so.8"
#endif

typedef struct SearchPlace {
    const char *variable; /* whose value goes before the pattern; it may list several folders, as PATH does */
    const char *pattern;
} SearchPlace;

static const SearchPlace PLACES[] = {
    {"CONDA_PREFIX", "/lib"},       {"PATH", "/../lib"},
    {"MAMBA_ROOT_PREFIX", "/lib"},  {"MAMBA_ROOT_PREFIX", "/envs/*/lib"},
    {"HOME", "/.local/lib"},        {"HOME", "/.local/share/mamba/envs/*/lib"},
    {"HOME", "/.conda/envs/*/lib"}, {"HOME", "/micromamba/envs/*/lib"},
    {"HOME", "/mini*/envs/*/lib"},  {NULL, "/usr/local/lib"},
    {NULL, "/opt/*/lib"},           {NULL, "/opt/*/envs/*/lib"},
};

static void *open_matching(const char *prefix, size_t prefix_length, const char *pattern) {
    char path[PATH_MAX];
    glob_t matches = {0};
    void *handle = NULL;
    snprintf(path, sizeof path, "%.*s%s/" LIBRARY, (int)prefix_length, prefix, pattern);
    if (glob(path, 0, NULL, &matches) == 0)
        for (size_t i = 0; !handle && i < matches.gl_pathc; i++)
            handle = dlopen(matches.gl_pathv[i], RTLD_NOW);
    globfree(&matches);
    return handle;
}

/* Only absolute folders count, so that the working folder never supplies code. */
static void *open_in(const SearchPlace *place) {
    if (!place->variable)
        return open_matching("", 0, place->pattern);
    void *handle = NULL;
    for (const char *folder = getenv(place->variable); !handle && folder && *folder;) {
        const size_t length = strcspn(folder, ":");
        handle = *folder == '/' ? open_matching(folder, length, place->pattern) : NULL;
        folder += length + (folder[length] == ':');
    }
    return handle;
}

static void *open_library(void) {
    const char *chosen = getenv("RAYTTY_LASZIP");
    if (chosen && *chosen)
        return dlopen(chosen, RTLD_NOW);
    void *handle = dlopen(LIBRARY, RTLD_NOW);
    for (size_t i = 0; !handle && i < COUNT_OF(PLACES); i++)
        handle = open_in(&PLACES[i]);
    return handle;
}

/* POSIX promises that a function's address fits in a void pointer. */
static bool find_function(void *handle, const char *name, void *function_out) {
    void *address = dlsym(handle, name);
    memcpy(function_out, &address, sizeof address);
    return address;
}

#define FIND(name) find_function(handle, "laszip_" #name, &library_out->name)

bool laszip_library_load(LaszipLibrary *library_out, Error *error) {
    void *handle = open_library();
    return (handle && FIND(create) && FIND(destroy) && FIND(get_error) && FIND(open_reader) && FIND(close_reader) &&
            FIND(get_point_pointer) && FIND(seek_point) && FIND(read_point)) ||
           FAIL(error, "LAZ needs the LASzip library, which was not found; install liblaszip8 or conda-forge's laszip, "
                       "or set RAYTTY_LASZIP to the path of " LIBRARY);
}

#else

bool laszip_library_load(LaszipLibrary *library_out, Error *error) {
    *library_out = (LaszipLibrary){0};
    return FAIL(error, "LAZ needs the LASzip library, which a static raytty cannot load; unpack the file with laszip");
}

#endif
