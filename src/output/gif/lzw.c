#include "output/gif/lzw.h"

enum { CLEAR_CODE = 256, END_CODE = 257, FIRST_FREE_CODE = 258, FIRST_WIDTH = 9, MOST_VISITS = 60 };

/* The search for the next string. Each pixel that a string covers gains the slack, less its added error. */
typedef struct Match {
    const LzwEncoder *encoder;
    const PixelGoal *goals;
    size_t count;
    float slack;
    int visits_left; /* of strings that are no better than the best so far */
    unsigned code;
    size_t length;
    float gain;
} Match;

void lzw_init(LzwEncoder *encoder, const Quantizer *palette) {
    encoder->palette = palette;
    for (int entry = 0; entry < palette->count; entry++) {
        float floor = -1;
        for (int rank = 0; rank < LZW_NEIGHBOURS; rank++) {
            float least = INFINITY;
            encoder->neighbours[entry][rank] = (uint8_t)entry;
            for (int other = 0; rank > 0 && other < palette->count; other++) {
                const float distance = lab_distance2(palette->labs[entry], palette->labs[other]);
                if (other != entry && distance > floor && distance < least) {
                    least = distance;
                    encoder->neighbours[entry][rank] = (uint8_t)other;
                }
            }
            floor = rank > 0 ? least : floor;
        }
    }
}

static void put_code(BitWriter *writer, unsigned code, int width) {
    writer->bits |= code << writer->count;
    for (writer->count += width; writer->count >= 8; writer->count -= 8, writer->bits >>= 8)
        *writer->out++ = (uint8_t)writer->bits;
}

/* Infinite if the entry will not do. */
static float added_error(const Match *match, const PixelGoal *goal, uint8_t entry) {
    if (entry == GIF_CLEAR_ENTRY)
        return goal->clear_error - goal->least_error;
    const float error = lab_distance2(goal->color, match->encoder->palette->labs[entry]);
    return error <= goal->most_error ? error - goal->least_error : INFINITY;
}

static void extend(Match *match, unsigned code, size_t length, float gain) {
    if (gain > match->gain) {
        match->code = code;
        match->length = length;
        match->gain = gain;
    } else if (--match->visits_left < 0) {
        return;
    }
    const LzwNode *nodes = match->encoder->nodes;
    for (unsigned child = nodes[code].first_child; child && length < match->count; child = nodes[child].next_sibling) {
        const float error = added_error(match, &match->goals[length], nodes[child].entry);
        if (error < INFINITY)
            extend(match, child, length + 1, gain + match->slack - error);
    }
}

static void link_node(LzwNode *nodes, unsigned code, unsigned parent, uint8_t entry) {
    nodes[code] = (LzwNode){(uint16_t)parent, 0, nodes[parent].first_child, entry};
    nodes[parent].first_child = (uint16_t)code;
}

/* The reader's newest code is the string before, extended by the first entry of this one, and this one may use it. So
 * that code is defined anew for each first entry that is tried. `previous` is CLEAR_CODE if there is no such code. */
static void find_match(LzwEncoder *encoder, Match *match, unsigned previous, unsigned newest) {
    LzwNode *nodes = encoder->nodes;
    for (int rank = -1; rank < LZW_NEIGHBOURS; rank++) {
        const uint8_t first = rank < 0 ? GIF_CLEAR_ENTRY : encoder->neighbours[match->goals->nearest][rank];
        const float error = added_error(match, match->goals, first);
        if (error == INFINITY)
            continue;
        link_node(nodes, newest, previous, first);
        match->visits_left = MOST_VISITS;
        extend(match, first, 1, match->slack - error);
        nodes[previous].first_child = nodes[newest].next_sibling;
    }
}

static void spell(const LzwNode *nodes, unsigned code, size_t length, uint8_t *entries_out) {
    for (; length > 0; code = nodes[code].parent)
        entries_out[--length] = nodes[code].entry;
}

static void clear_dictionary(LzwNode *nodes) {
    for (unsigned code = 0; code < FIRST_FREE_CODE; code++)
        nodes[code] = (LzwNode){.entry = (uint8_t)code};
}

/* The first entry of a string, whose newest code may not be defined yet. */
static uint8_t first_entry(const LzwNode *nodes, unsigned code) {
    while (code >= FIRST_FREE_CODE)
        code = nodes[code].parent;
    return (uint8_t)code;
}

void lzw_start_stream(BitWriter *stream) {
    put_code(stream, CLEAR_CODE, FIRST_WIDTH);
}

void lzw_append_part(BitWriter *stream, const BitWriter *part) {
    for (const uint8_t *byte = part->start; byte < part->out; byte++)
        put_code(stream, *byte, 8);
    put_code(stream, part->bits, part->count);
}

Span lzw_end_stream(BitWriter *stream) {
    put_code(stream, 0, 7);
    return (Span){(const char *)stream->start, (size_t)(stream->out - stream->start)};
}

void lzw_encode_part(LzwEncoder *encoder, const PixelGoal *goals, size_t count, float slack, bool is_last,
                     uint8_t *entries_out, BitWriter *part) {
    LzwNode *nodes = encoder->nodes;
    for (size_t at = 0; at < count;) {
        unsigned previous = CLEAR_CODE;
        int width = FIRST_WIDTH;
        clear_dictionary(nodes);
        for (unsigned newest = END_CODE; at < count && newest < LZW_CODES - 1; width += ++newest == 1U << width) {
            Match match = {encoder, goals + at, count - at, slack, 0, goals[at].nearest, 1, -INFINITY};
            find_match(encoder, &match, previous, newest);
            link_node(nodes, newest, previous, first_entry(nodes, match.code));
            spell(nodes, match.code, match.length, entries_out + at);
            put_code(part, match.code, width);
            at += match.length;
            previous = match.code;
        }
        put_code(part, is_last && at == count ? END_CODE : CLEAR_CODE, width);
    }
}
