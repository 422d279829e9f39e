#include "support/captures.h"

#include "support/check.h"

void put_bytes(FILE *file, uint64_t value, int count) {
    for (int i = 0; i < count; i++)
        putc_unlocked(i < 8 ? (int)(value >> 8 * i & 255) : 0, file);
}

static void put_double(FILE *file, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put_bytes(file, bits, 8);
}

static const int LAS_SIZES[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};

static void put_height_descriptor(FILE *file) {
    put_bytes(file, 0, 2);
    fwrite((char[16]){"LASF_Spec"}, 16, 1, file);
    put_bytes(file, 4 | 192 << 16, 4 + 32);
    put_bytes(file, 4 << 16 | 8 << 24, 4); /* a short, with a scale */
    fwrite((char[32 + 4 + 72]){"height"}, 32 + 4 + 72, 1, file);
    put_double(file, 0.5);
    put_bytes(file, 0, 72);
}

void export_las_header(FILE *file, const LasExport *las, size_t count) {
    const int size = las->minor_version == 4 ? 375 : las->minor_version == 3 ? 235 : 227;
    fwrite((char[24]){"LASF"}, 24, 1, file);
    put_bytes(file, 1 | las->minor_version << 8, 70);
    put_bytes(file, size, 2);
    put_bytes(file, size + 2 + (las->has_height ? 54 + 192 : 0), 4);
    put_bytes(file, las->has_height, 4);
    put_bytes(file, las->format, 1);
    put_bytes(file, LAS_SIZES[las->format] + 2 * las->has_height, 2);
    put_bytes(file, las->format < 6 ? count : 0, 24);
    const double numbers[12] = {0.001, 0.001, 0.001, LAS_EAST, LAS_NORTH};
    for (int i = 0; i < 12; i++)
        put_double(file, numbers[i]);
    put_bytes(file, 0, min_i(size - 227, 20));
    put_bytes(file, count, size == 375 ? 128 : 0);
    if (las->has_height)
        put_height_descriptor(file);
    put_bytes(file, 0xCCDD, 2); /* which LAS 1.0 has before its points */
}

void export_las_point(FILE *file, const LasExport *las, size_t index, Vec3 position, Srgb8 color) {
    static const int COLOR_OFFSETS[] = {0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};
    const int color_at = COLOR_OFFSETS[las->format];
    for (int axis = 0; axis < 3; axis++)
        put_bytes(file, (uint64_t)lround(1000.0 * vec3_axis(position, axis)), 4);
    put_bytes(file, 7 * index, 3);
    put_bytes(file, las->format < 6 ? index % 20 | 0x80 : index % 20 << 8,
              (color_at ? color_at : LAS_SIZES[las->format]) - 15);
    if (color_at)
        put_bytes(file, (color.r | color.g << 16 | (uint64_t)color.b << 32) * las->color_gain,
                  LAS_SIZES[las->format] - color_at);
    put_bytes(file, 0 - index, 2 * las->has_height);
}

static void export_las_as(FILE *file, const Export *mesh, LasExport las) {
    export_las_header(file, &las, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        export_las_point(file, &las, i, mesh->positions[i], mesh->colors[i]);
}

void export_las(FILE *file, const Export *mesh) {
    export_las_as(file, mesh, (LasExport){2, 3, 1, false});
}

void export_las_1_4(FILE *file, const Export *mesh) {
    export_las_as(file, mesh, (LasExport){4, 7, 257, true});
}

static void put_pcd_header(FILE *file, const Export *mesh, const char *encoding) {
    fprintf(file,
            "# .PCD v0.7\nVERSION 0.7\nFIELDS x y z _ rgb\nSIZE 4 4 4 4 4\nTYPE F F F U F\nCOUNT 1 1 1 2 1\n"
            "WIDTH %zu\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS %zu\nDATA %s\n",
            mesh->vertex_count, mesh->vertex_count, encoding);
}

/* Word 5 of a record is the colour, with an alpha that makes many a NaN. */
static uint32_t pcd_word(const Export *mesh, size_t index, size_t word) {
    const Srgb8 color = mesh->colors[index];
    return word < 3   ? bits_of_float(vec3_axis(mesh->positions[index], (int)word))
           : word < 5 ? 0
                      : 0xFF000000 | color.r << 16 | color.g << 8 | color.b;
}

void export_pcd_text(FILE *file, const Export *mesh) {
    put_pcd_header(file, mesh, "ascii");
    for (size_t i = 0; i < mesh->vertex_count; i++)
        fprintf(file, "%.9g %.9g %.9g 0 0 %.9g\n", mesh->positions[i].x, mesh->positions[i].y, mesh->positions[i].z,
                float_of_bits(pcd_word(mesh, i, 5) & 0xFFFFFF));
}

void export_pcd_binary(FILE *file, const Export *mesh) {
    put_pcd_header(file, mesh, "binary");
    for (size_t i = 0; i < 6 * mesh->vertex_count; i++)
        put_bytes(file, pcd_word(mesh, i / 6, i % 6), 4);
}

/* LZF may store every word as a run of four literal bytes. */
void export_pcd_compressed(FILE *file, const Export *mesh) {
    const size_t count = mesh->vertex_count;
    put_pcd_header(file, mesh, "binary_compressed");
    put_bytes(file, 30 * count, 4);
    put_bytes(file, 24 * count, 4);
    for (size_t i = 0; i < 6 * count; i++)
        put_bytes(file, 3 | (uint64_t)pcd_word(mesh, i % count, i / count) << 8, 5);
}

static void put_rows(FILE *file, const Export *mesh, const char *format) {
    for (size_t i = 0; i < mesh->vertex_count; i++)
        fprintf(file, format, mesh->positions[i].x, mesh->positions[i].y, mesh->positions[i].z, mesh->colors[i].r,
                mesh->colors[i].g, mesh->colors[i].b);
}

void export_csv(FILE *file, const Export *mesh) {
    fputs("//X,Y,Z,R,G,B\r\n", file);
    put_rows(file, mesh, "%.9g,%.9g,%.9g,%d,%d,%d\r\n");
}

void export_pts(FILE *file, const Export *mesh) {
    fprintf(file, "%zu\n", mesh->vertex_count);
    put_rows(file, mesh, "%.9g %.9g %.9g -1200 %d %d %d\n");
}

void export_kitti(FILE *file, const Export *mesh) {
    for (size_t i = 0; i < 4 * mesh->vertex_count; i++)
        put_bytes(file, pcd_word(mesh, i / 4, i % 4), 4);
}

void export_colmap_text(FILE *file, const Export *mesh) {
    fputs("# 3D point list\n", file);
    put_rows(file, mesh, "5 %.9g %.9g %.9g %d %d %d 0.5 1 2 3 4\n");
}

void export_colmap_binary(FILE *file, const Export *mesh) {
    put_bytes(file, mesh->vertex_count, 8);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        put_bytes(file, 3 * i, 8);
        for (int axis = 0; axis < 3; axis++)
            put_double(file, vec3_axis(mesh->positions[i], axis));
        fwrite(&mesh->colors[i], 3, 1, file);
        put_double(file, 0.5);
        put_bytes(file, i % 3, 8 + 8 * (int)(i % 3));
    }
}
