#include "cell/character.h"

#include <wchar.h>

#include "base/scalar.h"

enum { ACCENT_SHIFT = CHARACTER_BITS + 1, ACCENT_BITS = 5, MAX_ACCENTS = CHARACTER_MAX_CODES - 1 };

/* Unicode, section 3.12: a Hangul syllable's number follows from those of its letters. */
enum {
    SYLLABLES = 0xAC00,
    LEADS = 0x1100,
    VOWELS = 0x1161,
    TAILS = 0x11A7,
    LEAD_COUNT = 19,
    VOWEL_COUNT = 21,
    TAIL_COUNT = 28
};

/* Those that Latin, Greek and Cyrillic letters decompose into. Rarer marks are left out of the cell. */
static const uint32_t ACCENTS[1 << ACCENT_BITS] = {
    0,     0x300, 0x301, 0x302, 0x303, 0x304, 0x306, 0x307, 0x308, 0x309, 0x30A, 0x30B, 0x30C, 0x30F, 0x311, 0x313,
    0x314, 0x31B, 0x323, 0x324, 0x325, 0x326, 0x327, 0x328, 0x32D, 0x32E, 0x330, 0x331, 0x342, 0x345, 0x32F, 0x338};

/* 0 unless the two make a syllable. */
static uint32_t join_hangul(uint32_t first, uint32_t second) {
    if (first - LEADS < LEAD_COUNT && second - VOWELS < VOWEL_COUNT)
        return SYLLABLES + ((first - LEADS) * VOWEL_COUNT + second - VOWELS) * TAIL_COUNT;
    const uint32_t syllable = first - SYLLABLES;
    const bool takes_tail = syllable < LEAD_COUNT * VOWEL_COUNT * TAIL_COUNT && syllable % TAIL_COUNT == 0;
    return takes_tail && second - TAILS - 1 < TAIL_COUNT - 1 ? first + second - TAILS : 0;
}

/* 0 unless the mark voices that kana. Katakana lie a fixed distance after hiragana, and each voiced form follows its
 * plain one. Terminals disagree over the width of the marks, so they are not sent apart. */
static uint32_t join_kana(uint32_t first, uint32_t second) {
    const uint32_t kana = first >= 0x30A1 ? first - 0x60 : first;
    const bool is_ha_row = kana >= 0x306F && kana <= 0x307B && kana % 3 == 0x306F % 3;
    const bool is_ka_to_to =
        (kana >= 0x304B && kana <= 0x3061 && kana % 2) || (kana >= 0x3064 && kana <= 0x3068 && kana % 2 == 0);
    if (second == 0x3099 && kana == 0x3046)
        return first + (0x3094 - 0x3046);
    return second == 0x3099 && (is_ha_row || is_ka_to_to) ? first + 1 : second == 0x309A && is_ha_row ? first + 2 : 0;
}

static int width_of(uint32_t code) {
    return code < 0x7F ? 1 : code == REPLACEMENT_CHARACTER ? -1 : wcwidth((wchar_t)code);
}

uint32_t character_read(const char **cursor) {
    uint32_t base = text_next_printable(cursor);
    if (width_of(base) <= 0)
        return '?';
    uint32_t accents = 0;
    unsigned count = 0;
    for (const char *ahead = *cursor; *ahead; *cursor = ahead) {
        const uint32_t next = text_next_printable(&ahead);
        const uint32_t joined = join_hangul(base, next) | join_kana(base, next);
        if (joined)
            base = joined;
        else if (width_of(next) != 0)
            break;
        for (uint32_t i = 1; i < COUNT_OF(ACCENTS) && count < MAX_ACCENTS; i++)
            if (ACCENTS[i] == next)
                accents |= i << ACCENT_BITS * count++;
    }
    return base | (width_of(base) > 1 ? CHARACTER_WIDE : 0U) | accents << ACCENT_SHIFT;
}

size_t character_unpack(uint32_t character, uint32_t codes_out[CHARACTER_MAX_CODES]) {
    size_t count = 0;
    codes_out[count++] = character % (1U << CHARACTER_BITS);
    for (uint32_t accents = character >> ACCENT_SHIFT; accents; accents >>= ACCENT_BITS)
        codes_out[count++] = ACCENTS[accents % COUNT_OF(ACCENTS)];
    return count;
}
