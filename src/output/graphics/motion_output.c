#include "output/graphics/motion_output.h"

enum { FIRST_ID = 1, SECOND_ID = 2, START_TOLERANCE = 3, MOST_TOLERANCE = 6, MOST_OVERRUNS = 6, COMMAND_BYTES = 128 };

/* A busy scene at the most tolerance. */
static const double USUAL_BYTES_A_PIXEL = 0.45;

/* Enough for a rough picture in every cell, which is what erases an image that does not float. */
static const double REPAINT_BYTES_A_CELL = 1.6;

void motion_output_plan(MotionOutput *motion, size_t frame_bytes, bool is_moving) {
    motion->frame_bytes = frame_bytes;
    motion->is_moving = is_moving;
    if (frame_bytes == 0 || motion->overruns >= MOST_OVERRUNS) {
        motion->sends_images = false;
        motion->overruns = 0;
    } else if (!motion->sends_images && motion->picture.pixels && frame_bytes >= motion->needed_bytes) {
        motion->sends_images = true;
        motion->tolerance = START_TOLERANCE;
    }
}

static void take_picture(Output *output, const Framebuffer *picture) {
    MotionOutput *motion = (MotionOutput *)output;
    motion->is_sent = false;
    motion->is_fitted = !motion->sends_images || !motion->is_moving;
    if (motion->is_fitted)
        cell_output_take(&motion->still->cells->output, picture);
}

/* After a retreat to cells, images return only if the link turns out to carry more than they then needed. */
static void adjust_tolerance(MotionOutput *motion, size_t size) {
    const bool is_too_large = size > motion->frame_bytes;
    motion->overruns = is_too_large && motion->tolerance == MOST_TOLERANCE ? motion->overruns + 1 : 0;
    if (motion->overruns >= MOST_OVERRUNS)
        motion->needed_bytes = size + size / 4;
    const int step = is_too_large ? 1 : size < motion->frame_bytes / 4 * 3 ? -1 : 0;
    motion->tolerance = clamp_i(motion->tolerance + step, 0, MOST_TOLERANCE);
}

/* The terminal shows a frame all at once, so the old images can go first. The ids alternate for one that does not. */
static char *put_picture(MotionOutput *motion, const Image *picture, char *out) {
    StillOutput *still = motion->still;
    if (still->is_begun)
        out = still_output_withdraw(still, out);
    const unsigned old_id = still->backdrop_id;
    bitmap_from_image(&motion->picture, picture, false, still->cells->pool);
    const CellRect cells =
        tile_map_cut_text(&still->map, &motion->picture, (CellRect){0, 0, still->map.columns, still->map.rows});
    const ImageCommand image = {.bitmap =
                                    bitmap_crop(&motion->picture, cells.column * CELL_WIDTH, cells.row * CELL_HEIGHT,
                                                cells.columns * CELL_WIDTH, cells.rows * CELL_HEIGHT),
                                .columns = cells.columns,
                                .rows = cells.rows,
                                .id = old_id == FIRST_ID ? SECOND_ID : FIRST_ID,
                                .tolerance = motion->tolerance};
    char *const start = out;
    if (cells.columns > 0)
        out = motion->encoder.protocol->put_image(&motion->encoder, &image, put_cursor_at(out, cells));
    adjust_tolerance(motion, (size_t)(out - start));
    still->backdrop_id = image.id;
    motion->is_sent = true;
    return old_id ? kitty_put_remove(out, old_id) : out;
}

static Encoded encode_image(MotionOutput *motion, const Framebuffer *picture) {
    StillOutput *still = motion->still;
    CellOutput *cells = still->cells;
    const bool text_has_moved = tile_map_set_text(&still->map, cells->overlay);
    char *out = put_text_changes(cells, &cells->encoder.shown, SIZE_MAX, motion->bytes);
    if (!motion->is_sent || text_has_moved || still->is_begun)
        out = put_picture(motion, &picture->color, out);
    const size_t size = (size_t)(out - motion->bytes);
    return (Encoded){
        .bytes = {motion->bytes, size}, .size = size, .filled_budget = motion->tolerance > 0, .is_exact = true};
}

/* No stale pixel may stay, whatever the budget. Each run of cells that the encoder left out is wiped in one colour. */
static char *put_wipe(StillOutput *still, char *out) {
    const CellOutput *cells = still->cells;
    const CellGrid *next = &still->beneath;
    grid_copy(&cells->encoder.shown, next);
    Ink ink = INK_DEFAULT;
    for (size_t i = 0; i < grid_area(next); i++) {
        if (next->cells[i].code != CELL_UNKNOWN)
            continue;
        if (i % (size_t)next->columns == 0 || cells->encoder.shown.cells[i - 1].code != CELL_UNKNOWN)
            ink = cells->fitter.best.cells[i].bg;
        next->cells[i] = (Cell){' ', ink, ink};
    }
    return put_text_changes(still->cells, next, SIZE_MAX, out);
}

/* Floating images go last, so that the cells are ready under them. */
static Encoded encode_cells(MotionOutput *motion, const Framebuffer *picture, EncodeRequest request) {
    StillOutput *still = motion->still;
    if (!motion->is_fitted)
        cell_output_take(&still->cells->output, picture);
    motion->is_fitted = true;
    motion->is_sent = false;
    const bool must_erase = !still->encoder.protocol->floats && still_output_shows_tiles(still);
    if (still->backdrop_id || must_erase)
        request.bytes = max_size(request.bytes, (size_t)(REPAINT_BYTES_A_CELL * (double)grid_area(&still->beneath)));
    char *const start = still_output_cancel(still, motion->bytes);
    char removal[WITHDRAW_BYTES] = "";
    still_output_withdraw(still, removal);
    Encoded encoded = cell_output_encode(still->cells, request);
    memcpy(start, encoded.bytes.start, encoded.size);
    char *out = must_erase ? put_wipe(still, start + encoded.size) : start + encoded.size;
    encoded.closing = (size_t)(start - motion->bytes);
    encoded.cell_bytes = (size_t)(out - start);
    encoded.size = (size_t)(stpcpy(out, removal) - motion->bytes);
    encoded.bytes = (Span){motion->bytes, encoded.size};
    return encoded;
}

static bool encode_frame(Output *output, const Framebuffer *picture, EncodeRequest request, Encoded *encoded_out,
                         Error *error) {
    (void)error;
    MotionOutput *motion = (MotionOutput *)output;
    *encoded_out = motion->sends_images ? encode_image(motion, picture) : encode_cells(motion, picture, request);
    return true;
}

static size_t useful_rays(const Output *output, size_t bytes) {
    const Output *cells = &((const MotionOutput *)output)->still->cells->output;
    return cells->type->useful_rays(cells, bytes);
}

void motion_output_init(MotionOutput *motion, StillOutput *still, Arena *arena) {
    static const OutputType TYPE = {.take = take_picture, .encode = encode_frame, .useful_rays = useful_rays};
    const PictureFormat format = still->cells->output.format;
    const GraphicsProtocol *protocol = graphics_protocol(still->support.mode);
    const double bytes_a_pixel = PNG_IS_BUILT_IN ? USUAL_BYTES_A_PIXEL : sizeof(Rgba8);
    *motion = (MotionOutput){.output = {.type = &TYPE, .format = format, .fd = -1},
                             .still = still,
                             .needed_bytes = (size_t)(bytes_a_pixel * format.width * format.height)};
    size_t capacity = 2 * ansi_capacity(&still->beneath) + WITHDRAW_BYTES + COMMAND_BYTES;
    if (protocol->floats && !picture_has_alpha(&format)) {
        motion->picture = bitmap_create(arena, format.width, format.height);
        image_encoder_init(&motion->encoder, &still->support, format.width, format.height, arena);
        capacity += protocol->capacity(format.width, format.height);
    }
    motion->bytes = ARENA_ARRAY(arena, char, capacity);
}
