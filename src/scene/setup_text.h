/* Reads and writes the 2D scenes of raytty-optics(7). */
#pragma once

#include <stdio.h>

#include "scene/optic.h"

/* Whether a scene's text has an `optics` block. */
bool setup_is_meant(const char *text);

/* As scene_parse. */
bool setup_parse(const char *path, const char *text, Setup *setup_out, Error *error);

/* Every comment is kept, and what has not been edited is written as it was read. The caller checks the stream. */
void setup_write(const Setup *setup, FILE *stream);

typedef struct NumberText {
    char text[24];
} NumberText;

/* The shortest that reads back the same. */
NumberText number_text(float number);
