#include "output/graphics/still_output.h"

#include <stdio.h>

enum {
    DRAFT_TOLERANCE = 1,
    TILE_LAYER = 1,
    FIRST_TILE_ID = 16,
    PIXELS_A_FRAME = 200000, /* some ten milliseconds of encoding */
    CURSOR_BYTES = sizeof "\033[9999;9999H",
    SIXEL_BAND = 6,
    MOST_STRETCH = 2, /* of a picture that is stretched here, and not by the terminal */
};

/* A frame in the making. */
typedef struct TileFrame {
    char *start, *out;
    size_t budget, pixels;
} TileFrame;

static size_t bytes_left(const TileFrame *frame) {
    return frame->budget - min_size(frame->budget, (size_t)(frame->out - frame->start));
}

char *put_cursor_at(char *out, CellRect cells) {
    return out + sprintf(out, "\033[%d;%dH", cells.row + 1, cells.column + 1);
}

/* Not through the encoder, which may write any cell that suits it, and so cut a hole in an image. */
char *put_text_changes(CellOutput *cells, const CellGrid *beneath, size_t limit, char *out) {
    Encoder *encoder = &cells->encoder;
    grid_copy(beneath, &encoder->wanted);
    if (cells->overlay)
        grid_lay_over(cells->overlay, &encoder->wanted);
    return out + ansi_write_changes(&encoder->shown, NULL, &encoder->wanted, limit, out).length;
}

static unsigned tile_id(const StillOutput *still, const ScreenTile *tile) {
    return FIRST_TILE_ID + 2 * (unsigned)(tile - still->map.tiles) + tile->uses_spare_id;
}

static void fill_cells(const CellGrid *grid, CellRect cells, Cell cell) {
    for (int row = cells.row; row < cells.row + cells.rows; row++)
        for (int column = cells.column; column < cells.column + cells.columns; column++)
            grid_row(grid, row)[column] = cell;
}

/* Some terminals let an image replace even the cells that it leaves clear. */
static void forget_text(const StillOutput *still, CellRect cells) {
    for (int row = cells.row; row < cells.row + cells.rows; row++)
        for (int column = cells.column; column < cells.column + cells.columns; column++)
            if (still->map.has_text[row * still->map.columns + column])
                grid_row(&still->cells->encoder.shown, row)[column].code = CELL_UNKNOWN;
}

/* Cells that are about to be covered are left as they are, however rough. */
static void begin_tiles(StillOutput *still) {
    const CellGrid *shown = &still->cells->encoder.shown;
    const CellRect last = still->map.tiles[still->map.count - 1].cells;
    grid_copy(&still->cells->fitter.best, &still->beneath);
    for (size_t i = 0; !still->backdrop_id && i < (size_t)(last.row + last.rows) * (size_t)shown->columns; i++)
        if (!still->map.has_text[i] && shown->cells[i].code != CELL_UNKNOWN &&
            cell_looks_same(still->cells->encoder.wanted.cells[i], still->beneath.cells[i]))
            still->beneath.cells[i] = shown->cells[i];
    still->is_begun = true;
}

/* Glyphs would stick out round the edges of a picture without a background. */
static void blank_cells(StillOutput *still, CellRect cells, TileFrame *frame) {
    fill_cells(&still->beneath, cells, (Cell){' ', INK_DEFAULT, INK_DEFAULT});
    if (!still->encoder.protocol->floats)
        fill_cells(&still->cells->encoder.shown, cells, (Cell){0});
    frame->out = put_text_changes(still->cells, &still->beneath, SIZE_MAX, frame->out);
}

static bool reaches_sixel_last_row(const StillOutput *still, CellRect cells) {
    return still->support.mode == GRAPHICS_SIXEL && cells.row + cells.rows == still->map.rows;
}

static ImageCommand command_for(const StillOutput *still, const ScreenTile *tile, CellRect cells, int tolerance) {
    ImageCommand image = {.bitmap = tile_map_crop(&still->map, &still->map.sent, cells),
                          .columns = cells.columns,
                          .rows = cells.rows,
                          .id = tile_id(still, tile),
                          .layer = TILE_LAYER,
                          .tolerance = tolerance};
    image.is_from_corner = reaches_sixel_last_row(still, cells);
    image.left = image.is_from_corner ? cells.column * still->map.cell_width : 0;
    image.top = image.is_from_corner ? cells.row * still->map.cell_height : 0;
    /* Part of a band would count as a whole one, reach into the last row, and scroll the screen. */
    const bool is_last = cells.row + cells.rows == still->map.rows - 1 && !still->support.may_cover_last_row;
    if (is_last && !still->encoder.protocol->stretches && image.bitmap.height > SIXEL_BAND)
        image.bitmap.height -= image.bitmap.height % SIXEL_BAND;
    return image;
}

/* An image is removed only after the one that replaces it is there, or the cells would flash through. */
static void send_tile(StillOutput *still, ScreenTile *tile, bool is_final, TileFrame *frame) {
    const GraphicsProtocol *protocol = still->encoder.protocol;
    const unsigned old_id = tile->is_shown && protocol->floats ? tile_id(still, tile) : 0;
    /* A tile that keeps changing is noisy, and noise is costly to send exactly. */
    const int tolerance = is_final ? 0 : DRAFT_TOLERANCE + (tile->is_shown ? min_i((int)sqrtf(tile->error) / 2, 3) : 0);
    const CellRect needed = tile_map_take(&still->map, tile, !is_final);
    const CellRect cells = reaches_sixel_last_row(still, needed) ? tile->cells : needed; /* to start on a band */
    if (picture_has_alpha(&still->output.format))
        blank_cells(still, tile->cells, frame);
    if (cells.columns > 0) {
        const ImageCommand image = command_for(still, tile, cells, tolerance);
        frame->pixels += bitmap_area(&image.bitmap);
        frame->out = put_cursor_at(frame->out, cells);
        if (protocol->cancel) {
            const char *end = protocol->put_image(&still->encoder, &image, still->image);
            still->unsent = (Span){still->image, (size_t)(end - still->image)};
            still->sending = tile;
            still->image_end = image.is_from_corner ? "\033\\" SIXEL_DISPLAY_MODE_OFF : protocol->cancel;
        } else {
            frame->out = protocol->put_image(&still->encoder, &image, frame->out);
        }
    }
    if (old_id)
        frame->out = kitty_put_remove(frame->out, old_id);
}

/* Returns whether the image is now complete. It is never cut inside the few bytes at either end. */
static bool send_more_of_image(StillOutput *still, TileFrame *frame) {
    const size_t least = 32;
    size_t length = max_size(bytes_left(frame), least);
    length = length + least > still->unsent.length ? still->unsent.length : length;
    memcpy(frame->out, still->unsent.start, length);
    frame->out += length;
    still->unsent = (Span){still->unsent.start + length, still->unsent.length - length};
    if (still->unsent.length > 0)
        return false;
    forget_text(still, still->sending->cells);
    still->sending = NULL;
    return true;
}

/* Returns how many bytes at the frame's end belong to an image that is not complete. */
static size_t send_tiles(StillOutput *still, bool is_final, TileFrame *frame) {
    while (bytes_left(frame) > 0 && frame->pixels < PIXELS_A_FRAME &&
           (size_t)(frame->out - frame->start) < ansi_capacity(&still->beneath) + 2 * PIXELS_A_FRAME) {
        ScreenTile *tile = tile_map_worst(&still->map, is_final);
        if (!tile)
            break;
        send_tile(still, tile, is_final, frame);
        const char *image_start = frame->out;
        if (still->sending && !send_more_of_image(still, frame))
            return (size_t)(frame->out - image_start);
    }
    return 0;
}

/* Text cannot wait its turn: floating tiles that still hide some are removed, and come back later. */
static void uncover_text(StillOutput *still, bool text_has_moved, TileFrame *frame) {
    bool all_are_shown = true;
    for (ScreenTile *tile = still->map.tiles; tile < still->map.tiles + still->map.count; tile++) {
        if (tile->hides_text) {
            frame->out = kitty_put_remove(frame->out, tile_id(still, tile));
            tile->is_shown = tile->hides_text = false;
        }
        all_are_shown &= tile->is_shown;
    }
    if (still->backdrop_id && (text_has_moved || all_are_shown)) {
        frame->out = kitty_put_remove(frame->out, still->backdrop_id);
        still->backdrop_id = 0;
    }
}

char *still_output_cancel(StillOutput *still, char *out) {
    if (!still->sending)
        return out;
    forget_text(still, still->sending->cells);
    still->sending->has_gaps = true;
    still->sending = NULL;
    return stpcpy(out, still->image_end);
}

/* Returns whether the frame may hold anything else. */
static bool resume_image(StillOutput *still, bool text_has_moved, TileFrame *frame) {
    if (text_has_moved)
        frame->out = still_output_cancel(still, frame->out);
    return !still->sending || send_more_of_image(still, frame);
}

static void send_cells(StillOutput *still, TileFrame *frame) {
    if (still->is_ready && !still->is_begun)
        begin_tiles(still);
    if (still->is_begun) {
        frame->out = put_text_changes(still->cells, &still->beneath, bytes_left(frame), frame->out);
        return;
    }
    const Span changes = cell_output_encode(still->cells, (EncodeRequest){bytes_left(frame), true}).bytes;
    memcpy(frame->out, changes.start, changes.length);
    frame->out += changes.length;
}

static bool encode_tiles(Output *output, const Framebuffer *picture, EncodeRequest request, Encoded *encoded_out,
                         Error *error) {
    (void)picture, (void)error;
    StillOutput *still = (StillOutput *)output;
    const bool floats = still->encoder.protocol->floats;
    const bool text_has_moved = tile_map_set_text(&still->map, still->cells->overlay);
    for (size_t i = 0; !floats && i < still->map.count; i++) /* printing the text erases the pixels there */
        still->map.tiles[i].hides_text = false;
    if (!floats) /* nothing is acknowledged while an image is open, so a rate that is too high would go unnoticed */
        request.bytes -= request.bytes / 8;
    const size_t repaid = min_size(still->debt, request.bytes);
    TileFrame frame = {still->bytes, still->bytes, text_has_moved ? request.bytes : request.bytes - repaid, 0};
    *encoded_out = (Encoded){0};
    if (resume_image(still, text_has_moved, &frame)) {
        encoded_out->closing = (size_t)(frame.out - frame.start);
        send_cells(still, &frame);
        encoded_out->cell_bytes = (size_t)(frame.out - frame.start) - encoded_out->closing;
        encoded_out->opening = still->is_ready ? send_tiles(still, request.is_still, &frame) : 0;
        if (floats)
            uncover_text(still, text_has_moved, &frame);
    } else {
        encoded_out->opening = (size_t)(frame.out - frame.start);
    }
    const size_t size = encoded_out->size = (size_t)(frame.out - frame.start);
    still->debt = still->debt + size - min_size(still->debt + size, request.bytes);
    encoded_out->bytes = (Span){frame.start, size};
    encoded_out->filled_budget = size >= request.bytes / 2 && bytes_left(&frame) == 0;
    encoded_out->is_exact = still->is_begun && !still->sending && !tile_map_worst(&still->map, request.is_still) &&
                            ansi_shows(&still->cells->encoder.shown, &still->cells->encoder.wanted);
    return true;
}

static void take_picture(Output *output, const Framebuffer *picture) {
    StillOutput *still = (StillOutput *)output;
    bitmap_from_image(&still->map.picture, &picture->color, picture_has_alpha(&output->format), still->cells->pool);
    tile_map_measure(&still->map, still->cells->pool);
}

bool still_output_shows_tiles(const StillOutput *still) {
    for (size_t i = 0; i < still->map.count; i++)
        if (still->map.tiles[i].is_shown)
            return true;
    return false;
}

bool still_output_has_tiles_to_send(const StillOutput *still) {
    return still->sending || tile_map_worst(&still->map, true);
}

char *still_output_withdraw(StillOutput *still, char *out) {
    const bool floats = still->encoder.protocol->floats;
    if (floats && (still->backdrop_id || still_output_shows_tiles(still)))
        out = stpcpy(out, KITTY_REMOVE_ALL);
    for (ScreenTile *tile = still->map.tiles; tile < still->map.tiles + still->map.count; tile++) {
        if (tile->is_shown && !floats)
            fill_cells(&still->cells->encoder.shown, tile->cells, (Cell){0});
        *tile = (ScreenTile){.cells = tile->cells};
    }
    still->is_ready = still->is_begun = false;
    still->backdrop_id = 0;
    still->debt = 0;
    return out;
}

/* The least whole number by which a cell's sides must be divided. */
static int shrink_for(const GraphicsSupport *support, Size cells, size_t max_pixels) {
    const size_t area = (size_t)cells.columns * (size_t)cells.rows;
    int shrink = 1;
    while (area * (size_t)(support->cell_width / shrink) * (size_t)(support->cell_height / shrink) > max_pixels)
        shrink++;
    return shrink;
}

bool still_output_fits(const GraphicsSupport *support, Size cells, size_t max_pixels) {
    const GraphicsProtocol *protocol = graphics_protocol(support->mode);
    const int shrink = shrink_for(support, cells, max_pixels);
    return protocol && cells.rows > 1 && min_i(support->cell_width, support->cell_height) / shrink >= 2 &&
           (protocol->stretches || shrink <= MOST_STRETCH);
}

void still_output_init(StillOutput *still, CellOutput *cells, const GraphicsSupport *support, size_t max_pixels,
                       Arena *arena) {
    static const OutputType TYPE = {.take = take_picture, .encode = encode_tiles};
    const GraphicsProtocol *protocol = graphics_protocol(support->mode);
    const Size size = {cells->fitter.best.columns, cells->fitter.best.rows};
    const int shrink = shrink_for(support, size, max_pixels);
    const int width = support->cell_width / shrink;
    const int height = support->cell_height / shrink;
    PictureFormat format = cells->output.format;
    format.pixel_aspect *= (float)(format.width * height * size.rows) / (float)(format.height * width * size.columns);
    format.width = size.columns * width;
    format.height = size.rows * height;
    *still = (StillOutput){.output = {.type = &TYPE, .format = format, .fd = -1},
                           .cells = cells,
                           .support = *support,
                           .beneath = grid_create(arena, size.columns, size.rows)};
    tile_map_init(&still->map, support, size.columns, size.rows, protocol->stretches ? width : support->cell_width,
                  protocol->stretches ? height : support->cell_height, arena);
    if (arena->failed)
        return;
    const Bitmap largest = tile_map_crop(&still->map, &still->map.picture, still->map.tiles->cells);
    const size_t image_bytes = protocol->capacity(largest.width, largest.height);
    image_encoder_init(&still->encoder, support, largest.width, largest.height, arena);
    still->image = ARENA_ARRAY(arena, char, image_bytes);
    still->bytes = ARENA_ARRAY(arena, char,
                               2 * (image_bytes + ansi_capacity(&still->beneath) + PIXELS_A_FRAME) + CURSOR_BYTES +
                                   (still->map.count + 2) * KITTY_REMOVE_BYTES);
}
