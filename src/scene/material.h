/* How a surface looks. */
#pragma once

#include "base/color.h"
#include "base/vec.h"
#include "scene/paint.h"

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

/* A layer of colour, laid over what is below it wherever its pattern covers. An image is looked up at the surface's
 * coordinates, multiplied by `frequency`, then turned by `rotation`, then moved by `offset`; v runs upward. */
typedef struct Texture {
    TextureKind kind;
    Rgb color;
    float strength;
    Vec3 frequency; /* repeats in a unit of length; zero for an image that is stretched to fit */
    float width;    /* of a stripe, line or gap, as a share of a repeat */
    uint32_t image;
    Vec2 offset;    /* of an image, in repeats */
    float rotation; /* in radians, from the u axis toward the v axis */
    Wrap wraps[2];
    uint8_t uv_set;  /* 0 or 1: which of a mesh's texture coordinates it goes by */
    bool is_nearest; /* magnified, its texels show as sharp squares */
    const Rectangle *rectangles;
    size_t rectangle_count;
} Texture;

/* Images that multiply a material's parameters. Their channels are those of glTF. Those marked as colour are sRGB
 * images, and the rest hold plain numbers: see mipmap_build_numbers. */
typedef enum MapKind {
    MAP_EMIT,                /* colour */
    MAP_METAL,               /* roughness in green, metal in blue */
    MAP_TRANSMISSION,        /* in red */
    MAP_NORMAL,              /* in tangent space, with green toward greater v; `strength` scales its slopes */
    MAP_OCCLUSION,           /* in red, of the light that does not come straight from a lamp; `strength` fades it */
    MAP_COAT_WEIGHT,         /* in alpha */
    MAP_COAT_TINT,           /* colour */
    MAP_GLOSSINESS,          /* in alpha; it multiplies 1 - roughness */
    MAP_CLEARCOAT,           /* its weight, in red */
    MAP_CLEARCOAT_ROUGHNESS, /* in green */
    MAP_CLEARCOAT_NORMAL,    /* as MAP_NORMAL */
    MAP_SHEEN_COLOR,         /* colour */
    MAP_SHEEN_ROUGHNESS,     /* in alpha */
    MAP_KIND_COUNT
} MapKind;

/* What becomes of a mesh's own colours. */
typedef enum VertexColorMode { VERTEX_COLORS_IGNORED, VERTEX_COLORS_MULTIPLY, VERTEX_COLORS_REPLACE } VertexColorMode;

/* The reflection at the surface of what is not metal, which grows toward a grazing view. In glTF's terms, `reflectance`
 * comes from the index of refraction, and `tint` and `weight` are the specular colour and factor. */
typedef struct Coat {
    float reflectance; /* seen head on; 0 for a surface that is wholly matt */
    float weight;      /* of the whole reflection */
    Rgb tint;          /* of the head-on reflectance */
    bool covers_metal; /* as a varnish does */
} Coat;

/* A varnish with an index of 1.5 over everything else, metal too, with a roughness of its own. */
typedef struct Clearcoat {
    float weight, roughness;
} Clearcoat;

/* The glow of cloth at a grazing view. */
typedef struct Sheen {
    Rgb color;
    float roughness;
} Sheen;

/* The inside of glass. */
typedef struct Volume {
    Rgb absorption; /* a share of 1/e gets through in 1 / absorption, in the lengths of the mesh's own positions */
    bool is_thin;   /* it has no inside, even where its mesh is closed, and so bends no light */
} Volume;

typedef struct Material {
    const char *name;
    Rgb color; /* albedo, or the tint of glass */
    Rgb specular, reflect, emit;
    float shininess;
    float glass; /* index of refraction, or 0 */
    float opacity;
    float alpha_cutoff; /* if not 0, the surface is wholly there where its opacity reaches this, and else not at all */
    float transmission; /* the share of glass that is clear, the rest being matt */
    float metal;        /* the share of the colour that is mirrored, and not scattered */
    float roughness;    /* of all that mirrors or refracts; its square is the GGX distribution's alpha */
    Coat coat;
    Clearcoat clearcoat;
    Sheen sheen;
    Volume volume;
    VertexColorMode vertex_colors;
    bool one_sided;          /* a plane or quad that is not there from behind */
    bool culls_back_faces;   /* the eye sees through it from behind, but light does not pass; solid glass ignores it */
    bool uses_vertex_alpha;  /* to multiply its opacity */
    bool unlit;              /* it shows its colour whatever the light */
    bool is_bulb;            /* it shows a point light, and so lights nothing itself */
    bool glows_forward;      /* only to the side that a mesh's winding faces */
    const Texture *textures; /* the lowest first */
    size_t texture_count;
    const Texture *maps[MAP_KIND_COUNT];
    const Paint *paint; /* gives an unlit material its colour; may be NULL */
} Material;

static inline Coat coat_of_reflectance(float reflectance) {
    return (Coat){reflectance, 1, rgb_grey(1), false};
}

static inline Material material_default(void) {
    return (Material){
        .color = rgb_grey(0.8F), .shininess = 40, .opacity = 1, .transmission = 1, .coat = coat_of_reflectance(0)};
}

static inline bool material_passes_light(const Material *material) {
    return material->glass > 0 || material->opacity < 1 || material->uses_vertex_alpha || material->one_sided;
}

static inline bool material_culls_back_faces(const Material *material) {
    return material->culls_back_faces && (material->glass == 0 || material->volume.is_thin);
}
