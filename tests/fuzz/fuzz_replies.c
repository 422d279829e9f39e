/* All that a terminal sends: keys, mouse reports and replies. */
#include "fuzz/fuzz.h"
#include "support/scratch.h"
#include "term/input.h"
#include "term/probe.h"

enum { PAUSE = 0xFE }; /* this byte stands for a second of silence */

int LLVMFuzzerInitialize(int *count, char ***arguments) { /* NOLINT(readability-non-const-parameter): libFuzzer's */
    (void)count;
    (void)arguments;
    write_text("corpus/seed",
               "\033P>|foot(1.13)\033\\\033[>41;379;0c\033[?62;4c\033[?2026;2$y\033P1$r0;48:2::11:22:33m\033\\"
               "\033[1;2R\033[?62c\033[0n\033[<32;10;5M\033[M !!\033OA\033[5~q\033]11;rgb:0/0/0\a");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Decoder decoder = {0};
    Probe probe = {.environment = {.term = "xterm-256color", .colorterm = "", .terminfo_colors = 256}};
    double now_s = 0;
    for (size_t i = 0; i < size; i++) {
        probe_take_queries(&probe);
        now_s += bytes[i] == PAUSE;
        const Event event = bytes[i] == PAUSE ? decoder_rest(&decoder, now_s) : decoder_feed(&decoder, bytes[i], now_s);
        if (event.kind == EVENT_REPLY)
            probe_take_reply(&probe, event.reply);
    }
    const CellStyle style = probe_capabilities(&probe).style;
    CHECK(style.color != COLOR_AUTO && style.glyphs != GLYPHS_AUTO, "no style was found");
    return 0;
}
