#include "import/lettering/font_file.h"

#ifdef HAVE_STB

#include <stb_truetype.h>

#include "base/file.h"

enum { FONT_MAX_BYTES = 64 << 20, TABLE_ENTRY_BYTES = 16, HEADER_BYTES = 12, MOST_CURVE_STEPS = 12 };

static const float CURVE_TOLERANCE = 0.001F;

struct FontFile {
    stbtt_fontinfo info;
    float scale;
};

static size_t big_endian(const uint8_t *bytes, size_t count) {
    size_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

/* The library trusts the file, so a truncated one has to be caught here. */
static bool has_whole_tables(const uint8_t *bytes, size_t size, size_t start) {
    const size_t count = start + HEADER_BYTES <= size ? big_endian(bytes + start + 4, 2) : 0;
    if (count == 0 || start + HEADER_BYTES + count * TABLE_ENTRY_BYTES > size)
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = bytes + start + HEADER_BYTES + i * TABLE_ENTRY_BYTES;
        if (big_endian(entry + 8, 4) + big_endian(entry + 12, 4) > size)
            return false;
    }
    return true;
}

const FontFile *font_file_open(const char *path, Arena *arena, Error *error) {
    FontFile *font = ARENA_ARRAY(arena, FontFile, 1);
    FileData file;
    if (!(font || FAIL_MEMORY(error)) || !file_read(path, FONT_MAX_BYTES, arena, &file, error))
        return NULL;
    const uint8_t *bytes = (const uint8_t *)file.bytes;
    const int start = file.size > HEADER_BYTES + TABLE_ENTRY_BYTES ? stbtt_GetFontOffsetForIndex(bytes, 0) : -1;
    if (start < 0 || !has_whole_tables(bytes, file.size, (size_t)start) || !stbtt_InitFont(&font->info, bytes, start)) {
        error_format(error, "%s: is not a whole TrueType or OpenType font", path);
        return NULL;
    }
    int box[4] = {0};
    const bool has_capitals =
        font_file_has(font, 'H') && stbtt_GetCodepointBox(&font->info, 'H', box, box + 1, box + 2, box + 3);
    font->scale = has_capitals && box[3] > 0 ? 1 / (float)box[3] : stbtt_ScaleForMappingEmToPixels(&font->info, 1.4F);
    return font;
}

bool font_file_has(const FontFile *font, uint32_t code) {
    return stbtt_FindGlyphIndex(&font->info, (int)code) != 0;
}

static Vec2 between(Vec2 a, Vec2 b, float t) {
    return (Vec2){lerp(a.x, b.x, t), lerp(a.y, b.y, t)};
}

/* A cubic Bezier curve from the pen, in as many steps as its bend needs. */
static void add_curve(Outline *outline, Vec2 first, Vec2 second, Vec2 end) {
    const Vec2 start = outline->pen;
    const float bend = max_f(hypotf(start.x - 2 * first.x + second.x, start.y - 2 * first.y + second.y),
                             hypotf(first.x - 2 * second.x + end.x, first.y - 2 * second.y + end.y));
    const int steps = clamp_i(floor_to_int(sqrtf(0.75F * bend / CURVE_TOLERANCE)) + 1, 1, MOST_CURVE_STEPS);
    for (int i = 1; i < steps; i++) {
        const float t = (float)i / (float)steps;
        const Vec2 middle = between(first, second, t);
        outline_line_to(outline, between(between(between(start, first, t), middle, t),
                                         between(middle, between(second, end, t), t), t));
    }
    outline_line_to(outline, end);
}

/* TrueType's contours run clockwise, and those of OpenType's CFF tables the other way. */
static void turn_counter_clockwise(Outline *outline, size_t first_edge) {
    float area = 0;
    for (size_t i = first_edge; i < outline->edges.count; i++) {
        const OutlineEdge edge = outline->edges.items[i];
        area += edge.from.x * edge.to.y - edge.to.x * edge.from.y;
    }
    for (size_t i = first_edge; area < 0 && i < outline->edges.count; i++)
        outline->edges.items[i] = (OutlineEdge){outline->edges.items[i].to, outline->edges.items[i].from};
}

float font_file_draw(const FontFile *font, uint32_t code, Outline *outline) {
    const size_t first_edge = outline->edges.count;
    const float scale = font->scale;
    stbtt_vertex *vertices = NULL;
    const int count = stbtt_GetCodepointShape(&font->info, (int)code, &vertices);
    for (int i = 0; i < count; i++) {
        const stbtt_vertex *vertex = &vertices[i];
        const Vec2 end = {(float)vertex->x * scale, (float)vertex->y * scale};
        const Vec2 control = {(float)vertex->cx * scale, (float)vertex->cy * scale};
        if (vertex->type == STBTT_vmove)
            outline_move_to(outline, end);
        else if (vertex->type == STBTT_vline)
            outline_line_to(outline, end);
        else if (vertex->type == STBTT_vcurve)
            add_curve(outline, between(outline->pen, control, 2.0F / 3), between(end, control, 2.0F / 3), end);
        else
            add_curve(outline, control, (Vec2){(float)vertex->cx1 * scale, (float)vertex->cy1 * scale}, end);
    }
    stbtt_FreeShape(&font->info, vertices);
    outline_close(outline);
    turn_counter_clockwise(outline, first_edge);
    int advance = 0;
    stbtt_GetCodepointHMetrics(&font->info, (int)code, &advance, NULL);
    return (float)advance * scale;
}

float font_file_kerning(const FontFile *font, uint32_t code, uint32_t next) {
    return (float)stbtt_GetCodepointKernAdvance(&font->info, (int)code, (int)next) * font->scale;
}

#else

const FontFile *font_file_open(const char *path, Arena *arena, Error *error) {
    (void)arena;
    error_format(error, "%s: this build cannot read fonts; install libstb-dev and build again", path);
    return NULL;
}

/* With no font to give them, these are never called. */
bool font_file_has(const FontFile *font, uint32_t code) {
    (void)font, (void)code;
    return false;
}

float font_file_draw(const FontFile *font, uint32_t code, Outline *outline) {
    (void)font, (void)code, (void)outline;
    return 0;
}

float font_file_kerning(const FontFile *font, uint32_t code, uint32_t next) {
    (void)font, (void)code, (void)next;
    return 0;
}

#endif
