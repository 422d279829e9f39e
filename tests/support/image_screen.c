#include "support/image_screen.h"

#include "support/check.h"

static int erase_pixels(VTermRect cells, void *context) {
    const ImageScreen *screen = context;
    const Bitmap pixels =
        bitmap_crop(&screen->embedded, cells.start_col * screen->cell_width, cells.start_row * screen->cell_height,
                    (cells.end_col - cells.start_col) * screen->cell_width,
                    (cells.end_row - cells.start_row) * screen->cell_height);
    bitmap_clear(&pixels);
    return 1;
}

void image_screen_open(ImageScreen *screen, int columns, int rows, int cell_width, int cell_height) {
    static const VTermScreenCallbacks CALLBACKS = {.damage = erase_pixels};
    *screen = (ImageScreen){.cell_width = cell_width, .cell_height = cell_height};
    screen->embedded = bitmap_create(&screen->arena, columns * cell_width, rows * cell_height);
    emulator_open(&screen->text, columns, rows);
    vterm_screen_set_callbacks(screen->text.screen, &CALLBACKS, screen);
}

void image_screen_close(ImageScreen *screen) {
    emulator_close(&screen->text);
    arena_free(&screen->arena);
    free(screen->unread);
}

static VTermPos cursor_of(const ImageScreen *screen) {
    VTermPos cursor;
    vterm_state_get_cursorpos(vterm_obtain_state(screen->text.terminal), &cursor);
    return cursor;
}

/* With no `columns`, at its own size. */
static void draw(const ImageScreen *screen, const Bitmap *image, VTermPos at, int columns, int rows,
                 const Bitmap *canvas) {
    const int width = columns ? columns * screen->cell_width : image->width;
    const int height = columns ? rows * screen->cell_height : image->height;
    const Bitmap place = bitmap_crop(canvas, at.col * screen->cell_width, at.row * screen->cell_height, width, height);
    CHECK(at.col * screen->cell_width + width <= canvas->width &&
              at.row * screen->cell_height + height <= canvas->height,
          "an image reaches past the screen");
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const Rgba8 pixel = bitmap_row(image, y * image->height / height)[x * image->width / width];
            if (pixel.a > 0)
                bitmap_row(&place, y)[x] = pixel;
        }
}

static void obey_kitty(ImageScreen *screen, KittyCommand command) {
    size_t kept = 0;
    for (size_t i = 0; i < screen->floating_count; i++) {
        const bool is_named = screen->floating[i].command.id == command.id;
        CHECK(!is_named || command.action == 'd', "image %d is sent again while it is on show", command.id);
        if (command.action != 'd' || !(command.target == 'A' || (command.target == 'I' && is_named)))
            screen->floating[kept++] = screen->floating[i];
    }
    screen->floating_count = kept;
    CHECK(kept < COUNT_OF(screen->floating), "too many images");
    if (command.action == 'T')
        screen->floating[screen->floating_count++] =
            (FloatingImage){command, cursor_of(screen).col, cursor_of(screen).row};
    screen->images_received += command.action == 'T';
}

/* Returns what follows the image that starts there, or NULL if it has not all come. */
static const char *take_image(ImageScreen *screen, const char *start) {
    if (start[1] == '_') {
        obey_kitty(screen, decode_kitty(&start, &screen->arena));
        return start;
    }
    const Span body = {start + 2, strcspn(start + 2, "\033\a\030")};
    const char *end = body.start + body.length;
    CHECK(*end != '\033' || end[1] == '\\', "an image is broken into by another sequence");
    if (*end == 0 || *end == '\030')
        return *end ? end + 1 : NULL;
    int columns = 0;
    int rows = 0;
    const Bitmap image =
        start[1] == 'P' ? decode_sixel(body, &screen->arena) : decode_iterm2(body, &columns, &rows, &screen->arena);
    const VTermPos at = screen->is_in_display_mode ? (VTermPos){0} : cursor_of(screen);
    CHECK(start[1] != 'P' || screen->is_in_display_mode ||
              at.row * screen->cell_height + image.height <= screen->embedded.height - screen->cell_height,
          "an image would scroll the screen");
    draw(screen, &image, at, columns, rows, &screen->embedded);
    screen->images_received++;
    return end + (*end == '\a' ? 1 : 2);
}

static const char *next_image(const char *text) {
    while ((text = strchr(text, '\033')) && strncmp(text, "\033_G", 3) != 0 && strncmp(text, "\033P0", 3) != 0 &&
           strncmp(text, "\033]1337", 6) != 0)
        text++;
    return text;
}

void image_screen_feed(ImageScreen *screen, Span bytes) {
    char *unread = realloc(screen->unread, screen->unread_length + bytes.length + 1);
    CHECK(unread, "out of memory");
    memcpy(unread + screen->unread_length, bytes.start, bytes.length);
    unread[screen->unread_length + bytes.length] = 0;
    const char *at = screen->unread = unread;
    while (*at) {
        const char *image = next_image(at);
        const size_t text_length = image ? (size_t)(image - at) : strlen(at);
        emulator_feed(&screen->text, (Span){at, text_length});
        for (const char *mode = at; (mode = strstr(mode, "\033[?80")) && mode < at + text_length; mode++)
            screen->is_in_display_mode = mode[5] == 'h';
        at += text_length;
        const char *after = image ? take_image(screen, image) : NULL;
        if (!after)
            break;
        at = after;
    }
    screen->unread_length = strlen(at);
    memmove(unread, at, screen->unread_length);
}

Bitmap image_screen_pixels(ImageScreen *screen) {
    const Bitmap pixels = bitmap_create(&screen->arena, screen->embedded.width, screen->embedded.height);
    bitmap_copy(&screen->embedded, &pixels);
    for (int layer = 0; layer < 2; layer++)
        for (const FloatingImage *image = screen->floating; image < screen->floating + screen->floating_count; image++)
            if (image->command.layer == layer)
                draw(screen, &image->command.bitmap, (VTermPos){image->row, image->column}, image->command.columns,
                     image->command.rows, &pixels);
    return pixels;
}
