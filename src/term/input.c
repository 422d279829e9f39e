/* The states are those of ECMA-48 section 5: escape sequences, control sequences and control strings. */
#include "term/input.h"

#include <stdlib.h>
#include <string.h>

#include "base/scalar.h"

enum { ESC = 0x1B, BEL = 0x07, CANCEL = 0x18, SUBSTITUTE = 0x1A, DEL = 0x7F };

/* A sequence that stalls for this long was cut off, or was Alt and a key, and must not swallow what is typed next. TCP
 * may hold the rest of a reply back for seconds. */
static const double STALL_S = 5;

/* An ESC that nothing follows for this long is the Escape key. */
static const double ESCAPE_KEY_S = 0.1;
static const double LONE_INTRODUCER_S = 0.4;

static const Event NOTHING = {0};

static Event key_event(KeyCode key) {
    return (Event){.kind = key ? EVENT_KEY : EVENT_NONE, .key = key};
}

static KeyCode key_of_byte(unsigned char byte) {
    return byte < DEL ? (KeyCode)byte : byte == DEL ? PRESS_BACKSPACE : PRESS_NONE;
}

/* xterm's "Mouse Tracking": the low bits are the button, 32 is motion and 64 the wheel. Positions count from 1. */
static Event mouse_event(long code, long column, long row, bool released) {
    const int button = (int)(code & 3);
    const MouseAction action = code & 64                 ? (button ? MOUSE_WHEEL_DOWN : MOUSE_WHEEL_UP)
                               : released || button == 3 ? MOUSE_RELEASE
                               : code & 32               ? MOUSE_DRAG
                                                         : MOUSE_PRESS;
    if (code < 0 || code >= 128 || (code & 64 && button > 1) || column < 1 || row < 1 || column > 9999 || row > 9999)
        return NOTHING;
    return (Event){.kind = EVENT_MOUSE, .mouse = {action, button, (int)column - 1, (int)row - 1}};
}

static Event sgr_mouse_event(const char *parameters) {
    long numbers[3];
    char *end = NULL;
    for (int i = 0; i < 3; i++, parameters = end + 1) {
        numbers[i] = strtol(parameters, &end, 10);
        if (end == parameters || (i < 2 ? *end != ';' : *end != 'M' && *end != 'm'))
            return NOTHING;
    }
    return mouse_event(numbers[0], numbers[1], numbers[2], *end == 'm');
}

/* After CSI or SS3, with or without modifiers. */
static KeyCode standard_key(const char *sequence, size_t length) {
    const char final = sequence[length - 1];
    if ((sequence[0] != '[' && sequence[0] != 'O') || strspn(sequence + 1, "0123456789;") + 2 != length)
        return PRESS_NONE;
    if (final >= 'A' && final <= 'D')
        return (KeyCode)(PRESS_UP + (final - 'A'));
    if (sequence[0] == 'O' && ((final >= 'j' && final <= 'y') || final == 'M' || final == 'X'))
        return final == 'X' ? '=' : (KeyCode)(final - 0x40); /* the keypad in application mode */
    if (final == 'Z')
        return PRESS_BACK_TAB;
    const long number = final == '~' ? strtol(sequence + 1, NULL, 10) : 0;
    if (final == 'H' || number == 1 || number == 7)
        return PRESS_HOME;
    return number == 3 ? PRESS_DELETE : number == 5 ? PRESS_PAGE_UP : number == 6 ? PRESS_PAGE_DOWN : PRESS_NONE;
}

static Event finish(Decoder *decoder) {
    const char *sequence = decoder->sequence;
    decoder->state = DECODE_TEXT;
    if (decoder->length >= SEQUENCE_MAX)
        return NOTHING;
    decoder->sequence[decoder->length] = 0;
    for (size_t i = 0; i < COUNT_OF(decoder->keys); i++)
        if (decoder->keys[i].bytes[0] == ESC && strcmp(decoder->keys[i].bytes + 1, sequence) == 0)
            return key_event(decoder->keys[i].key);
    const KeyCode key = standard_key(sequence, decoder->length);
    if (key)
        return key_event(key);
    if (strcmp(sequence, "[200~") == 0 || strcmp(sequence, "[201~") == 0) {
        decoder->paste_ends_s = sequence[3] == '0' ? decoder->last_byte_s + STALL_S : 0;
        return NOTHING;
    }
    if (strncmp(sequence, "[<", 2) == 0)
        return sgr_mouse_event(sequence + 2);
    if (strncmp(sequence, "[M", 2) == 0 && decoder->length == 5)
        return mouse_event((unsigned char)sequence[2] - 32, (unsigned char)sequence[3] - 32,
                           (unsigned char)sequence[4] - 32, false);
    Event event = {.kind = EVENT_REPLY};
    memcpy(event.reply, sequence, decoder->length + 1);
    return event;
}

static void append(Decoder *decoder, unsigned char byte) {
    if (decoder->length < SEQUENCE_MAX)
        decoder->sequence[decoder->length++] = (char)byte;
}

/* What looked like the start of a sequence was the Escape key, and up to two more. */
static Event were_keys(Decoder *decoder, unsigned char first, unsigned char second) {
    decoder->state = DECODE_TEXT;
    decoder->waiting[0] = key_of_byte(first);
    decoder->waiting[1] = key_of_byte(second);
    return decoder->has_told_escape ? decoder_take_waiting(decoder) : key_event(PRESS_ESCAPE);
}

static Event after_escape(Decoder *decoder, unsigned char byte) {
    decoder->length = 0;
    append(decoder, byte);
    for (size_t i = 0; i < COUNT_OF(decoder->keys); i++)
        if (strcmp(decoder->keys[i].bytes, (char[]){ESC, (char)byte, 0}) == 0)
            return finish(decoder);
    if (!byte || !strchr("[OP]_", byte))
        return were_keys(decoder, byte, 0);
    decoder->state = byte == '[' ? DECODE_CONTROL : byte == 'O' ? DECODE_ONE_MORE : DECODE_STRING;
    return NOTHING;
}

/* Whether a terminal sends that byte after that introducer. Once Escape has been reported, only a reply that the link
 * has split could go on, and its bytes would have come together. */
static bool continues_sequence(const Decoder *decoder, unsigned char byte, double gap_s) {
    const char introducer = decoder->sequence[0];
    if (byte < ' ' || (decoder->has_told_escape && gap_s > 0))
        return false;
    if (decoder->state != DECODE_STRING)
        return true;
    return introducer == '_' ? byte == 'G' : strchr(introducer == 'P' ? "0123456789>!" : "0123456789", byte) != NULL;
}

static bool has_only_introducer(const Decoder *decoder) {
    return decoder->length == 1 &&
           (decoder->state == DECODE_CONTROL || decoder->state == DECODE_ONE_MORE || decoder->state == DECODE_STRING);
}

static Event in_control_sequence(Decoder *decoder, unsigned char byte) {
    append(decoder, byte);
    if (decoder->length == 2 && (byte == 'M' || byte == '[')) /* "[[" starts a function key on the Linux console */
        decoder->state = byte == 'M' ? DECODE_OLD_MOUSE : DECODE_ONE_MORE;
    else if (byte >= '@' && byte < DEL)
        return finish(decoder);
    return NOTHING;
}

Event decoder_take_waiting(Decoder *decoder) {
    const int next = decoder->waiting[0] ? 0 : 1;
    const KeyCode key = decoder->waiting[next];
    decoder->waiting[next] = PRESS_NONE;
    return key_event(key);
}

/* After an ESC the state stays as it is, in case this is a reply that the link has split after all. */
Event decoder_rest(Decoder *decoder, double now_s) {
    const double gap_s = now_s - decoder->last_byte_s;
    if (now_s < decoder->paste_ends_s)
        return NOTHING;
    if (has_only_introducer(decoder) && gap_s > (decoder->has_told_escape ? ESCAPE_KEY_S : LONE_INTRODUCER_S))
        return were_keys(decoder, (unsigned char)decoder->sequence[0], 0);
    if (decoder->state != DECODE_ESCAPE || decoder->has_told_escape || gap_s < ESCAPE_KEY_S)
        return NOTHING;
    decoder->has_told_escape = true;
    return key_event(PRESS_ESCAPE);
}

static Event in_text(Decoder *decoder, unsigned char byte) {
    const size_t length = utf8_is_continuation((char)byte) ? strlen(decoder->utf8) % UTF8_MAX_BYTES : 0;
    memcpy(decoder->utf8 + length, (char[]){(char)byte, 0}, 2);
    if (byte <= DEL)
        return key_event(key_of_byte(byte));
    const char *cursor = decoder->utf8;
    const uint32_t character = text_next_printable(&cursor);
    return character == REPLACEMENT_CHARACTER || *cursor ? NOTHING
                                                         : (Event){.kind = EVENT_TEXT, .character = character};
}

static Event decode(Decoder *decoder, unsigned char byte, double gap_s) {
    if (gap_s > STALL_S || byte == CANCEL || byte == SUBSTITUTE)
        decoder->state = DECODE_TEXT;
    if (byte == ESC) { /* replies leave no pause after a key */
        const Event before = has_only_introducer(decoder) ? were_keys(decoder, (unsigned char)decoder->sequence[0], 0)
                             : decoder->state == DECODE_ESCAPE ? were_keys(decoder, 0, 0)
                                                               : NOTHING;
        decoder->state = decoder->state == DECODE_STRING ? DECODE_STRING_ESCAPE : DECODE_ESCAPE;
        decoder->has_told_escape = false;
        return before;
    }
    if (has_only_introducer(decoder) && !continues_sequence(decoder, byte, gap_s))
        return were_keys(decoder, (unsigned char)decoder->sequence[0], byte);
    switch (decoder->state) {
    case DECODE_TEXT: return in_text(decoder, byte);
    case DECODE_ESCAPE: return after_escape(decoder, byte);
    case DECODE_CONTROL: return in_control_sequence(decoder, byte);
    case DECODE_STRING:
        if (byte == BEL)
            return finish(decoder);
        append(decoder, byte);
        return NOTHING;
    case DECODE_STRING_ESCAPE: return byte == '\\' ? finish(decoder) : after_escape(decoder, byte);
    case DECODE_ONE_MORE: /* a modifier's digit may come first */
        append(decoder, byte);
        return byte >= '0' && byte <= ';' ? NOTHING : finish(decoder);
    case DECODE_OLD_MOUSE: append(decoder, byte); return decoder->length == 5 ? finish(decoder) : NOTHING;
    }
    return NOTHING;
}

/* Replies still count within a paste, as the terminal may send them at any time. */
Event decoder_feed(Decoder *decoder, unsigned char byte, double now_s) {
    const double gap_s = now_s - decoder->last_byte_s;
    decoder->last_byte_s = now_s;
    Event event = decode(decoder, byte, gap_s);
    if (now_s >= decoder->paste_ends_s || event.kind == EVENT_NONE || event.kind == EVENT_REPLY)
        return event;
    decoder->paste_ends_s = now_s + STALL_S;
    decoder->waiting[0] = decoder->waiting[1] = PRESS_NONE;
    return event_character(&event) ? (Event){.kind = EVENT_TEXT, .character = event_character(&event)} : NOTHING;
}
