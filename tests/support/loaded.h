/* A model file as it has been read, with every triangle placed in the file's own space. */
#pragma once

#include "import/import.h"

typedef struct Face {
    double corners[3][3];
    Vec3 normals[3];
    VertexColor colors[3];
    Vec2 uvs[3];
    const Material *material;
} Face;

typedef struct Loaded {
    Scene scene;
    Model model;
    Error error; /* empty if it was read */
    ARRAY_OF(Face) faces;
    double area;
} Loaded;

/* Each result lasts until the next call of any of these. */
const Loaded *try_file(const char *path);
const Loaded *load_file(const char *path);
const Loaded *load_text(const char *path, const char *text);

/* Each row has a file's text, and a part of the message that it must be refused with. */
void assert_each_refused(const char *path, const char *const (*rows)[2], size_t count);

/* One of the top row of a texture's image, in linear light and with its alpha. */
Rgb texel_of(const Loaded *result, const Texture *texture, int column);

void assert_paint(VertexColor paint, int red, int green, int blue);
void assert_warned(const Loaded *result, const char *part);
