/* A store on disk: a header, and then its four arrays as they lie in memory. raytty-light(7) has the layout. */
#pragma once

#include "trace/light_store.h"

enum { BAKE_FILE_VERSION = 1 };

bool bake_file_write(int fd, const LightStore *store, uint64_t key, Error *error);

/* NULL unless the file is whole, has this version and key, and fits the scene. No file can make a look-up stray. */
LightStore *bake_file_read(const char *path, const TraceScene *world, uint64_t key);
