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
    TEXTURE_NOISE, /* from here on they are solid: they go by position in space, not on the surface */
    TEXTURE_MARBLE,
    TEXTURE_WOOD,
} TextureKind;

typedef struct Rectangle {
    Vec2 min, max;
} Rectangle;

/* A coat of colour, laid over what is below it wherever its pattern covers. */
typedef struct Texture {
    TextureKind kind;
    Rgb color;
    float strength;
    Vec3 frequency; /* repeats in a unit of length; zero for an image that is stretched to fit */
    float width;    /* of a stripe, line or gap, as a share of a repeat */
    uint32_t image;
    const Rectangle *rectangles;
    size_t rectangle_count;
} Texture;

typedef struct Material {
    const char *name;
    Rgb color; /* albedo, or the tint of glass */
    Rgb specular, reflect, emit;
    float shininess;
    float coat;  /* reflectance of a varnish, seen head on */
    float glass; /* index of refraction, or 0 */
    float opacity;
    const Texture *textures; /* the lowest first */
    size_t texture_count;
} Material;

static inline bool material_passes_light(const Material *material) {
    return material->glass > 0 || material->opacity < 1;
}
