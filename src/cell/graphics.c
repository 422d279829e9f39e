#include "cell/graphics.h"

#include <stddef.h>

const char *const GRAPHICS_NAMES[] = {"auto", "off", "kitty", "sixel", "iterm2", NULL};
