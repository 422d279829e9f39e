#include "support/tiny_font.h"

#include "base/scalar.h"
#include "support/check.h"

/* Every table is written as 16-bit words, after the OpenType specification. */
static const int CMAP[] = {0, 1, 3, 1, 0, 12, /* format 6 */ 6, 12, 0, 'H', 1, 1};
static const int GLYF[] = {2,
                           0,
                           0,
                           700,
                           700,
                           /* ends */ 3,
                           7,
                           /* no hints */ 0,
                           /* flags */ 0x101,
                           0x101,
                           0x101,
                           0x101,
                           /* steps in x */ 0,
                           0,
                           700,
                           0,
                           -500,
                           300,
                           0,
                           -300,
                           /* in y */ 0,
                           700,
                           0,
                           -700,
                           200,
                           0,
                           300,
                           0};
static const int HEAD[28] = {1, [9] = 1000};
static const int HHEA[18] = {1, [17] = 2};
static const int HMTX[] = {800, 0, 800, 0};
static const int LOCA[] = {0, 0, COUNT_OF(GLYF), 0};
static const int MAXP[] = {0, 0x5000, 2, 0};

static void put_words(FILE *file, const int *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fputc((int)((unsigned)words[i] >> 8 & 255), file);
        fputc(words[i] & 255, file);
    }
}

void tiny_font_write(const char *path) {
    static const struct {
        const char *tag;
        const int *words;
        int count;
    } TABLES[] = {{"cmap", CMAP, COUNT_OF(CMAP)}, {"glyf", GLYF, COUNT_OF(GLYF)}, {"head", HEAD, COUNT_OF(HEAD)},
                  {"hhea", HHEA, COUNT_OF(HHEA)}, {"hmtx", HMTX, COUNT_OF(HMTX)}, {"loca", LOCA, COUNT_OF(LOCA)},
                  {"maxp", MAXP, COUNT_OF(MAXP)}};
    FILE *file = fopen(path, "wb");
    CHECK(file, "cannot write %s", path);
    put_words(file, (const int[]){1, 0, COUNT_OF(TABLES), 64, 2, 48}, 6);
    int offset = 12 + 16 * COUNT_OF(TABLES);
    for (size_t i = 0; i < COUNT_OF(TABLES); offset += 2 * TABLES[i++].count) {
        fputs(TABLES[i].tag, file);
        put_words(file, (const int[]){0, 0, 0, offset, 0, 2 * TABLES[i].count}, 6);
    }
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        put_words(file, TABLES[i].words, (size_t)TABLES[i].count);
    assert_int_equal(fclose(file), 0);
}
