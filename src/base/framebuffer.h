/* What a renderer makes and an output takes. */
#pragma once

#include "base/image.h"

typedef enum BackgroundKind {
    BACKGROUND_SKY, /* the scene's own */
    BACKGROUND_COLOR,
    BACKGROUND_NONE, /* a pixel's fourth lane is its transparency, and its colour is premultiplied */
} BackgroundKind;

/* What shows where the camera sees no object. */
typedef struct Background {
    BackgroundKind kind;
    Srgb8 color;
    bool is_chosen; /* by the user */
} Background;

typedef struct PictureFormat {
    int width, height;
    float pixel_aspect; /* a pixel's width over its height */
    bool is_linear;     /* it holds radiance as it is, without exposure or tone mapping */
    Background background;
} PictureFormat;

static inline bool picture_has_alpha(const PictureFormat *format) {
    return format->background.kind == BACKGROUND_NONE;
}

/* Its width over its height. */
static inline float picture_aspect(PictureFormat format) {
    return (float)format.width * format.pixel_aspect / (float)format.height;
}

#define NO_OBJECT UINT32_MAX

typedef struct SurfaceId {
    uint32_t object;    /* NO_OBJECT where the pixel shows the sky */
    uint32_t primitive; /* a mesh's triangle or a cloud's point */
} SurfaceId;

typedef struct PixelRect {
    int x, y, width, height;
} PixelRect;

/* Most pixels of a frame are interpolated, which depths and ids cannot be. So those two are traced only for the pixels
 * that someone asks about: see pipeline_resolve_geometry. Their rows are `color.width` long. */
typedef struct Framebuffer {
    Image color;
    float *depth; /* the distance along the pixel's camera ray */
    SurfaceId *id;
} Framebuffer;
