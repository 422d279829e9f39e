/* An animation that plays in a few rows at the cursor and leaves its last frame there: either now, or later as a shell
 * script that needs nothing but printf and sleep. Between frames the cursor rests on the first of those rows. */
#include <stdio.h>
#include <time.h>

#include "base/clock.h"
#include "base/file.h"
#include "output/cells.h"
#include "output/formats.h"

/* In bytes a second: 500 kbit/s, so that a login over a slow link is not held up. */
static const double USUAL_RATE = 62.5e3;

enum { MOST_GROWTH = 4, MOST_TEXT_BYTES = 640 }; /* in a script, an escape takes four characters */

typedef struct BannerOutput {
    CellOutput cells;
    OutputSettings settings;
    CellGrid shown;
    char *bytes, *script;
    long frames;
    double began_s;
} BannerOutput;

/* The first frame is printed as lines, which makes room for it. The last, which stays, is exact. */
static Span next_frame(BannerOutput *banner) {
    const OutputSettings *settings = &banner->settings;
    const CellGrid *next = &banner->cells.encoder.shown;
    const bool is_whole = banner->frames == 0 || banner->frames + 1 == settings->frames;
    const size_t budget =
        bytes_under_cap(settings->bandwidth > 0 ? settings->bandwidth : USUAL_RATE, 1 / settings->fps);
    cell_output_encode(&banner->cells, is_whole ? (EncodeRequest){SIZE_MAX, true} : (EncodeRequest){budget, false});
    if (banner->frames++ > 0)
        return ansi_write_in_place(&banner->shown, next, banner->bytes);
    grid_copy(next, &banner->shown);
    const size_t length = ansi_write_lines(next, banner->bytes).length;
    return (Span){banner->bytes, length + (size_t)sprintf(banner->bytes + length, "\033[?25l\033[%dA", next->rows)};
}

static bool play_frame(Output *output, const Framebuffer *frame, EncodeRequest request, Encoded *encoded_out,
                       Error *error) {
    (void)frame, (void)request;
    BannerOutput *banner = (BannerOutput *)output;
    if (banner->frames == 0)
        banner->began_s = clock_now_s();
    const double due_s = banner->began_s + (double)banner->frames / banner->settings.fps;
    const Span bytes = next_frame(banner);
    const double wait_s = due_s - clock_now_s();
    if (wait_s > 0)
        nanosleep(&(struct timespec){(time_t)wait_s, (long)(fmod(wait_s, 1) * 1e9)}, NULL);
    encoded_out->size = bytes.length;
    return file_write(output->fd, bytes.start, bytes.length, error);
}

/* Also after a failure or a signal, so that the prompt comes below the picture and has its cursor. */
static bool stop_playing(Output *output, Error *error) {
    const BannerOutput *banner = (BannerOutput *)output;
    char text[MOST_TEXT_BYTES];
    const int length = snprintf(text, sizeof text, "\033[%dB\033[?25h", banner->shown.rows);
    return banner->frames == 0 || file_write(output->fd, text, (size_t)length, error ? error : &(Error){""});
}

/* As the format of printf, between single quotes. */
static char *put_quoted(char *out, Span bytes) {
    for (const char *byte = bytes.start; byte < bytes.start + bytes.length; byte++) {
        const char *escape = *byte == '\033' ? "\\033"
                             : *byte == '\r' ? "\\r"
                             : *byte == '\n' ? "\\n"
                             : *byte == '\'' ? "\\047"
                             : *byte == '\\' ? "\\134"
                             : *byte == '%'  ? "%%"
                                             : NULL;
        if (escape)
            out = stpcpy(out, escape);
        else
            *out++ = *byte;
    }
    return out;
}

/* It runs in a subshell, so that a profile can source it. It keeps quiet for scp, and in too small a window. */
static char *put_prologue(const BannerOutput *banner, char *out) {
    return out +
           sprintf(
               out,
               BANNER_SIGNATURE
               " It plays in %d columns and %d rows.\n"
               "(\n"
               "[ -t 1 ] && [ \"${TERM:-dumb}\" != dumb ] || exit 0\n"
               "size=$(stty size <&3) 2>/dev/null\n"
               "[ \"${size:-0 0}\" = '0 0' ] || { [ \"${size%% *}\" -gt %d ] && [ \"${size#* }\" -ge %d ]; } || exit 0\n"
               "trap 'printf \"\\033[m\\033[%dB\\033[?25h\"' EXIT\n"
               "trap exit INT TERM\n"
               "pause() { sleep %.3f 2>/dev/null; }\n",
               banner->shown.columns, banner->shown.rows, banner->shown.rows, banner->shown.columns, banner->shown.rows,
               1 / banner->settings.fps);
}

static bool script_frame(Output *output, const Framebuffer *frame, EncodeRequest request, Encoded *encoded_out,
                         Error *error) {
    (void)frame, (void)request;
    BannerOutput *banner = (BannerOutput *)output;
    char *out = banner->frames == 0 ? put_prologue(banner, banner->script) : stpcpy(banner->script, "pause; ");
    out = stpcpy(put_quoted(stpcpy(out, "printf -- '"), next_frame(banner)), "'\n");
    encoded_out->size = (size_t)(out - banner->script);
    return file_write(output->fd, banner->script, encoded_out->size, error);
}

static bool end_script(Output *output, Error *error) {
    static const char END[] = ") 3>&1\n";
    return !error || file_write(output->fd, END, sizeof END - 1, error);
}

static Output *create(const OutputType *type, const OutputSettings *settings, Pool *pool, Arena *arena) {
    BannerOutput *banner = ARENA_ARRAY(arena, BannerOutput, 1);
    if (!banner)
        return NULL;
    cell_output_init(&banner->cells, settings, pool, arena);
    banner->cells.output.type = type;
    banner->cells.encoder.never_shifts = true;
    banner->settings = *settings;
    banner->shown = grid_create(arena, settings->cells.columns, settings->cells.rows);
    const size_t capacity = ansi_capacity(&banner->shown) + MOST_TEXT_BYTES;
    banner->bytes = ARENA_ARRAY(arena, char, capacity);
    banner->script = ARENA_ARRAY(arena, char, MOST_GROWTH *capacity);
    return &banner->cells.output;
}

Output *banner_output_create(const OutputSettings *settings, Pool *pool, Arena *arena) {
    static const OutputType PLAYER = {.take = cell_output_take, .encode = play_frame, .finish = stop_playing};
    return create(&PLAYER, settings, pool, arena);
}

Output *script_output_create(const OutputSettings *settings, Pool *pool, Arena *arena) {
    static const OutputType SCRIPT = {.take = cell_output_take, .encode = script_frame, .finish = end_script};
    return create(&SCRIPT, settings, pool, arena);
}
