/* The three protocols by which terminals take images, behind one interface. Nothing allocates after
 * image_encoder_init. For one thread. */
#pragma once

#include "cell/graphics.h"
#include "output/png_encoder.h"
#include "output/quantizer.h"

typedef struct SixelScratch SixelScratch;
typedef struct GraphicsProtocol GraphicsProtocol;

typedef struct ImageEncoder {
    const GraphicsProtocol *protocol;
    int sixel_colors;
    SixelScratch *sixel;
    PngEncoder *png; /* NULL in a build without zlib */
    uint8_t *raw;    /* which sends kitty plain pixels */
} ImageEncoder;

/* One image, to be shown from the cursor's cell on. */
typedef struct ImageCommand {
    Bitmap bitmap;
    int columns, rows; /* that it is stretched over, where the protocol can */
    unsigned id;       /* 0 for one that is printed like text: it moves the cursor, and is never removed */
    int layer;         /* higher ones cover lower ones */
    int tolerance;     /* 0 is the finest; each step up allows about one more level of error in a channel */

    /* For sixel in display mode, where an image starts at the screen's corner and never scrolls it. `top` is a multiple
     * of six. */
    bool is_from_corner;
    int left, top;
} ImageCommand;

/* DECSDM. */
#define SIXEL_DISPLAY_MODE_ON "\033[?80h"
#define SIXEL_DISPLAY_MODE_OFF "\033[?80l"

struct GraphicsProtocol {
    void (*init)(ImageEncoder *encoder, int width, int height, Arena *arena);

    /* The most bytes that an image of that size can take. */
    size_t (*capacity)(int width, int height);

    /* Returns the end of what it wrote. */
    char *(*put_image)(ImageEncoder *encoder, const ImageCommand *image, char *out);

    /* Ends an image that was sent only in part. NULL if each must be sent whole. */
    const char *cancel;

    bool needs_zlib;
    bool stretches; /* an image need not have the screen's resolution */
    bool has_alpha; /* else a pixel is either there or not */
    bool floats;    /* images lie above the text until they are removed; else they and the text replace each other */
};

extern const GraphicsProtocol KITTY_PROTOCOL, SIXEL_PROTOCOL, ITERM2_PROTOCOL;

/* NULL for GRAPHICS_OFF and GRAPHICS_AUTO. */
const GraphicsProtocol *graphics_protocol(GraphicsMode mode);

/* False, with the package to install, if this build cannot write that protocol. */
bool graphics_is_built_in(GraphicsMode mode, Error *error);

/* For images up to that size, in a mode that is built in. If memory runs out, the arena says so. */
void image_encoder_init(ImageEncoder *encoder, const GraphicsSupport *support, int width, int height, Arena *arena);

/* Takes away one of kitty's images, and frees the terminal's copy of it. */
enum { KITTY_REMOVE_BYTES = 32 };
char *kitty_put_remove(char *out, unsigned id);
