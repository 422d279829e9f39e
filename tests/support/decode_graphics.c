#include "support/decode_graphics.h"

#include "base/random.h"
#include "support/check.h"

#ifdef HAVE_STB
#include <stb_image.h>
#endif

typedef struct SixelReader {
    const char *at, *end;
    Bitmap bitmap;
    Rgba8 palette[256];
    int color, x, top;
} SixelReader;

static int read_numbers(SixelReader *reader, int numbers_out[5]) {
    int count = 0;
    memset(numbers_out, 0, 5 * sizeof *numbers_out);
    for (; reader->at < reader->end && strchr("0123456789;", *reader->at); reader->at++) {
        count += *reader->at == ';';
        CHECK(count < 5, "too many parameters");
        if (*reader->at != ';')
            numbers_out[count] = numbers_out[count] * 10 + *reader->at - '0';
    }
    return count + 1;
}

static uint8_t from_percent(int percent) {
    CHECK(percent <= 100, "%d is not a percentage", percent);
    return (uint8_t)lrint(percent * 2.55);
}

static void read_color(SixelReader *reader) {
    int n[5];
    const int count = read_numbers(reader, n);
    CHECK(n[0] < 256 && (count == 1 || n[1] == 2 || reader->at == reader->end), "a bad colour");
    reader->color = n[0];
    if (count == 5)
        reader->palette[n[0]] = (Rgba8){from_percent(n[2]), from_percent(n[3]), from_percent(n[4]), 255};
}

static void paint(SixelReader *reader, char sixel, int count) {
    CHECK(sixel >= '?' && sixel <= '~', "%#x is not a sixel", sixel);
    for (; count > 0; count--, reader->x++)
        for (int row = 0; row < 6; row++)
            if ((sixel - '?') >> row & 1) {
                CHECK(reader->x < reader->bitmap.width && reader->top + row < reader->bitmap.height,
                      "a pixel lies outside the image");
                bitmap_row(&reader->bitmap, reader->top + row)[reader->x] = reader->palette[reader->color];
            }
}

Bitmap decode_sixel(Span body, Arena *arena) {
    SixelReader reader = {.at = body.start, .end = body.start + body.length};
    int n[5];
    read_numbers(&reader, n);
    CHECK(n[1] == 1 && strncmp(reader.at, "q\"", 2) == 0, "expected a clear background and a size");
    reader.at += 2;
    CHECK(read_numbers(&reader, n) == 4 && n[0] == 1 && n[1] == 1, "expected square pixels");
    reader.bitmap = bitmap_create(arena, n[2], n[3]);
    while (reader.at < reader.end) {
        const char command = *reader.at++;
        if (command == '#') {
            read_color(&reader);
        } else if (command == '$' || command == '-') {
            reader.x = 0;
            reader.top += command == '-' ? 6 : 0;
        } else if (command == '!') {
            read_numbers(&reader, n);
            if (reader.at < reader.end)
                paint(&reader, *reader.at++, n[0]);
        } else {
            paint(&reader, command, 1);
        }
    }
    return reader.bitmap;
}

Span decode_base64(Span text, Arena *arena) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    CHECK(text.length % 4 == 0, "base64 comes in fours");
    char *bytes = ARENA_ARRAY(arena, char, text.length + 1);
    size_t length = 0;
    unsigned bits = 0;
    for (size_t i = 0; i < text.length && text.start[i] != '='; i++) {
        const char *digit = strchr(DIGITS, text.start[i]);
        CHECK(digit, "%#x is not base64", text.start[i]);
        bits = bits << 6 | (unsigned)(digit - DIGITS);
        if (i % 4 > 0)
            bytes[length++] = (char)(bits >> (6 - 2 * (i % 4)));
    }
    return (Span){bytes, length};
}

Bitmap decode_png(Span file, Arena *arena) {
#ifdef HAVE_STB
    int width = 0;
    int height = 0;
    uint8_t *pixels = stbi_load_from_memory((const uint8_t *)file.start, (int)file.length, &width, &height, NULL, 4);
    CHECK(pixels, "not a PNG: %s", stbi_failure_reason());
    const Bitmap bitmap = bitmap_create(arena, width, height);
    memcpy(bitmap.pixels, pixels, bitmap_area(&bitmap) * sizeof(Rgba8));
    stbi_image_free(pixels);
    return bitmap;
#else
    (void)file;
    (void)arena;
    skip();
    abort();
#endif
}

Animation decode_gif(Span file, Arena *arena) {
#ifdef HAVE_STB
    Animation animation = {0};
    int *delays_ms = NULL;
    int width = 0;
    int height = 0;
    uint8_t *pixels = stbi_load_gif_from_memory((const uint8_t *)file.start, (int)file.length, &delays_ms, &width,
                                                &height, &animation.count, &(int){0}, 4);
    CHECK(pixels && file.start[file.length - 1] == ';', "not a GIF");
    animation.frames = ARENA_ARRAY(arena, Bitmap, (size_t)animation.count);
    for (int i = 0; i < animation.count; i++) {
        const size_t size = (size_t)width * (size_t)height * sizeof(Rgba8);
        animation.frames[i] = bitmap_create(arena, width, height);
        memcpy(animation.frames[i].pixels, pixels + (size_t)i * size, size);
        animation.duration_ms += delays_ms[i];
    }
    const size_t after_palette = 13 + 3 * 256;
    animation.loops = memcmp(file.start + after_palette, "\x21\xFF\x0BNETSCAPE2.0\x03\x01\0\0", 18) == 0;
    stbi_image_free(pixels);
    stbi_image_free(delays_ms);
    return animation;
#else
    (void)file;
    (void)arena;
    skip();
    abort();
#endif
}

/* NULL if the key is not among the keys, which end at a semicolon or an escape. */
static const char *kitty_value(const char *keys, char key) {
    for (const char *at = keys; *at != ';' && *at != '\033'; at++)
        if (at[0] == key && at[1] == '=' && (at == keys || at[-1] == ','))
            return at + 2;
    return NULL;
}

static int kitty_number(const char *keys, char key) {
    return kitty_value(keys, key) ? (int)strtol(kitty_value(keys, key), NULL, 10) : 0;
}

static Bitmap unpack_pixels(Span data, int width, int height, size_t channels, Arena *arena) {
    const Bitmap bitmap = bitmap_create(arena, width, height);
    CHECK(data.length == bitmap_area(&bitmap) * channels, "%zu bytes for %dx%d", data.length, width, height);
    for (size_t i = 0; i < bitmap_area(&bitmap); i++) {
        bitmap.pixels[i].a = 255;
        memcpy(&bitmap.pixels[i], data.start + i * channels, channels);
    }
    return bitmap;
}

KittyCommand decode_kitty(const char **cursor, Arena *arena) {
    const char *keys = *cursor + 3;
    char *text = ARENA_ARRAY(arena, char, strlen(keys) + 1);
    size_t length = 0;
    for (bool more = true; more;) {
        const char *end = strstr(*cursor, "\033\\");
        CHECK(strncmp(*cursor, "\033_G", 3) == 0 && end, "expected a whole command");
        more = kitty_number(*cursor + 3, 'm');
        const char *data = memchr(*cursor, ';', (size_t)(end - *cursor));
        const size_t count = data ? (size_t)(end - data) - 1 : 0;
        CHECK(count <= 4096 && (!more || count % 4 == 0), "a chunk of %zu bytes", count);
        memcpy(text + length, end - count, count);
        length += count;
        *cursor = end + 2;
    }
    CHECK(kitty_value(keys, 'a'), "expected an action");
    KittyCommand command = {*kitty_value(keys, 'a'), *(kitty_value(keys, 'd') ? kitty_value(keys, 'd') : ""),
                            kitty_number(keys, 'i'), kitty_number(keys, 'z'),
                            kitty_number(keys, 'c'), kitty_number(keys, 'r'),
                            kitty_number(keys, 'C'), {0}};
    CHECK(kitty_number(keys, 'q') == 2 || (!command.id && command.action == 'T'), "the terminal would reply");
    const Span data = decode_base64((Span){text, length}, arena);
    const int format = kitty_number(keys, 'f');
    if (command.action == 'T')
        command.bitmap = format == 100 ? decode_png(data, arena)
                                       : unpack_pixels(data, kitty_number(keys, 's'), kitty_number(keys, 'v'),
                                                       (size_t)format / 8, arena);
    return command;
}

Bitmap decode_iterm2(Span body, int *columns_out, int *rows_out, Arena *arena) {
    const char *colon = memchr(body.start, ':', body.length);
    CHECK(colon, "expected a colon");
    const char *keys = arena_string(arena, body.start, (size_t)(colon - body.start));
    assert_contains(keys, "1337;File=inline=1");
    const Span file = decode_base64((Span){colon + 1, (size_t)(body.start + body.length - colon) - 1}, arena);
    CHECK(strstr(keys, "size=") && strtoul(strstr(keys, "size=") + 5, NULL, 10) == file.length, "the size is wrong");
    *columns_out = strstr(keys, "width=") ? (int)strtol(strstr(keys, "width=") + 6, NULL, 10) : 0;
    *rows_out = strstr(keys, "height=") ? (int)strtol(strstr(keys, "height=") + 7, NULL, 10) : 0;
    return decode_png(file, arena);
}

Bitmap decode_first_image(const char *stream, Arena *arena) {
    const char *start = strstr(stream, "\033_G");
    if (start)
        return decode_kitty(&start, arena).bitmap;
    start = strstr(stream, "\033]");
    if (start)
        return decode_iterm2((Span){start + 2, strcspn(start + 2, "\a")}, &(int){0}, &(int){0}, arena);
    start = strstr(stream, "\033P");
    CHECK(start, "there is no image");
    return decode_sixel((Span){start + 2, strcspn(start + 2, "\033")}, arena);
}

Bitmap make_test_bitmap(int width, int height, int phase, bool has_hole, Arena *arena) {
    const Bitmap bitmap = bitmap_create(arena, width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const bool is_disc = hypot(x - width * 0.4 - phase, y - height * 0.5) < height * 0.3;
            const uint8_t grain = x > width * 3 / 4 ? (uint8_t)(hash_pair((uint32_t)x, (uint32_t)y) % 40) : 0;
            bitmap_row(&bitmap, y)[x] = !is_disc   ? (Rgba8){(uint8_t)(40 + 100 * x / width + grain),
                                                             (uint8_t)(90 + grain), (uint8_t)(100 + 90 * y / height), 255}
                                        : has_hole ? (Rgba8){0}
                                                   : (Rgba8){255, (uint8_t)(255 * y / height), 0, 255};
        }
    return bitmap;
}

bool bitmap_is_clear(const Bitmap *bitmap) {
    for (int y = 0; y < bitmap->height; y++)
        for (int x = 0; x < bitmap->width; x++)
            if (bitmap_row(bitmap, y)[x].a > 0)
                return false;
    return true;
}

double bitmap_delta_e(const Bitmap *bitmap, const Bitmap *truth) {
    CHECK(bitmap->width == truth->width && bitmap->height == truth->height, "%dx%d should be %dx%d", bitmap->width,
          bitmap->height, truth->width, truth->height);
    double sum = 0;
    double count = 1e-9;
    for (int y = 0; y < truth->height; y++)
        for (int x = 0; x < truth->width; x++)
            if (rgba8_is_solid(bitmap_row(truth, y)[x])) {
                sum += lab_distance2(lab_from_rgba8(bitmap_row(bitmap, y)[x]), lab_from_rgba8(bitmap_row(truth, y)[x]));
                count++;
            }
    return sqrt(sum / count);
}
