#include "output/graphics/protocol.h"

const GraphicsProtocol *graphics_protocol(GraphicsMode mode) {
    static const GraphicsProtocol *const PROTOCOLS[GRAPHICS_MODE_COUNT] = {
        [GRAPHICS_KITTY] = &KITTY_PROTOCOL, [GRAPHICS_SIXEL] = &SIXEL_PROTOCOL, [GRAPHICS_ITERM2] = &ITERM2_PROTOCOL};
    return PROTOCOLS[mode];
}

bool graphics_is_built_in(GraphicsMode mode, Error *error) {
    const GraphicsProtocol *protocol = graphics_protocol(mode);
    return !protocol || !protocol->needs_zlib || PNG_IS_BUILT_IN ||
           FAIL(error, "this raytty was built without zlib, which --graphics %s needs; install zlib1g-dev and rebuild",
                GRAPHICS_NAMES[mode]);
}

void image_encoder_init(ImageEncoder *encoder, const GraphicsSupport *support, int width, int height, Arena *arena) {
    *encoder = (ImageEncoder){.protocol = graphics_protocol(support->mode), .sixel_colors = support->sixel_colors};
    encoder->protocol->init(encoder, width, height, arena);
}
