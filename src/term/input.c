/* The states are those of ECMA-48 section 5: escape sequences, control sequences and control strings. */
#include "term/input.h"

#include <stdlib.h>
#include <string.h>

#include "base/scalar.h"

enum { ESC = 0x1B, BEL = 0x07, CANCEL = 0x18, SUBSTITUTE = 0x1A, DEL = 0x7F };

/* A sequence that stalls for this long was cut off, or was Alt and a key, and must not swallow what is typed next. TCP
 * may hold the rest of a reply back for seconds. */
static const double STALL_S = 5;

/* After this, an ESC was the Escape key, unless what follows starts a reply. */
static const double LONE_ESCAPE_S = 1;
static const double ESCAPE_KEY_S = 0.1;

static const Event NOTHING = {0};

static Event key_event(KeyCode key) {
    return (Event){.kind = key ? EVENT_KEY : EVENT_NONE, .key = key};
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

static Event after_escape(Decoder *decoder, unsigned char byte) {
    decoder->length = 0;
    append(decoder, byte);
    if (byte == '[')
        decoder->state = DECODE_CONTROL;
    else if (byte == 'O' || byte == '/')
        decoder->state = DECODE_ONE_MORE;
    else if (byte && strchr("P]_^", byte))
        decoder->state = DECODE_STRING;
    else if (byte >= 'a' && byte <= 'z' && byte != 'c' && byte != 'n') /* typed after Escape; no reply starts so */
        return decoder->state = DECODE_TEXT, key_event((KeyCode)byte);
    else
        return finish(decoder);
    return NOTHING;
}

static Event in_control_sequence(Decoder *decoder, unsigned char byte) {
    append(decoder, byte);
    if (decoder->length == 2 && (byte == 'M' || byte == '[')) /* "[[" starts a function key on the Linux console */
        decoder->state = byte == 'M' ? DECODE_OLD_MOUSE : DECODE_ONE_MORE;
    else if (byte >= '@' && byte < DEL)
        return finish(decoder);
    return NOTHING;
}

/* The state stays as it is, in case this is a reply that the link has split after all. */
Event decoder_rest(Decoder *decoder, double now_s) {
    if (decoder->state != DECODE_ESCAPE || decoder->has_told_escape || now_s - decoder->last_byte_s < ESCAPE_KEY_S)
        return NOTHING;
    decoder->has_told_escape = true;
    return key_event(PRESS_ESCAPE);
}

Event decoder_feed(Decoder *decoder, unsigned char byte, double now_s) {
    const bool follows_escape = decoder->state == DECODE_ESCAPE && !decoder->has_told_escape;
    const bool starts_reply = byte == '[' || byte == 'P' || byte == '\\';
    const double patience_s = decoder->state == DECODE_ESCAPE && !starts_reply ? LONE_ESCAPE_S : STALL_S;
    if (now_s - decoder->last_byte_s > patience_s || byte == CANCEL || byte == SUBSTITUTE)
        decoder->state = DECODE_TEXT;
    decoder->last_byte_s = now_s;
    decoder->has_told_escape = false;
    if (byte == ESC) {
        decoder->state = decoder->state == DECODE_STRING ? DECODE_STRING_ESCAPE : DECODE_ESCAPE;
        return follows_escape ? key_event(PRESS_ESCAPE) : NOTHING; /* replies leave no pause after the key */
    }
    switch (decoder->state) {
    case DECODE_TEXT: return key_event(byte < DEL ? (KeyCode)byte : byte == DEL ? PRESS_BACKSPACE : PRESS_NONE);
    case DECODE_ESCAPE: return after_escape(decoder, byte);
    case DECODE_CONTROL: return in_control_sequence(decoder, byte);
    case DECODE_STRING:
        if (byte == BEL)
            return finish(decoder);
        append(decoder, byte);
        return NOTHING;
    case DECODE_STRING_ESCAPE: return byte == '\\' ? finish(decoder) : after_escape(decoder, byte);
    case DECODE_ONE_MORE:
    case DECODE_OLD_MOUSE:
        append(decoder, byte);
        return decoder->state == DECODE_ONE_MORE || decoder->length == 5 ? finish(decoder) : NOTHING;
    }
    return NOTHING;
}
