#include "support/export.h"

#include "support/check.h"

static void put_number(FILE *file, uint32_t value, int bytes, bool big) {
    for (int i = 0; i < bytes; i++)
        putc_unlocked((int)(value >> 8 * (big ? bytes - 1 - i : i) & 255), file);
}

static void put_little(FILE *file, uint32_t value, int bytes) {
    put_number(file, value, bytes, false);
}

static void put_point(FILE *file, Vec3 point, bool big) {
    uint32_t bits[3];
    memcpy(bits, &point, sizeof bits);
    for (int i = 0; i < 3; i++)
        put_number(file, bits[i], 4, big);
}

static void print_vertices(FILE *file, const Export *mesh, const char *prefix, bool with_colors) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        fprintf(file, "%s%.9g %.9g %.9g", prefix, mesh->positions[i].x, mesh->positions[i].y, mesh->positions[i].z);
        if (with_colors && mesh->colors)
            fprintf(file, " %d %d %d", mesh->colors[i].r, mesh->colors[i].g, mesh->colors[i].b);
        fputc('\n', file);
    }
}

static void print_faces(FILE *file, const Export *mesh, const char *prefix, uint32_t first) {
    for (const Triangle *t = mesh->triangles; t < mesh->triangles + mesh->triangle_count; t++)
        fprintf(file, "%s%u %u %u\n", prefix, t->vertex[0] + first, t->vertex[1] + first, t->vertex[2] + first);
}

static void ply_header(FILE *file, const Export *mesh, const char *encoding) {
    fprintf(file,
            "ply\nformat %s 1.0\nelement vertex %zu\nproperty float x\nproperty float y\nproperty float z\n%s"
            "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
            encoding, mesh->vertex_count,
            mesh->colors ? "property uchar red\nproperty uchar green\nproperty uchar blue\n" : "",
            mesh->triangle_count);
}

void export_ply_text(FILE *file, const Export *mesh) {
    ply_header(file, mesh, "ascii");
    print_vertices(file, mesh, "", true);
    print_faces(file, mesh, "3 ", 0);
}

static void ply_binary(FILE *file, const Export *mesh, bool big) {
    ply_header(file, mesh, big ? "binary_big_endian" : "binary_little_endian");
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        put_point(file, mesh->positions[i], big);
        if (mesh->colors)
            fwrite(&mesh->colors[i], 3, 1, file);
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        put_little(file, 3, 1);
        for (int k = 0; k < 3; k++)
            put_number(file, mesh->triangles[i].vertex[k], 4, big);
    }
}

void export_ply_little(FILE *file, const Export *mesh) {
    ply_binary(file, mesh, false);
}

void export_ply_big(FILE *file, const Export *mesh) {
    ply_binary(file, mesh, true);
}

void export_stl_text(FILE *file, const Export *mesh) {
    fputs("solid test\n", file);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        fputs("facet normal 0 0 0\n outer loop\n", file);
        for (int k = 0; k < 3; k++)
            print_vertices(file, &(Export){&mesh->positions[mesh->triangles[i].vertex[k]], .vertex_count = 1},
                           "  vertex ", false);
        fputs(" endloop\nendfacet\n", file);
    }
    fputs("endsolid test\n", file);
}

void export_stl_binary(FILE *file, const Export *mesh) {
    fprintf(file, "%-80s", "solid is how some binary files begin");
    put_little(file, mesh->triangle_count, 4);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        put_point(file, vec3_splat(0), false);
        for (int k = 0; k < 3; k++)
            put_point(file, mesh->positions[mesh->triangles[i].vertex[k]], false);
        put_little(file, 0, 2);
    }
}

void export_obj(FILE *file, const Export *mesh) {
    print_vertices(file, mesh, "v ", true);
    print_faces(file, mesh, "f ", 1);
}

void export_off(FILE *file, const Export *mesh) {
    fprintf(file, "%s\n%zu %zu 0\n", mesh->colors ? "COFF" : "OFF", mesh->vertex_count, mesh->triangle_count);
    print_vertices(file, mesh, "", true);
    print_faces(file, mesh, "3 ", 0);
}

void export_collada(FILE *file, const Export *mesh) {
    fprintf(file, "<COLLADA><library_geometries><geometry id='g'><mesh><source id='s'><float_array id='a' count='%zu'>",
            3 * mesh->vertex_count);
    print_vertices(file, mesh, "", false);
    fprintf(file,
            "</float_array><technique_common><accessor source='#a' count='%zu' stride='3'/></technique_common></source>"
            "<vertices id='v'><input semantic='POSITION' source='#s'/></vertices>"
            "<triangles count='%zu'><input semantic='VERTEX' source='#v' offset='0'/><p>",
            mesh->vertex_count, mesh->triangle_count);
    print_faces(file, mesh, "", 0);
    fputs("</p></triangles></mesh></geometry></library_geometries><library_visual_scenes><visual_scene id='w'><node>"
          "<instance_geometry url='#g'/></node></visual_scene></library_visual_scenes>"
          "<scene><instance_visual_scene url='#w'/></scene></COLLADA>",
          file);
}

static uint32_t crc32_of(const char *text) {
    uint32_t crc = ~0U;
    for (; *text; text++) {
        crc ^= (uint8_t)*text;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320U : 0);
    }
    return ~crc;
}

/* The fields that an entry's own header shares with its line in the directory. */
static void put_entry_fields(FILE *file, const char *const *entry) {
    const uint32_t fields[][2] = {{20, 2},
                                  {0, 4},
                                  {0x210000, 4},
                                  {crc32_of(entry[1]), 4},
                                  {strlen(entry[1]), 4},
                                  {strlen(entry[1]), 4},
                                  {strlen(entry[0]), 2},
                                  {0, 2}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put_little(file, fields[i][0], (int)fields[i][1]);
}

void write_zip(FILE *file, const char *const *names_and_texts) {
    uint32_t offsets[16];
    size_t count = 0;
    for (; names_and_texts[2 * count]; count++) {
        offsets[count] = ftell(file);
        fputs("PK\3\4", file);
        put_entry_fields(file, &names_and_texts[2 * count]);
        fprintf(file, "%s%s", names_and_texts[2 * count], names_and_texts[2 * count + 1]);
    }
    const uint32_t directory = ftell(file);
    for (size_t i = 0; i < count; i++) {
        fwrite("PK\1\2\24", 6, 1, file);
        put_entry_fields(file, &names_and_texts[2 * i]);
        fwrite((char[10]){0}, 10, 1, file);
        put_little(file, offsets[i], 4);
        fputs(names_and_texts[2 * i], file);
    }
    const uint32_t size = ftell(file) - directory;
    const uint32_t ending[] = {0x06054B50, 0, count << 16 | count, size, directory};
    for (size_t i = 0; i < COUNT_OF(ending); i++)
        put_little(file, ending[i], 4);
    put_little(file, 0, 2);
}

void export_3mf(FILE *file, const Export *mesh) {
    char *text = NULL;
    size_t length = 0;
    FILE *part = open_memstream(&text, &length);
    fputs("<model><resources><object id='1'><mesh><vertices>", part);
    for (const Vec3 *p = mesh->positions; p < mesh->positions + mesh->vertex_count; p++)
        fprintf(part, "<vertex x='%.9g' y='%.9g' z='%.9g'/>", p->x, p->y, p->z);
    fputs("</vertices><triangles>", part);
    for (const Triangle *t = mesh->triangles; t < mesh->triangles + mesh->triangle_count; t++)
        fprintf(part, "<triangle v1='%u' v2='%u' v3='%u'/>", t->vertex[0], t->vertex[1], t->vertex[2]);
    fputs("</triangles></mesh></object></resources><build><item objectid='1'/></build></model>", part);
    fclose(part);
    write_zip(file, (const char *const[]){THREEMF_RELATIONS, "3D/3dmodel.model", text, NULL});
    free(text);
}

void export_glb(FILE *file, const Export *mesh) {
    const size_t points = 12 * mesh->vertex_count;
    const size_t bytes = points + 12 * mesh->triangle_count;
    char json[1024];
    const int length =
        snprintf(json, sizeof json,
                 "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
                 "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],'buffers':[{'byteLength':%zu}],"
                 "'bufferViews':[{'buffer':0,'byteLength':%zu},{'buffer':0,'byteOffset':%zu,'byteLength':%zu}],"
                 "'accessors':[{'bufferView':0,'componentType':5126,'count':%zu,'type':'VEC3'},"
                 "{'bufferView':1,'componentType':5125,'count':%zu,'type':'SCALAR'}]}   ",
                 bytes, points, points, bytes - points, mesh->vertex_count, 3 * mesh->triangle_count) /
        4 * 4;
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    const uint32_t header[] = {0x46546C67, 2, 28 + length + bytes, length, 0x4E4F534A};
    fwrite(header, sizeof header, 1, file);
    fwrite(json, length, 1, file);
    put_little(file, bytes, 4);
    fwrite("BIN", 4, 1, file);
    fwrite(mesh->positions, points, 1, file);
    fwrite(mesh->triangles, bytes - points, 1, file);
}

void export_to(const char *path, Exporter *exporter, const Export *mesh) {
    FILE *file = fopen(path, "wb");
    CHECK(file, "cannot write %s", path);
    exporter(file, mesh);
    CHECK(fclose(file) == 0, "cannot write %s", path);
}

void write_bytes(const char *path, const void *bytes, size_t count) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0, "cannot write %s", path);
}

Export export_ring(size_t triangles) {
    const uint32_t around = (uint32_t)sqrt((double)triangles / 8);
    const uint32_t along = triangles / 2 / around;
    const size_t count = (size_t)around * along;
    Vec3 *positions = calloc(count, sizeof *positions);
    Triangle *faces = calloc(2 * count, sizeof *faces);
    CHECK(positions && faces, "out of memory");
    for (uint32_t i = 0; i < along; i++)
        for (uint32_t k = 0; k < around; k++) {
            const float u = 2 * PI * (float)i / (float)along;
            const float v = 2 * PI * (float)k / (float)around;
            const float tube = 0.35F + 0.05F * sinf(9 * u + 3 * v) + 0.012F * sinf(47 * u) * sinf(19 * v);
            const float reach = 1 + tube * cosf(v);
            const uint32_t own = i * around + k;
            const uint32_t next = (i + 1) % along * around;
            positions[own] = vec3(reach * cosf(u), tube * sinf(v) + 0.3F * sinf(3 * u), reach * sinf(u));
            faces[2 * (size_t)own] = (Triangle){{own, next + k, next + (k + 1) % around}};
            faces[2 * (size_t)own + 1] = (Triangle){{own, next + (k + 1) % around, i * around + (k + 1) % around}};
        }
    return (Export){positions, NULL, count, faces, 2 * count};
}

void export_free(Export *mesh) {
    free((Vec3 *)mesh->positions);
    free((Triangle *)mesh->triangles);
}
