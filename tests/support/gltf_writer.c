#include "support/gltf_writer.h"

#include "support/check.h"
#include "support/export.h"
#include "support/scratch.h"

enum { MOST_TEXT = 16384 };

static ARRAY_OF(char) data;
static char views[MOST_TEXT], accessors[MOST_TEXT];
static int view_count;

void gltf_start(void) {
    data.count = 0;
    view_count = 0;
    *views = *accessors = 0;
}

static void append_item(char list[MOST_TEXT], const char *members) {
    const size_t length = strlen(list);
    CHECK(length + strlen(members) + 4 < MOST_TEXT, "too many arrays");
    snprintf(list + length, MOST_TEXT - length, "%s{%s}", length ? "," : "", members);
}

void gltf_view(const void *bytes, size_t size, const char *members) {
    char text[512];
    const size_t start = data.count;
    snprintf(text, sizeof text, "'buffer':0,'byteOffset':%zu,'byteLength':%zu%s", start, size, members);
    append_item(views, text);
    view_count++;
    CHECK(ARRAY_RESIZE(data, start + (size + 3) / 4 * 4) && data.items, "out of memory");
    memcpy(data.items + start, bytes, size);
}

void gltf_raw_accessor(const char *members) {
    append_item(accessors, members);
}

void gltf_array(int component, const char *type, const void *bytes, size_t size, const char *members) {
    const size_t width = *type == 'S' ? 1 : *type == 'M' ? 16 : (size_t)(type[3] - '0');
    const size_t component_bytes = component <= GLTF_UBYTE ? 1 : component <= GLTF_USHORT ? 2 : 4;
    char text[512];
    snprintf(text, sizeof text, "'bufferView':%d,'componentType':%d,'type':'%s','count':%zu%s", view_count, component,
             type, size / width / component_bytes, members);
    gltf_raw_accessor(text);
    gltf_view(bytes, size, "");
}

void write_json(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file, "cannot write %s", path);
    for (; *text; text++)
        fputc(*text == '\'' ? '"' : *text, file);
    CHECK(fclose(file) == 0, "cannot write %s", path);
}

static char *whole_json(const char *uri_member, const char *members) {
    static char text[4 * MOST_TEXT];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'buffers':[{%s'byteLength':%zu}],'bufferViews':[%s],'accessors':[%s],%s}",
             uri_member, data.count, views, accessors, members);
    return text;
}

void gltf_write(const char *members) {
    write_bytes("data.bin", data.count ? data.items : "", data.count);
    write_json("a.gltf", whole_json("'uri':'data.bin',", members));
}

void gltf_write_glb(const char *path, const char *members) {
    char *json = whole_json("", members);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    const uint32_t length = (strlen(json) + 3) / 4 * 4;
    FILE *file = fopen(path, "wb");
    CHECK(file, "cannot write %s", path);
    fwrite((uint32_t[]){0x46546C67, 2, 28 + length + data.count, length, 0x4E4F534A}, 4, 5, file);
    fprintf(file, "%-*s", (int)length, json);
    fwrite((uint32_t[]){data.count, 0x004E4942}, 4, 2, file);
    fwrite(data.items, 1, data.count, file);
    CHECK(fclose(file) == 0, "cannot write %s", path);
}

const Loaded *gltf_try(const char *members) {
    gltf_write(members);
    return try_file("a.gltf");
}

const Loaded *gltf_load(const char *members) {
    gltf_write(members);
    return load_file("a.gltf");
}
