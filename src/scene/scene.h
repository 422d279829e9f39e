/* What a scene is. Instances and repeats are already written out, so it is flat lists. It names its model and image
 * files, and `import` fills them in. Once loaded it does not change, and any thread may read it. */
#pragma once

#include "base/image.h"
#include "scene/camera.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/mipmap.h"

enum {
    SCENE_MAX_BYTES = 256 << 20,
    SCENE_MAX_NESTING = 64,
    SCENE_MAX_OBJECTS = 1000000,
    SCENE_MAX_GROUPS = 2000000,
    SCENE_MAX_LIGHTS = 256,
    SCENE_MAX_NAMES = 100000, /* of materials, and again of definitions */
    SCENE_MAX_FILES = 4096,   /* of models, and again of images */
    SCENE_MAX_TEXTURES = 16,  /* in a material */
    SCENE_MAX_RECTANGLES = 256,
};

/* Counted from 1; a column is a character. */
typedef struct Place {
    uint32_t line, column;
} Place;

typedef struct Group {
    uint32_t parent; /* comes earlier in the list; group 0 is the scene itself */
    Affine placement;
    const Motion *motion; /* applies before the placement; NULL if there is none */
} Group;

typedef struct Object {
    Shape shape;
    uint32_t group, material, mesh;
    Affine placement; /* of the unit shape in its group */
} Object;

typedef enum LightKind { LIGHT_SUN, LIGHT_POINT } LightKind;

typedef struct Light {
    LightKind kind;
    uint32_t group;
    Vec3 position;  /* of a point light */
    Vec3 direction; /* in which sunlight travels */
    Rgb color;
    float radius; /* of the bulb, inside which nothing casts a shadow */
    float corona; /* radius of the glow: a length for a point light, degrees for the sun */
} Light;

typedef struct Contents {
    ARRAY_OF(Group) groups;
    ARRAY_OF(Object) objects;
    ARRAY_OF(Light) lights;
} Contents;

typedef struct FileReference {
    const char *path;
    Place place; /* where the scene first names it */
} FileReference;

typedef struct MeshFile {
    FileReference file;
    Mesh mesh;
} MeshFile;

typedef struct ImageFile {
    FileReference file;
    Mipmap mipmap;
} ImageFile;

typedef struct Sky {
    Rgb zenith, horizon, ground;
    float clouds;       /* the share of the sky that they cover */
    FileReference file; /* a panorama in place of all that, multiplied by `zenith`; no path if there is none */
    Image panorama;
} Sky;

typedef struct Fog {
    float density;  /* a share of 1/e gets through in 1 / density; 0 for no fog */
    bool has_color; /* or else it takes the horizon's */
    Rgb color;
} Fog;

typedef struct Scene {
    Arena arena;
    const char *path; /* for messages, and for the folder that its files are in */
    Camera camera;
    Sky sky;
    Fog fog;
    Contents contents;
    ARRAY_OF(Material) materials;
    ARRAY_OF(MeshFile) meshes;
    ARRAY_OF(ImageFile) images;
} Scene;

void contents_free(Contents *contents);
void scene_free(Scene *scene);
