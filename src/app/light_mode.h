/* The three kinds of light, and the choice among them. */
#pragma once

#include "app/document.h"

typedef enum LightMode { LIGHTING_AUTO, LIGHTING_DIRECT, LIGHTING_BAKED, LIGHTING_PATH } LightMode;

/* By LightMode, then NULL. */
extern const char *const LIGHT_MODE_NAMES[];

/* Never LIGHTING_AUTO. */
LightMode light_mode_for(const Document *document, LightMode chosen);
