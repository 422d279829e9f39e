/* How a surface looks. */
#pragma once

#include "base/color.h"
#include "base/vec.h"

typedef enum TextureKind {
    TEXTURE_CHECKER,
    TEXTURE_STRIPES,
    TEXTURE_GRID,
    TEXTURE_PLANKS,
    TEXTURE_PAINT,
    TEXTURE_IMAGE,
    TEXTURE_WIREFRAME, /* these two show the geometry itself */
    TEXTURE_NORMALS,
    TEXTURE_NOISE, /* from here on they are solid: they go by position in space, not on the surface */
    TEXTURE_MARBLE,
    TEXTURE_WOOD,
} TextureKind;

typedef struct Rectangle {
    Vec2 min, max;
} Rectangle;

typedef enum Wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;

/* A coat of colour, laid over what is below it wherever its pattern covers. */
typedef struct Texture {
    TextureKind kind;
    Rgb color;
    float strength;
    Vec3 frequency; /* repeats in a unit of length; zero for an image that is stretched to fit */
    float width;    /* of a stripe, line or gap, as a share of a repeat */
    uint32_t image;
    Vec2 offset; /* of an image, in repeats */
    Wrap wraps[2];
    const Rectangle *rectangles;
    size_t rectangle_count;
} Texture;

/* Images that multiply a material's numbers. Their channels are those of glTF. */
typedef enum MapKind {
    MAP_EMIT,
    MAP_METAL,        /* roughness in green, metal in blue */
    MAP_TRANSMISSION, /* in red */
    MAP_KIND_COUNT
} MapKind;

/* What becomes of a mesh's own colours. */
typedef enum VertexColorMode { VERTEX_COLORS_IGNORED, VERTEX_COLORS_MULTIPLY, VERTEX_COLORS_REPLACE } VertexColorMode;

typedef struct Material {
    const char *name;
    Rgb color; /* albedo, or the tint of glass */
    Rgb specular, reflect, emit;
    float shininess;
    float coat;  /* reflectance of a varnish, seen head on */
    float glass; /* index of refraction, or 0 */
    float opacity;
    float transmission; /* the share of glass that is clear, the rest being matt */
    float metal;        /* the share of the colour that is mirrored, and not scattered */
    float roughness;    /* of all that mirrors or refracts; its square is the GGX distribution's alpha */
    VertexColorMode vertex_colors;
    bool unlit;              /* it shows its colour whatever the light */
    bool is_bulb;            /* it shows a point light, and so lights nothing itself */
    bool one_sided;          /* a plane or quad that is not there from behind */
    bool glows_forward;      /* only to the side that a mesh's winding faces */
    const Texture *textures; /* the lowest first */
    size_t texture_count;
    const Texture *maps[MAP_KIND_COUNT];
} Material;

static inline Material material_default(void) {
    return (Material){.color = rgb_grey(0.8F), .shininess = 40, .opacity = 1, .transmission = 1};
}

static inline bool material_passes_light(const Material *material) {
    return material->glass > 0 || material->opacity < 1 || material->one_sided;
}
