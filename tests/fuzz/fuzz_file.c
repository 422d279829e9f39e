/* Scene files, and each model reader. FUZZ_FORMAT names the one. */
#include "fuzz/fuzz.h"
#include "support/scratch.h"

typedef struct Format {
    const char *name, *written, *opened;
    Exporter *exporters[3];
    const char *seed;
} Format;

static const Format FORMATS[] = {
    {"scene", "a.scene", "a.scene", {NULL}, "sphere {}"},
    {"ply",
     "a.ply",
     "a.ply",
     {export_ply_text, export_ply_little, export_ply_big},
     "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement tristrips 1\n"
     "property list int int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n4 0 1 2 -1\n"},
    {"stl", "a.stl", "a.stl", {export_stl_text, export_stl_binary}, "solid\nendsolid"},
    {"obj",
     "a.obj",
     "a.obj",
     {export_obj},
     "o a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nvt 0 0\nvn 0 0 1\nusemtl m\nf 1/1/1 2/1/1 3//1 -1\n"},
    {"mtl",
     "m.mtl",
     "uses.obj",
     {NULL},
     "newmtl m\nKd 1 0 0\nKs 1 1 1\nNs 90\nNi 1.5\nd 0.5\nillum 7\nmap_Kd -s 1 1 1 a b.png\n"},
    {"off",
     "a.off",
     "a.off",
     {export_off},
     "COFF\n3 1 0\n0 0 0 1 0 0 1\n1 0 0 0 1 0 1\n0 1 0 0 0 1 1\n3 0 1 2 255 0 0\n"},
    {"collada", "a.dae", "a.dae", {export_collada}, "<COLLADA/>"},
    {"3mf",
     NULL,
     "a.3mf",
     {NULL},
     "<model unit='inch'><resources><basematerials id='1'><base name='a' displaycolor='#FF0000'/></basematerials>"
     "<colorgroup id='4'><color color='#00FF0080'/></colorgroup><object id='2' pid='1' pindex='0'><mesh><vertices>"
     "<vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='0' y='1' z='0'/></vertices><triangles>"
     "<triangle v1='0' v2='1' v3='2' pid='4' p1='0' p2='0' p3='0'/></triangles></mesh></object><object id='3'><components>"
     "<component objectid='2' transform='1 0 0 0 1 0 0 0 1 2 0 0'/></components></object></resources>"
     "<build><item objectid='3'/></build></model>"},
};

static const Format *format = FORMATS;

int LLVMFuzzerInitialize(int *count, char ***arguments) { /* NOLINT(readability-non-const-parameter): libFuzzer's */
    (void)count;
    (void)arguments;
    const char *name = getenv("FUZZ_FORMAT");
    for (; !name || strcmp(format->name, name) != 0; format++)
        CHECK(format + 1 < FORMATS + COUNT_OF(FORMATS), "FUZZ_FORMAT names no format");
    write_text("uses.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write_text("corpus/seed", format->seed);
    const Export mesh = {(const Vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, (const Srgb8[4]){{255, 0, 0}}, 4,
                         (const Triangle[]){{{0, 1, 2}}, {{0, 3, 1}}, {{0, 2, 3}}}, 3};
    for (int i = 0; i < 3 && format->exporters[i]; i++)
        export_to((const char *[]){"corpus/seed-0", "corpus/seed-1", "corpus/seed-2"}[i], format->exporters[i], &mesh);
    return 0;
}

/* The archive is a library's to read, so the input is the model inside it. */
static void write_3mf(const uint8_t *bytes, size_t size) {
    char *text = strndup((const char *)bytes, size);
    FILE *file = fopen(format->opened, "wb");
    CHECK(text && file, "cannot write %s", format->opened);
    write_zip(file, (const char *[]){THREEMF_RELATIONS, "3D/3dmodel.model", text, NULL});
    fclose(file);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (format->written)
        write_bytes(format->written, bytes, size);
    else
        write_3mf(bytes, size);
    load_and_trace(format->opened, size);
    if (size % 8 == 1) { /* without an extension, its signature has to tell the format */
        write_bytes("unnamed", bytes, size);
        load_and_trace("unnamed", size);
    }
    return 0;
}
