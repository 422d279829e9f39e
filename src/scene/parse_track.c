/* Keyframes, for cameras and groups alike. */
#include <stdlib.h>

#include "scene/parser.h"

void parse_key(Parser *parser, const WordId *words, const Keyframe *before, KeyframeList *keys) {
    Reader *reader = &parser->reader;
    const TextLocation place = reader->next.place;
    Keyframe key = keys->count ? keys->items[keys->count - 1] : *before;
    const float time_s = reader_number(reader, "key", 0, 1e6F);
    if (keys->count && time_s < key.time_s + 1e-6F + key.time_s * 1e-7F)
        reader_fail(reader, place, "expected a time after that of the key before, %g", (double)key.time_s);
    key.time_s = time_s;
    Block block = block_open(reader, "key", words);
    for (bool turned = false; block_next(reader, &block); turned = true) {
        if (turned)
            reader_fail(reader, block.word_place, "expected one 'rotate' in a key; nest groups for more");
        key.values[KEY_TURN] = reader_turn(reader, "rotate");
    }
    for (int channel = 0; channel < KEY_CHANNELS; channel++)
        key.values[channel] = block_vector(&block, words[channel], key.values[channel]);
    reader_has_memory(reader, ARRAY_PUSH(*keys, key));
}

/* A loop that outlasts its keys gets one more, which leads back to the first. */
static void close_loop(Reader *reader, const Value *loop, KeyframeList *keys) {
    if (keys->count == 0) {
        reader_fail(reader, loop->place, "expected at least one 'key' to go with 'loop'");
        return;
    }
    Keyframe closing = keys->items[0];
    const float length_s = keys->items[keys->count - 1].time_s - closing.time_s;
    const float spare_s = loop->numbers.x - length_s;
    closing.time_s += loop->numbers.x;
    const float rounding_s = 1e-6F * closing.time_s;
    if (spare_s < -rounding_s)
        reader_fail(reader, loop->place, "expected a loop of at least %g s, from the first key to the last",
                    (double)length_s);
    else if (spare_s > rounding_s)
        reader_has_memory(reader, ARRAY_PUSH(*keys, closing));
}

Track parser_finish_track(Parser *parser, const Block *owner, KeyframeList *keys) {
    const Value *loop = block_find(owner, WORD_LOOP);
    if (loop)
        close_loop(&parser->reader, loop, keys);
    const Track track = {parser_keep(parser, keys->items, keys->count, sizeof(Keyframe)), keys->count, .loops = loop};
    free(keys->items);
    *keys = (KeyframeList){0};
    return parser->reader.failed ? (Track){0} : track;
}
