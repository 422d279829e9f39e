/* Turns the bytes that a terminal sends into keys, mouse reports and replies to queries. Bytes may arrive in any
 * pieces. It stands in for getch, which would hand over a split or unknown reply as keys, and which may not run beside
 * a refresh on another thread. */
#pragma once

#include "base/text.h"

/* A key is one of these, or a character. */
typedef enum KeyCode {
    PRESS_NONE = 0,
    PRESS_BACKSPACE = 0x08,
    PRESS_ESCAPE = 0x1B,
    PRESS_UP = 0x100,
    PRESS_DOWN,
    PRESS_RIGHT,
    PRESS_LEFT,
    PRESS_HOME,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_DELETE,
    PRESS_BACK_TAB,
} KeyCode;

#define CONTROL_KEY(letter) ((KeyCode)((letter) - 'a' + 1))

static inline bool key_is_enter(KeyCode key) {
    return key == '\r' || key == '\n';
}

typedef enum MouseAction { MOUSE_PRESS, MOUSE_DRAG, MOUSE_RELEASE, MOUSE_WHEEL_UP, MOUSE_WHEEL_DOWN } MouseAction;

typedef struct Mouse {
    MouseAction action;
    int button; /* 0 is the left */
    int column, row;
} Mouse;

enum { SEQUENCE_MAX = 96 };

/* An EVENT_TEXT is one printable character that must never act as a key: it was pasted, or is not ASCII. */
typedef enum EventKind { EVENT_NONE, EVENT_KEY, EVENT_TEXT, EVENT_MOUSE, EVENT_REPLY } EventKind;

typedef struct Event {
    EventKind kind;
    double time_s; /* when it arrived */
    KeyCode key;
    uint32_t character; /* of an EVENT_TEXT */
    Mouse mouse;
    char reply[SEQUENCE_MAX]; /* without its first ESC and any string terminator: "[0n", "P>|foot(1.13)" */
} Event;

/* The printable character that was typed or pasted, or 0. */
static inline uint32_t event_character(const Event *event) {
    const bool is_printable_key = event->kind == EVENT_KEY && event->key >= ' ' && event->key <= '~';
    return is_printable_key ? event->key : event->kind == EVENT_TEXT ? event->character : 0;
}

/* What terminfo says that a key sends. The ECMA-48 forms are understood in any case. */
typedef struct KeySequence {
    KeyCode key;
    char bytes[8];
} KeySequence;

typedef enum DecoderState {
    DECODE_TEXT,
    DECODE_ESCAPE,
    DECODE_CONTROL,
    DECODE_ONE_MORE,
    DECODE_STRING,
    DECODE_STRING_ESCAPE,
    DECODE_OLD_MOUSE,
} DecoderState;

/* A zeroed one is ready. */
typedef struct Decoder {
    KeySequence keys[8];
    DecoderState state;
    char sequence[SEQUENCE_MAX];
    size_t length; /* may pass the room for it, and the sequence is then dropped */
    double last_byte_s;
    bool has_told_escape;          /* this sequence's ESC has been reported as the Escape key */
    double paste_ends_s;           /* in case the mark at its end is lost */
    KeyCode waiting[2];            /* keys that follow the event last returned */
    char utf8[UTF8_MAX_BYTES + 1]; /* the bytes so far of a character that is not ASCII */
} Decoder;

/* Call decoder_take_waiting first, until it has no more. */
Event decoder_feed(Decoder *decoder, unsigned char byte, double now_s);

/* A byte can show that those before it were keys too. */
Event decoder_take_waiting(Decoder *decoder);

/* Call when no byte waits. The Escape key shows only in that nothing follows it. */
Event decoder_rest(Decoder *decoder, double now_s);
