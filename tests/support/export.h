/* Writes a mesh in each model format, by that format's own specification. */
#pragma once

#include <stdio.h>

#include "scene/mesh.h"

typedef struct Export {
    const Vec3 *positions;
    const Srgb8 *colors; /* may be NULL */
    size_t vertex_count;
    const Triangle *triangles;
    size_t triangle_count;
} Export;

typedef void Exporter(FILE *file, const Export *mesh);

Exporter export_ply_text, export_ply_little, export_ply_big, export_stl_text, export_stl_binary, export_obj, export_off,
    export_collada, export_3mf, export_glb;

void export_to(const char *path, Exporter *exporter, const Export *mesh);

void write_bytes(const char *path, const void *bytes, size_t count);

/* An archive of texts, not compressed: a name, its text, the next name and so on, and then NULL. */
void write_zip(FILE *file, const char *const *names_and_texts);

/* A 3MF package's pointer to its model, which is 3D/3dmodel.model. */
#define THREEMF_RELATIONS                                                                                              \
    "_rels/.rels", ("<Relationships><Relationship Target='/3D/3dmodel.model' Id='r' "                                  \
                    "Type='http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>")

/* A closed, bumpy ring of about that many triangles. export_free releases it. */
Export export_ring(size_t triangles);
void export_free(Export *mesh);
