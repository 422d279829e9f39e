#include "term/terminal.h"

#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "base/clock.h"
#include "cell/ansi.h"

_Static_assert(sizeof(ANSI_FRAME_BEGIN ANSI_FRAME_END LINK_ACK_QUERY) - 1 == FRAME_OVERHEAD, "the header is right");

enum { SECONDS_TO_LEAVE = 4 };

static const double LAST_REPLY_PATIENCE_S = 2;
static const double FIRST_REPLY_PATIENCE_S = 1.5; /* from the start, for a terminal that may be mute or just far away */

bool terminal_is_present(void) {
    const char *term = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(term && strcmp(term, "dumb") == 0);
}

static bool may_send_queries(Terminal *terminal) {
    return terminal->may_query && !terminal->image_end && !presenter_is_busy(&terminal->presenter);
}

static Span take_image_end(Terminal *terminal) {
    const Span end = span_of(terminal->image_end ? terminal->image_end : "");
    terminal->image_end = NULL;
    terminal->link.is_in_image = false;
    return end;
}

static void send_queries(Terminal *terminal) {
    const double now_s = clock_now_s();
    if (!may_send_queries(terminal))
        return;
    const bool first = terminal->probe.stage == PROBE_UNASKED;
    const char *queries = probe_take_queries(&terminal->probe);
    if (!first && !*queries && now_s < link_next_mark_s(&terminal->link))
        return;
    snprintf(terminal->queries, sizeof terminal->queries, "%s" LINK_MARK_QUERY, queries);
    link_sent(&terminal->link, RECEIPT_MARK, strlen(terminal->queries), false, now_s);
    presenter_send(&terminal->presenter, (Transmission){.head = span_of(terminal->queries)});
}

bool terminal_open(Terminal *terminal, bool may_query, SyncMode sync, Error *error) {
    *terminal = (Terminal){.probe.environment = environment_read(), .sync = sync};
    /* Curses needs this to draw blocks. In such a locale it also never sends REP, which mosh and screen lack. */
    if (!terminal->probe.environment.utf8_locale)
        setlocale(LC_CTYPE, "C.UTF-8");
    if (!signals_install(error))
        return false;
    terminal->screen = screen_open(&terminal->terminfo, error);
    if (!terminal->screen)
        return false;
    terminal->input_fd = isatty(STDIN_FILENO) ? STDIN_FILENO : open("/dev/tty", O_RDONLY | O_CLOEXEC);
    if (!input_reader_start(&terminal->reader, terminal->input_fd, error) ||
        !presenter_start(&terminal->presenter, terminal->screen, error)) {
        input_reader_stop(&terminal->reader);
        screen_quiet(terminal->screen);
        screen_leave(terminal->screen);
        screen_close(terminal->screen);
        return false;
    }
    /* Queries in a cast are answered again when it is played, and the answers would land at the viewer's prompt. */
    terminal->may_query =
        may_query && !terminal->probe.environment.recorded && terminal->terminfo.is_ansi && terminal->input_fd >= 0;
    terminal->probe.graphics.window_cell = screen_cell_size();
    terminal->probe.environment.terminfo_colors = terminal->terminfo.colors;
    memcpy(terminal->decoder.keys, terminal->terminfo.keys, sizeof terminal->decoder.keys);
    link_init(&terminal->link, terminal->may_query ? clock_now_s() : -HUGE_VAL);
    send_queries(terminal);
    return true;
}

void terminal_wait(Terminal *terminal, double until_s) {
    send_queries(terminal);
    if (may_send_queries(terminal))
        until_s = fmin(until_s, link_next_mark_s(&terminal->link));
    signals_wait(until_s);
}

static bool has_input(Terminal *terminal) {
    while (terminal->input_used == terminal->input.length) {
        if (!input_reader_take(&terminal->reader, &terminal->input))
            return false;
        terminal->input_used = 0;
    }
    return true;
}

static Event next_event(Terminal *terminal) {
    for (Event event; (event = decoder_take_waiting(&terminal->decoder)).kind || has_input(terminal);) {
        if (event.kind == EVENT_NONE)
            event =
                decoder_feed(&terminal->decoder, terminal->input.bytes[terminal->input_used++], terminal->input.time_s);
        if (event.kind == EVENT_NONE)
            continue;
        if (event.kind != EVENT_REPLY)
            return event;
        probe_take_reply(&terminal->probe, event.reply);
        if (reply_is_mark(event.reply) || strcmp(event.reply, "[0n") == 0)
            link_answered(&terminal->link, reply_is_mark(event.reply) ? RECEIPT_MARK : RECEIPT_ACK,
                          terminal->input.time_s);
    }
    return decoder_rest(&terminal->decoder, clock_now_s());
}

Event terminal_next_event(Terminal *terminal) {
    Event event = next_event(terminal);
    event.time_s = terminal->input.time_s;
    return event;
}

static void discard_input(Terminal *terminal, double until_s) {
    for (;;) {
        while (terminal_next_event(terminal).kind != EVENT_NONE)
            continue;
        if (terminal_has_hung_up(terminal) || clock_now_s() >= until_s || link_is_idle(&terminal->link))
            return;
        signals_wait(until_s);
    }
}

static void close_image(Terminal *terminal) {
    if (!terminal->image_end)
        return;
    presenter_send(&terminal->presenter, (Transmission){.closing = take_image_end(terminal)});
    presenter_wait(&terminal->presenter);
}

/* A last query is sent. Its answer shows that everything which the terminal sent before, mouse reports included, has
 * arrived and cannot reach the shell. */
static void leave(Terminal *terminal) {
    presenter_wait(&terminal->presenter);
    close_image(terminal);
    screen_quiet(terminal->screen);
    const Link *link = &terminal->link;
    const bool has_answered = link_state(link, clock_now_s()) == LINK_MEASURED;
    const double until_s =
        has_answered ? clock_now_s() + LAST_REPLY_PATIENCE_S : link->opened_s + FIRST_REPLY_PATIENCE_S;
    if (until_s > clock_now_s()) {
        link_sent(&terminal->link, RECEIPT_MARK, 0, false, clock_now_s());
        presenter_send(&terminal->presenter, (Transmission){.head = span_of(LINK_MARK_QUERY)});
        presenter_wait(&terminal->presenter);
        discard_input(terminal, until_s);
    }
    input_reader_stop(&terminal->reader);
    screen_leave(terminal->screen);
}

void terminal_close(Terminal *terminal) {
    signals_set_time_limit(SECONDS_TO_LEAVE);
    leave(terminal);
    signals_set_time_limit(0);
    presenter_stop(&terminal->presenter);
    screen_close(terminal->screen);
    if (terminal->input_fd > STDIN_FILENO)
        close(terminal->input_fd);
}

/* There is no time limit here: a user whose terminal has stalled has not asked for the program to end. */
void terminal_suspend(Terminal *terminal) {
    leave(terminal);
    signals_stop_process();
    screen_resume(terminal->screen);
    Error unused;
    terminal->reader.hung_up |= !input_reader_start(&terminal->reader, terminal->input_fd, &unused);
}

void terminal_reclaim(Terminal *terminal) {
    presenter_wait(&terminal->presenter);
    close_image(terminal);
    screen_resume(terminal->screen);
}

void terminal_reset(Terminal *terminal, Size size) {
    presenter_send(&terminal->presenter, (Transmission){take_image_end(terminal), .reset = size});
}

void terminal_measure_cells(Terminal *terminal) {
    GraphicsProbe *graphics = &terminal->probe.graphics;
    const Size cell = screen_cell_size();
    if (cell.columns != graphics->window_cell.columns || cell.rows != graphics->window_cell.rows)
        graphics->reported_cell = (Size){0};
    graphics->window_cell = cell;
    terminal->probe.needs_sizes = true;
}

static int colors_of(ColorMode mode) {
    return mode == COLOR_MONO ? 0 : mode == COLOR_8 ? 8 : mode == COLOR_16 ? 16 : 256;
}

CellStyle terminal_nearest_style(const Terminal *terminal, CellStyle style) {
    while (!terminal->terminfo.is_ansi && colors_of(style.color) > terminal->terminfo.palette_size)
        style.color++;
    return style;
}

bool terminal_draws_with_curses(const Terminal *terminal, CellStyle style) {
    const int colors = colors_of(style.color);
    /* Curses drops characters to which the C library gives no width, and colours that terminfo does not list. */
    const bool is_able =
        colors <= terminal->terminfo.palette_size && wcwidth((wchar_t)glyphs_newest_code(style.glyphs)) == 1;
    return is_able || !terminal->terminfo.is_ansi;
}

void terminal_present(Terminal *terminal, TerminalFrame frame) {
    const double now_s = clock_now_s();
    const bool stays_in_image = terminal->image_end && frame.closing.length == 0;
    terminal->image_end = frame.opening.length > 0 ? frame.image_end : NULL;
    terminal->link.is_in_image = terminal->image_end;
    if (stays_in_image) {
        presenter_send(&terminal->presenter, (Transmission){.opening = frame.opening});
        return;
    }
    const bool wrap = terminal->sync ? terminal->sync == SYNC_ON
                                     : terminal->terminfo.is_ansi && probe_capabilities(&terminal->probe).synchronizes;
    const bool ask = terminal->may_query && link_wants_ack(&terminal->link, now_s);
    if (ask)
        link_sent(&terminal->link, RECEIPT_ACK, frame.bytes - frame.opening.length, frame.filled_budget, now_s);
    presenter_send(&terminal->presenter,
                   (Transmission){.closing = frame.closing,
                                  .opening = frame.opening,
                                  .head = span_of(wrap ? ANSI_FRAME_BEGIN : ""),
                                  .body = frame.grid ? span_of("") : frame.changes,
                                  .grid = frame.grid,
                                  .tail = span_of(wrap  ? (ask ? ANSI_FRAME_END LINK_ACK_QUERY : ANSI_FRAME_END)
                                                  : ask ? LINK_ACK_QUERY
                                                        : "")});
}
