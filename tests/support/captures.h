/* Writes a mesh's vertices in each format of point clouds and of splats, by that format's own specification. */
#pragma once

#include "base/gaussian.h"
#include "support/export.h"

/* LAS files put the origin here, in steps of a millimetre. Point i has the intensity 7 * i and the class i % 20. */
#define LAS_EAST 500000.0
#define LAS_NORTH 5400000.0

typedef struct LasExport {
    int minor_version, format;
    int color_gain;  /* 257 for 16-bit colour, and 1 for 8 bits in those 16 */
    bool has_height; /* an extra field of that name, which is -i / 2 */
} LasExport;

void export_las_header(FILE *file, const LasExport *las, size_t count);
void export_las_point(FILE *file, const LasExport *las, size_t index, Vec3 position, Srgb8 color);

Exporter export_las, export_las_1_4, export_pcd_text, export_pcd_binary, export_pcd_compressed, export_csv, export_pts,
    export_kitti, export_colmap_text, export_colmap_binary;

/* Splats get the vertices' positions and colours, these shapes, and these higher harmonics where the format has any. */
Gaussian export_shape_of(size_t index);
float export_harmonic_of(size_t index, size_t channel, size_t harmonic);

/* SPZ before version 4 is written without its gzip. */
Exporter export_splat_ply, export_splat_ply_text, export_compressed_ply, export_splat, export_spz_2, export_spz_3,
    export_spz_4;

/* That many bytes of a number, the lowest first. */
void put_bytes(FILE *file, uint64_t value, int count);
