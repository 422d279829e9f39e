#define NCURSES_WIDECHAR 1
#include "term/screen.h"

#include <curses.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <unistd.h>

#undef columns /* term.h has a macro for every capability */

#include "base/file.h"
#include "cell/ansi.h"
#include "cell/character.h"
#include "cell/graphics.h"
#include "term/signals.h"

/* Buttons, dragging, and positions in SGR form. terminfo's XM has no dragging. */
#define MOUSE_ON "\033[?1000h\033[?1002h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1002l\033[?1000l"

/* Bracketed paste: the terminal marks where pasted text starts and ends. */
#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"

struct Screen {
    struct termios shell_modes;
    int palette_size; /* 0, 8 or 16; there is a pair for each two colours */
    bool has_mouse, is_ansi;
    bool has_kitty_images;
    char plain[64]; /* resets the colours, which curses cannot know that the ANSI writer has set */
    char rescue[512];
};

Size screen_size(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        return (Size){80, 24};
    return (Size){size.ws_col, size.ws_row};
}

/* OpenSSH for Windows claims 640x480 for every window. */
Size screen_cell_size(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        return (Size){0};
    const bool is_false = size.ws_xpixel == 640 && size.ws_ypixel == 480 && (640 % size.ws_col || 480 % size.ws_row);
    return is_false ? (Size){0} : (Size){size.ws_xpixel / size.ws_col, size.ws_ypixel / size.ws_row};
}

static const char *capability(const char *name) {
    const char *value = tigetstr(name);
    return value && (intptr_t)value != -1 ? value : "";
}

static void send(const char *bytes) {
    Error ignored; /* a terminal that has gone shows at the next read */
    file_write(STDOUT_FILENO, bytes, strlen(bytes), &ignored);
}

/* Without the delays, written $<5>, that terminfo asks for. */
static void append_capability(char *bytes, size_t capacity, const char *name) {
    size_t length = strlen(bytes);
    for (const char *from = capability(name); *from && length + 1 < capacity; from++) {
        if (from[0] == '$' && from[1] == '<' && strchr(from, '>'))
            from = strchr(from, '>');
        else
            bytes[length++] = *from;
    }
    bytes[length] = 0;
}

static void prepare_rescue(Screen *screen, const Terminfo *terminfo) {
    static const char *const UNDO[] = {"sgr0", "cnorm", "rmkx", "smam", "rmcup"};
    snprintf(screen->rescue, sizeof screen->rescue, "%s%s", terminfo->is_ansi ? "\030" ANSI_FRAME_END PASTE_OFF : "",
             screen->has_mouse ? MOUSE_OFF : "");
    for (size_t i = 0; i < COUNT_OF(UNDO); i++)
        append_capability(screen->rescue, sizeof screen->rescue, UNDO[i]);
}

static void describe(Terminfo *terminfo) {
    static const struct {
        KeyCode key;
        const char *name;
    } KEYS[] = {{PRESS_UP, "kcuu1"},   {PRESS_DOWN, "kcud1"},  {PRESS_RIGHT, "kcuf1"},  {PRESS_LEFT, "kcub1"},
                {PRESS_HOME, "khome"}, {PRESS_PAGE_UP, "kpp"}, {PRESS_PAGE_DOWN, "knp"}};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        terminfo->keys[i].key = KEYS[i].key;
        snprintf(terminfo->keys[i].bytes, sizeof terminfo->keys[i].bytes, "%s", capability(KEYS[i].name));
    }
    terminfo->colors = has_colors() ? tigetnum("colors") : 0;
    terminfo->is_ansi = strncmp(capability("cup"), "\033[", 2) == 0;
}

/* Pair 0 is fixed, as white on black, so the others are numbered round from that one. */
static short pair_of(const Screen *screen, int fg, int bg) {
    return (short)((bg * screen->palette_size + fg) ^ COLOR_WHITE);
}

static void prepare_colors(Screen *screen) {
    if (!has_colors() || start_color() != OK)
        return;
    use_default_colors();
    screen->palette_size = COLORS >= 16 && COLORS <= 256 && COLOR_PAIRS > 256 ? 16
                           : COLORS >= 8 && COLOR_PAIRS >= 64                 ? 8
                                                                              : 0;
    for (int fg = 0; fg < screen->palette_size; fg++)
        for (int bg = 0; bg < screen->palette_size; bg++) {
            const short pair = pair_of(screen, fg, bg);
            init_pair(pair ? pair : (short)(screen->palette_size * screen->palette_size), (short)fg, (short)bg);
        }
}

/* Asked first, since a newterm that fails leaks its screen. */
static bool has_entry(const char *name) {
    int outcome = 0;
    return name && *name && setupterm(name, STDOUT_FILENO, &outcome) == OK && del_curterm(cur_term) == OK;
}

/* Servers often lack the entries of newer terminals, all of which descend from xterm. The static program carries one,
 * in the form that ncurses takes from TERMINFO. */
static bool start_curses(Terminfo *terminfo) {
    const char *const names[] = {getenv("TERM"), "xterm-256color", "xterm", "vt100"};
#ifdef FALLBACK_TERMINFO
    setenv("TERMINFO", FALLBACK_TERMINFO, false);
#endif
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (has_entry(names[i]) && newterm(names[i], stdout, stdin)) {
            snprintf(terminfo->name, sizeof terminfo->name, "%s", names[i]);
            terminfo->is_fallback = i > 0;
            return true;
        }
    }
    return false;
}

Screen *screen_open(Terminfo *terminfo_out, Error *error) {
    *terminfo_out = (Terminfo){0};
    Screen *screen = calloc(1, sizeof *screen);
    if (!screen) {
        error_out_of_memory(error);
        return NULL;
    }
    tcgetattr(STDOUT_FILENO, &screen->shell_modes);
    if (!start_curses(terminfo_out)) {
        error_format(error, "no terminfo entry for TERM, xterm or vt100; install ncurses-base");
        free(screen);
        return NULL;
    }
    describe(terminfo_out);
    screen->is_ansi = terminfo_out->is_ansi;
    screen->has_mouse = terminfo_out->is_ansi && *capability("kmous");
    append_capability(screen->plain, sizeof screen->plain, "sgr0");
    prepare_rescue(screen, terminfo_out);
    signals_set_rescue(screen->rescue, &screen->shell_modes);
    cbreak();
    noecho();
    noqiflush(); /* or Ctrl-C would cut a frame short, and with it the end of its synchronized update */
    typeahead(-1);
    keypad(stdscr, TRUE);
    leaveok(stdscr, TRUE);
    curs_set(0);
    prepare_colors(screen);
    terminfo_out->palette_size = screen->palette_size;
    screen_resume(screen);
    return screen;
}

void screen_resume(Screen *screen) {
    signals_set_rescue(screen->rescue, &screen->shell_modes);
    reset_prog_mode();
    refresh(); /* after endwin, this sets the modes that curses has kept */
    struct termios modes;
    if (tcgetattr(STDOUT_FILENO, &modes) == 0) { /* or the kernel would take Ctrl-S, Ctrl-O and Ctrl-V for itself */
        modes.c_iflag &= ~(tcflag_t)IXON;
        modes.c_lflag &= ~(tcflag_t)IEXTEN;
        tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
    }
    send(screen->has_mouse ? PASTE_ON MOUSE_ON : screen->is_ansi ? PASTE_ON : "");
}

void screen_expect_kitty_images(Screen *screen) {
    if (screen->has_kitty_images)
        return;
    screen->has_kitty_images = true;
    char rescue[sizeof screen->rescue];
    memcpy(rescue, screen->rescue, sizeof rescue);
    snprintf(screen->rescue, sizeof screen->rescue, "\033\\" KITTY_REMOVE_ALL "%.400s", rescue);
    signals_set_rescue(screen->rescue, &screen->shell_modes);
}

void screen_quiet(Screen *screen) {
    send(screen->has_mouse ? PASTE_OFF MOUSE_OFF : screen->is_ansi ? PASTE_OFF : "");
}

void screen_leave(Screen *screen) {
    send(screen->has_kitty_images ? KITTY_REMOVE_ALL : "");
    send(screen->plain);
    endwin();
    tcsetattr(STDOUT_FILENO, TCSANOW, &screen->shell_modes);
    signals_set_rescue(NULL, NULL);
}

/* Curses keeps its memory until the process ends: delscreen in 6.4 loses part of it, which leak checkers report. */
void screen_close(Screen *screen) {
    free(screen);
}

void screen_reset(Screen *screen, Size size) {
    send(screen->has_kitty_images ? KITTY_REMOVE_ALL : "");
    send(screen->plain);
    resize_term(size.rows, size.columns);
    erase();
    clearok(curscr, TRUE);
    refresh();
}

static short pair_for(const Screen *screen, Cell cell) {
    const int size = screen->palette_size;
    if (size == 0 || !ink_is_indexed(cell.bg))
        return 0;
    const short pair = pair_of(screen, (int)(cell.fg & 0xFF) % size, (int)(cell.bg & 0xFF) % size);
    /* Where there is no pair to spare for white on black, the terminal's own colours stand in. */
    return (short)(pair || size * size >= COLOR_PAIRS ? pair : size * size);
}

void screen_draw(Screen *screen, const CellGrid *grid) {
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++) {
            const Cell cell = grid_row(grid, row)[column];
            if (cell.code == CHARACTER_SECOND_HALF)
                continue;
            uint32_t codes[CHARACTER_MAX_CODES];
            wchar_t text[CHARACTER_MAX_CODES + 1] = {0};
            for (size_t count = character_unpack(cell.code ? cell.code : ' ', codes); count > 0; count--)
                text[count - 1] = (wchar_t)codes[count - 1];
            cchar_t character;
            setcchar(&character, text, A_NORMAL, pair_for(screen, cell), NULL);
            mvadd_wchnstr(row, column, &character, 1);
        }
    refresh();
}
