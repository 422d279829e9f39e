/* The images on a model's materials. One that cannot be had is a warning, and the material does without it. */
#pragma once

#include "import/image.h"
#include "import/model.h"

enum { MAPS_MAX_TEXELS = 1 << 30 }; /* in a scene; 16 images of 8192x8192 */

typedef enum MapUse {
    MAP_USE_COLOR,
    MAP_USE_CUTOUT,    /* colour, with holes where its alpha says */
    MAP_USE_MASK,      /* white, with holes where its alpha or its brightness says */
    MAP_USE_NUMBERS,   /* from here on its codes are shares, and not sRGB */
    MAP_USE_BUMP,      /* a normal map or, if it is grey, heights to make one of */
    MAP_USE_ROUGHNESS, /* grey, for MAP_METAL; the second image, if there is one, has the metal */
    MAP_USE_METAL,     /* grey, for MAP_METAL */
} MapUse;

typedef struct MapSource {
    Span name;        /* a reference to a file, or a name for `bytes` that no other image has */
    const char *from; /* the file that refers to it */
    FileData bytes;   /* of an image that is inside the model; else empty */
    Span second;      /* another file, whose alpha or brightness makes the holes; may be empty */
    MapUse use;
} MapSource;

/* Whether the scene can take that image too, within MAPS_MAX_TEXELS. */
bool maps_have_room(const Scene *scene, const Pixels *pixels, Error *error);

/* Reads images that maps_texture will be asked for, several at once. */
void maps_preload(Model *model, const MapSource *sources, size_t count);

/* A repeating texture that the caller may adjust, or NULL. Each image is read once. */
Texture *maps_texture(Model *model, MapSource source);

/* The texture, times the material's colour and opacity, becomes its surface. Does nothing for NULL. */
void maps_cover(const Model *model, Material *material, Texture *texture);
