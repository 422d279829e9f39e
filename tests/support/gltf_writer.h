/* Writes a.gltf, and its arrays in data.bin. JSON is written here with ' for ". */
#pragma once

#include "support/loaded.h"

enum { GLTF_BYTE = 5120, GLTF_UBYTE, GLTF_SHORT, GLTF_USHORT, GLTF_UINT = 5125, GLTF_FLOAT };

#ifdef HAVE_JANSSON
#define NEEDS_GLTF() gltf_start()
#else
#define NEEDS_GLTF() skip()
#endif

/* Forgets the arrays so far. */
void gltf_start(void);

/* Each call adds a buffer view, an accessor or both, numbered from 0. `members` are more JSON, after a comma. */
void gltf_view(const void *bytes, size_t size, const char *members);
void gltf_raw_accessor(const char *members);
void gltf_array(int component, const char *type, const void *bytes, size_t size, const char *members);

#define GLTF_FLOATS(type, ...) gltf_array(GLTF_FLOAT, type, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}), "")
#define GLTF_WHOLES(Type, component, type, members, ...)                                                               \
    gltf_array(component, type, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}), members)
#define GLTF_NORMALIZED ",'normalized':true"

/* A right triangle of area 1/2 that faces +Z, and a mesh of it if that is accessor 0. */
#define GLTF_TRIANGLE() GLTF_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)
#define GLTF_MESH(attributes, members)                                                                                 \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0" attributes "}" members "}]}]"

/* `members` are all of the file's but its asset, buffers, views and accessors. */
void gltf_write(const char *members);
void gltf_write_glb(const char *path, const char *members);
const Loaded *gltf_try(const char *members);
const Loaded *gltf_load(const char *members);

void write_json(const char *path, const char *text);
