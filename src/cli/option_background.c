/* Reads --background. */
#include <stdlib.h>
#include <string.h>

#include "base/framebuffer.h"
#include "base/text.h"
#include "cli/option_value.h"

typedef struct NamedBackground {
    const char *name;
    BackgroundKind kind;
    Srgb8 color;
} NamedBackground;

/* The colours are those of CSS. */
static const NamedBackground NAMED[] = {
    {"none", BACKGROUND_NONE, {0}},
    {"transparent", BACKGROUND_NONE, {0}},
    {"sky", BACKGROUND_SKY, {0}},
    {"black", BACKGROUND_COLOR, {0}},
    {"white", BACKGROUND_COLOR, {255, 255, 255}},
    {"grey", BACKGROUND_COLOR, {128, 128, 128}},
    {"gray", BACKGROUND_COLOR, {128, 128, 128}},
    {"red", BACKGROUND_COLOR, {255, 0, 0}},
    {"green", BACKGROUND_COLOR, {0, 128, 0}},
    {"blue", BACKGROUND_COLOR, {0, 0, 255}},
    {"yellow", BACKGROUND_COLOR, {255, 255, 0}},
    {"cyan", BACKGROUND_COLOR, {0, 255, 255}},
    {"magenta", BACKGROUND_COLOR, {255, 0, 255}},
};

/* The number sign may be left out, as a shell takes it for the start of a comment. */
static bool read_hex(const char *text, Srgb8 *color_out) {
    const char *digits = text + (*text == '#');
    const size_t count = strspn(digits, "0123456789abcdefABCDEF");
    const unsigned long value = strtoul(digits, NULL, 16);
    *color_out = count == 3 ? (Srgb8){(uint8_t)((value >> 8) * 17), (uint8_t)((value >> 4 & 15) * 17),
                                      (uint8_t)((value & 15) * 17)}
                            : (Srgb8){(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value};
    return digits[count] == 0 && (count == 3 || count == 6);
}

bool read_background(const OptionSpec *spec, const char *text, void *member, Error *error) {
    Background *background = member;
    for (const NamedBackground *named = NAMED; named < NAMED + COUNT_OF(NAMED); named++)
        if (span_is(span_of(text), named->name)) {
            *background = (Background){named->kind, named->color, true};
            return true;
        }
    *background = (Background){.kind = BACKGROUND_COLOR, .is_chosen = true};
    return read_hex(text, &background->color) ||
           FAIL(error, "%s takes none, sky, or a colour such as white or '#20a0ff', not '%s'", spec->name, text);
}
