#include "app/light_mode.h"

const char *const LIGHT_MODE_NAMES[] = {"auto", "direct", "baked", "path", NULL};

/* A model that glows here and there is still lit by the studio, unless it has brought all its own light. */
LightMode light_mode_for(const Document *document, LightMode chosen) {
    if (document->workbench)
        return LIGHTING_DIRECT;
    if (chosen != LIGHTING_AUTO)
        return chosen;
    const bool in_studio = document->kind == DOCUMENT_MODEL && !document->scene.sky.bounce;
    return !in_studio && trace_scene_is_lit_by_surfaces(&document->world) ? LIGHTING_BAKED : LIGHTING_DIRECT;
}
