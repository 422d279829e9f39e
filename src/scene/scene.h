/* What a scene is. Instances and repeats are already written out, so it is flat lists. It names its model and image
 * files, and `import` fills them in. Once loaded it does not change, and any thread may read it. */
#pragma once

#include "base/error.h"
#include "base/image.h"
#include "scene/camera.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/mipmap.h"
#include "scene/recipe.h"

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
    SCENE_MAX_OVERRIDES = 256, /* of material, in a mesh */
    SCENE_MAX_WARNINGS = 64,
    SCENE_MAX_INCLUDES = 4096,
};

/* Counted from 1; a column is a character. */
typedef struct TextLocation {
    uint32_t line, column;
    const char *path; /* of the scene, or of a file that it includes */
} TextLocation;

typedef struct Group {
    uint32_t parent; /* comes earlier in the list; group 0 is the scene itself */
    Affine placement;
    const Motion *motion;   /* applies before the placement; NULL if there is none */
    const char *name;       /* in a model file; may be NULL */
    CsgOperation operation; /* a group with one holds only groups, which are its operands, in order */
} Group;

/* A mesh with this keeps its own materials. While parsing, any shape may have it, to take its group's. */
#define MATERIAL_UNSET UINT32_MAX

/* Elements of a mesh that share a material and a name. */
typedef struct Submesh {
    uint32_t material;
    const char *names[2]; /* such as an OBJ file's object and group; either may be NULL */
} Submesh;

typedef struct Object {
    Shape shape;
    uint32_t group, material;
    uint32_t mesh;    /* until the scene's files are read, the index of a ModelUse */
    Affine placement; /* of the unit shape in its group */
    ShapeParams params;
    bool is_marker; /* it only shows where something is, such as a camera, and is neither counted nor measured */
    const Submesh *submeshes;
    uint32_t submesh_count;
    const uint32_t *submesh_of; /* for each element; NULL if all of them have `material` */
} Object;

static inline uint32_t object_material_at(const Object *object, size_t element) {
    return object->submesh_of ? object->submeshes[object->submesh_of[element]].material : object->material;
}

/* A panel shines to both sides of its `direction`, and less at a slant. It stands in for a surface that glows. */
typedef enum LightKind { LIGHT_SUN, LIGHT_POINT, LIGHT_PANEL, LIGHT_SPOT } LightKind;

typedef struct Light {
    LightKind kind;
    uint32_t group;
    Vec3 position;  /* of all but a sun */
    Vec3 direction; /* in which a sun or a spot shines */
    Rgb color;
    float radius;                   /* of the bulb, inside which nothing casts a shadow */
    float corona;                   /* radius of the glow: a length for a point light, degrees for the sun */
    float spread;                   /* the square of its radius, if it has a size; for a sun, in radians */
    float inner_angle, outer_angle; /* of a spot, in radians from its axis: its light fades out between the two */
    float range;                    /* by which a point or a spot has faded out; 0 for no limit */
    bool moves;                     /* set once it is placed in the world */
} Light;

typedef struct Contents {
    ARRAY_OF(Group) groups;
    ARRAY_OF(Object) objects;
    ARRAY_OF(Light) lights;
    ClipChoice clip; /* of the models' animations */
} Contents;

typedef struct FileReference {
    const char *path;
    TextLocation place; /* where the scene first names it */
} FileReference;

/* Gives another material to the part of a model with that name or, without a name, to what lies in the box. */
typedef struct MaterialOverride {
    const char *part;
    Bounds box; /* in the file's coordinates */
    uint32_t material;
    TextLocation place;
} MaterialOverride;

typedef struct ModelSource {
    FileReference file; /* for a recipe, its word stands for the path */
    const Recipe *recipe;
} ModelSource;

/* A `mesh`, `blob`, `lathe` or `text` block. */
typedef struct ModelUse {
    uint32_t file;
    const MaterialOverride *overrides;
    size_t override_count;
} ModelUse;

typedef struct ImageFile {
    FileReference file; /* no path for one that came with a model, and is read already */
    Mipmap mipmap;
} ImageFile;

typedef struct Sky {
    Rgb zenith, horizon, ground;
    float clouds;       /* the share of the sky that they cover */
    Rgb softboxes;      /* the radiance of the brightest of a photographer's lamps */
    bool bounce;        /* direct light adds an ambient, in place of what walls would return */
    FileReference file; /* a panorama in place of all that, multiplied by `zenith`; no path if there is none */
    Image panorama;
} Sky;

typedef struct Fog {
    float density;  /* a share of 1/e gets through in 1 / density; 0 for no fog */
    bool has_color; /* or else it takes the horizon's */
    Rgb color;
} Fog;

/* A light that the viewer carries while inside a model, where the others do not reach. */
typedef struct Headlight {
    Rgb color;
    Bounds within;
} Headlight;

typedef struct Scene {
    Arena arena;
    const char *path; /* for messages, and for the folder that its files are in */
    Camera camera;
    Sky sky;
    bool has_sky_block;
    Fog fog;
    Headlight headlight;
    Contents contents;
    ARRAY_OF(Material) materials;
    ARRAY_OF(ModelSource) model_sources;
    ARRAY_OF(ModelUse) model_uses;
    ARRAY_OF(Mesh) meshes;
    ARRAY_OF(ImageFile) images;
    ARRAY_OF(const char *) image_paths;       /* of the files that those were read from, which no output may replace */
    ARRAY_OF(const char *) includes;          /* the path of each `include` */
    size_t generated_triangles;               /* of the recipes that have been made so far */
    const char *warnings[SCENE_MAX_WARNINGS]; /* what is not shown as its file has it */
    size_t warning_count;
} Scene;

/* Keeps each warning once. */
void scene_warn(Scene *scene, const char *format, ...) PRINTF_LIKE(2);

void contents_free(Contents *contents);
void scene_free(Scene *scene);
